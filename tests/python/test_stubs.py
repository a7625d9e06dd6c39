"""python/nimbit/_options.pyi, the types of the keywords, is made from the library's tables.

To bring it up to date: PYTHONPATH=build/python python tests/python/test_stubs.py
"""

import inspect
from pathlib import Path

import nimbit
from nimbit._keywords import TABLES, row_of

STUB = Path(__file__).parents[2] / "python/nimbit/_options.pyi"
HEAD = """# Made by tests/python/test_stubs.py from the library's tables of options.
from collections.abc import Callable, Iterable, Mapping
from typing import SupportsFloat, TypedDict

from ._arguments import Game, Number, Numbers
from ._run import Progress
"""
TYPES = {
    "flag": "bool",
    "text": "str | None",
    "number": "Number | None",
    "seconds": "SupportsFloat | None",
    "range": "Number | range | None",
    "list": "Numbers | None",
    "size": "Numbers | None",
    "moves": "Game | None",
    "part": "Numbers | None",
    "position": "Numbers | None",
    "window": "str | range | Iterable[Number | range] | None",
    "line": "str | Iterable[Numbers] | None",
    "assignments": "str | Mapping[str, Number | range] | None",
}


def declaration(name, base, command, keywords):
    lines = [f"class {name}({base}, total=False):"]
    for keyword in keywords:
        if keyword == "progress":
            lines.append("    progress: bool | Callable[[Progress], object] | None")
        else:
            lines.append(f"    {keyword}: {TYPES[row_of(command, keyword).type]}")
    return "\n" + "\n".join(lines) + ("\n" if keywords else " ...\n")


def generated():
    shared = list(nimbit.Options.__annotations__)
    of_files = [each for each in nimbit.FileOptions.__annotations__ if each not in shared]
    text = HEAD + declaration("Options", "TypedDict", "sweep", shared)
    text += declaration("FileOptions", "Options", "sweep", of_files)
    for command in TABLES:
        function = getattr(nimbit, command)
        name = f"{command.title()}Options"
        if "options" not in function.__annotations__:
            continue
        added = set(inspect.signature(function).parameters) - set(function.__annotations__)
        # Overloads name this keyword themselves, since it decides the type of the result.
        if "batches" in function.__annotations__:
            added.discard("summary")
        base = "Options" if added >= set(shared) else "TypedDict"
        own = added - set(shared) if base == "Options" else added
        text += declaration(name, base, command, sorted(own))
    return text


def test_the_stub_is_current():
    assert STUB.read_text() == generated(), __doc__
    assert "class SolveOptions(Options, total=False):\n    budget: " in generated()


if __name__ == "__main__":
    STUB.write_text(generated())
