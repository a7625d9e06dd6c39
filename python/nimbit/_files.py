"""The sequences of the OEIS, and the commands for files: bfile, check and merge."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._arguments import Game, Number, Numbers, number, optional, rules, sizes
from ._errors import Refusal
from ._report import Report
from ._results import Result, Verdict, from_json, long_integer
from ._run import FileOptions, Options, Path, finish

if TYPE_CHECKING:
    from typing_extensions import Unpack


def sequences() -> dict[str, Result]:
    """The sequences that terms() and bfile() know, each with offset, description and command.

    >>> nimbit.sequences()["A137605"].offset
    1
    """
    return {
        name: Result({"offset": offset, "description": description, "command": command})
        for name, offset, description, command in _core.sequences()
    }


def terms(
    sequence: Number,
    count: Number | None = None,
    *,
    upto: Number | None = None,
    **options: Unpack[Options],
) -> list[int]:
    """The first `count` terms of a sequence, or for one that lists numbers, all up to `upto`.

    >>> nimbit.terms("A001122", 5)
    [3, 5, 11, 13, 19]
    """
    if (count is None) == (upto is None):
        raise Refusal("give either `count` or `upto`")
    job = {
        "sequence": number(sequence),
        "terms": optional(number, count),
        "upto": optional(number, upto),
    }
    words = finish("bfile", job, options)["data"].tobytes().decode().split()
    return list(map(long_integer, words[1::2]))


def bfile(
    sequence: Number,
    output: Path,
    *,
    terms: Number | None = None,
    upto: Number | None = None,
    header: bool = False,
    **options: Unpack[FileOptions],
) -> Report:
    """Writes a sequence as a b-file. If it is interrupted, the same call resumes.

    >>> nimbit.bfile("A137605", "b137605.txt", terms=100).verified
    100
    """
    job = {
        "sequence": number(sequence),
        "terms": optional(number, terms),
        "upto": optional(number, upto),
        "header": bool(header),
        "output": output,
    }
    report: Report = finish("bfile", job, options)["done"]
    return report


def check(
    file: Path,
    *,
    sequence: Number | None = None,
    game: Game | None = None,
    grundy: bool = False,
    misere: bool = False,
    defeated: Game | None = None,
    max_heap: Number | None = None,
    size: Numbers | None = None,
    packed: bool = False,
    form_only: bool = False,
    all: bool = False,
    partial: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Checks every value of a b-file, a game's table or a certificate. A wrong one tests false.

    >>> _ = nimbit.bfile("A001122", "b001122.txt", upto=1000)
    >>> bool(nimbit.check("b001122.txt"))
    True
    """
    if game is None and (grundy or misere or defeated is not None or max_heap is not None):
        raise Refusal("`grundy`, `misere`, `defeated` and `max_heap` describe a `game`; give one")
    job = rules(game, misere, defeated, max_heap) | {
        "file": file,
        "sequence": optional(number, sequence),
        "grundy": bool(grundy),
        "size": optional(sizes, size),
        "packed": bool(packed),
        "form_only": bool(form_only),
        "all": bool(all),
        "partial": bool(partial),
    }
    return Verdict(from_json(finish("check", job, options)["json"]))


def merge(shards: Iterable[Path], output: Path, **options: Unpack[FileOptions]) -> Report:
    """Joins the shards of a job, in any order, into what one run would have written.

    >>> for i in (1, 2):
    ...     _ = nimbit.sweep(4, output=f"part{i}", shard=(i, 2))
    >>> _ = nimbit.merge(["part2", "part1"], "periods.csv")
    >>> open("periods.csv").read().split()
    ['m,period', '1,1', '2,1', '3,2', '4,3']
    """
    report: Report = finish("merge", {"shards": list(shards), "output": output}, options)["done"]
    return report
