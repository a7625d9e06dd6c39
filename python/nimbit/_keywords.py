"""The keywords of each function, which come from the library's table of its command's options."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from . import _core
from ._arguments import WRITERS
from ._errors import Refusal

Function = TypeVar("Function", bound=Callable[..., Any])


class Row(NamedTuple):
    """An option, as host/jobs/options/synopsis.hpp describes it."""

    usage: str
    name: str
    keyword: str  # empty if only the command line has the option
    type: str
    group: str
    help: str
    usual: str
    is_required: bool

    @property
    def is_option(self) -> bool:
        """False for a positional argument."""
        return self.usage.startswith("-")


TABLES = {command: [Row(*row) for row in rows] for command, rows in _core.tables().items()}
_PLACES = {
    command: {row.keyword: place for place, row in enumerate(rows) if row.keyword}
    for command, rows in TABLES.items()
}
_KEYWORDS = {row.name: row.keyword for rows in TABLES.values() for row in rows if row.is_option}

# The groups of the options that have a meaning only with `output`.
FILE_GROUPS = ("output", "figure", "header", "checkpoint", "shard")


def row_of(command: str, keyword: str) -> Row:
    return TABLES[command][_PLACES[command][keyword]]


def spell_options(message: str) -> str:
    """The library writes an option as `max-heap` or `--max-heap`. This makes it `max_heap`."""
    message = message.replace("`-o`", "`output`")
    return re.sub(
        r"`(?:--)?([a-z-]+)`", lambda word: f"`{_KEYWORDS.get(word[1]) or word[1]}`", message
    )


def _is_keyword(row: Row, parameters: Mapping[str, Any]) -> bool:
    """Whether a function that has these parameters of its own takes the row in **options."""
    return (
        row.is_option
        and row.keyword not in ("", *parameters)
        and (row.group not in FILE_GROUPS or "output" in parameters)
    )


def with_keywords(function: Function) -> Function:
    """Shows the options of the command of the same name in the signature and in the docstring."""
    own = dict(inspect.signature(function).parameters)
    del own["options"]
    rows = [row for row in TABLES[function.__name__] if _is_keyword(row, own)]
    only = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(row.keyword, only, default=False if row.type == "flag" else None)
        for row in rows
    ]
    progress = inspect.Parameter("progress", only, default=None)
    vars(function)["__signature__"] = inspect.signature(function).replace(
        parameters=[*own.values(), *added, progress]
    )
    lines = [
        f"{row.keyword}={row.usage.partition(' ')[2] or True}: {row.help}"
        + (f". Default: {row.usual}" if row.usual else "")
        for row in rows
    ]
    keywords = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", spell_options("\n".join(lines)))
    function.__doc__ = f"{inspect.getdoc(function)}\n\n{keywords}"
    return function


def _written(row: Row, value: Any) -> bool | bytes:
    try:
        written = WRITERS[row.type](value)
    except TypeError as error:
        raise TypeError(f"`{row.keyword}`: {error}") from None
    if isinstance(written, bool):
        return written
    encoded = os.fsencode(written)
    if b"\0" in encoded:
        raise Refusal(f"{value!r} has a null character")
    return encoded


def values_of(
    command: str, job: Mapping[str, Any], options: Mapping[str, Any]
) -> list[tuple[int, Any]]:
    """Checks and writes the arguments of a call, for the library.

    `job` has what the function itself sets, and `options` the other keywords of its caller. None
    stands for an option that is not given.
    """
    places = _PLACES[command]
    lacks_file = "output" in job and job["output"] is None
    for keyword, value in options.items():
        is_given = keyword in places and value is not None and value is not False
        if is_given and lacks_file and row_of(command, keyword).group in FILE_GROUPS:
            raise Refusal(f"`{keyword}` is for a file; give one with `output`")
        if keyword not in places or not _is_keyword(row_of(command, keyword), job):
            raise TypeError(f"unexpected keyword argument {keyword!r}")
    values: list[tuple[int, Any]] = []
    for keyword, value in {**options, **job}.items():
        row = row_of(command, keyword)
        if row.usage.endswith("...") and not row.is_option:
            values.append((places[keyword], [_written(row, each) for each in value]))
        elif value is not None or row.is_required:
            values.append((places[keyword], _written(row, value)))
    return values
