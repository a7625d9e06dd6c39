"""The sequences of the OEIS, and the commands for files: bfile, check and merge."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _core
from ._arguments import Number
from ._errors import Refusal
from ._keywords import with_keywords
from ._report import Report
from ._results import Result, Verdict, from_json, long_integer
from ._run import Path, finish

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import BfileOptions, CheckOptions, MergeOptions, Options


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
    job = {"sequence": sequence, "terms": count, "upto": upto, "header": None}
    words = finish("bfile", job, options)["data"].tobytes().decode().split()
    return list(map(long_integer, words[1::2]))


@with_keywords
def bfile(sequence: Number, output: Path, **options: Unpack[BfileOptions]) -> Report:
    """Writes a sequence as a b-file. If it is interrupted, the same call resumes.

    >>> nimbit.bfile("A137605", "b137605.txt", terms=100).verified
    100
    """
    report: Report = finish("bfile", {"sequence": sequence, "output": output}, options)["done"]
    return report


@with_keywords
def check(file: Path, **options: Unpack[CheckOptions]) -> Result:
    """Checks every value of a b-file, a game's table or a certificate. A wrong one tests false.

    >>> _ = nimbit.bfile("A001122", "b001122.txt", upto=1000)
    >>> bool(nimbit.check("b001122.txt"))
    True
    """
    return Verdict(from_json(finish("check", {"file": file}, options)["json"]))


@with_keywords
def merge(shards: Iterable[Path], output: Path, **options: Unpack[MergeOptions]) -> Report:
    """Joins the shards of a job, in any order, into what one run would have written.

    >>> for i in (1, 2):
    ...     _ = nimbit.sweep(4, output=f"part{i}", shard=(i, 2))
    >>> _ = nimbit.merge(["part2", "part1"], "periods.csv")
    >>> open("periods.csv").read().split()
    ['m,period', '1,1', '2,1', '3,2', '4,3']
    """
    report: Report = finish("merge", {"shards": shards, "output": output}, options)["done"]
    return report
