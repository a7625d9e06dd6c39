"""The commands that give rows: orbit, sweep, orders and census."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, overload

import numpy as np

from ._arguments import (
    Number,
    Numbers,
    assignments,
    integer,
    joined,
    number,
    optional,
    sizes,
    span,
    swept,
)
from ._report import Report
from ._results import Array, Result, from_json, from_records
from ._run import Path, events, finish, verb_of

Stats = str | Iterable[str]


def _rows(command: str, job: dict[str, Any], batches: bool, options: dict[str, Any]) -> Any:
    job["verb"] = verb = verb_of(job, batches)
    if verb == "batches":
        return (
            from_records(rows)
            for kind, rows in events(command, job, options)
            if kind == "batch" and len(rows[0]) > 0
        )
    posted = finish(command, job, options)
    if verb == "summary":
        return from_json(posted["json"], ["argmax"] if command == "census" else [])
    return posted["done"] if verb == "file" else from_records(posted["data"])


def _question(
    where: str | None, limit: Number | None, histogram: bool, offset: Number | None
) -> dict[str, Any]:
    return {
        "where": where,
        "limit": optional(number, limit),
        "histogram": bool(histogram),
        "offset": optional(number, offset),
    }


def _sweep(
    command: str, arguments: Numbers, job: dict[str, Any], batches: bool, options: dict[str, Any]
) -> Any:
    job |= swept(arguments)
    picks = ("where", "limit", "histogram", "count_at", "records", "first", "primes", "full")
    # With the count known, a result that cannot fit is refused at once.
    if "range" in job and not isinstance(arguments, str) and not any(map(job.get, picks)):
        count = (
            arguments.stop - arguments.start if isinstance(arguments, range) else integer(arguments)
        )
        job["expected_rows"] = float(min(count, 2**64))
    return _rows(command, job, batches, options)


@overload
def orbit(m: Number | range, *, output: Path, **options: Any) -> Report: ...
@overload
def orbit(m: Number | range, *, batches: Literal[True], **options: Any) -> Iterator[Array]: ...
@overload
def orbit(m: Number | range, **options: Any) -> Array: ...
def orbit(
    m: Number | range,
    *,
    cycles: bool = False,
    batches: bool = False,
    output: Path | None = None,
    **options: Any,
) -> Any:
    """The orbit b(0), b(1), ... of m up to its first 1, as the columns n and term.

    A range of m adds the column m. With `cycles`, it gives every cycle of the step on 1..m-1.

    >>> nimbit.orbit(6)["term"].tolist()
    [6, 3, 4, 2, 1]
    """
    return _rows(
        "orbit", {"m": span(m), "cycles": bool(cycles), "output": output}, batches, options
    )


@overload
def sweep(m: Numbers, *, output: Path, **options: Any) -> Report: ...
@overload
def sweep(m: Numbers, *, summary: Literal[True], **options: Any) -> Result: ...
@overload
def sweep(m: Numbers, *, batches: Literal[True], **options: Any) -> Iterator[Array]: ...
@overload
def sweep(m: Numbers, **options: Any) -> Array: ...
def sweep(
    m: Numbers,
    *,
    stats: Stats | None = None,
    full: bool = False,
    primes: bool = False,
    where: str | None = None,
    limit: Number | None = None,
    records: bool = False,
    first: bool = False,
    histogram: bool = False,
    count_at: Numbers | None = None,
    summary: bool = False,
    batches: bool = False,
    output: Path | None = None,
    offset: Number | None = None,
    **options: Any,
) -> Any:
    """Statistics of the orbit of each m: a structured array with m, and a column for each.

    `m` is a range, a list, or a number M for 1..M. `stats` is period by default, or none with
    `full`, which keeps the m whose orbit visits all of 1..m.

    >>> nimbit.sweep(range(2, 7), stats="period,coaches", where="prime").tolist()
    [(2, 1, 1), (3, 2, 1), (4, 3, 1), (6, 5, 1)]
    >>> nimbit.sweep(10**7, full=True, summary=True).count
    713156
    """
    job = _question(where, limit, histogram, offset) | {
        "stats": optional(joined, stats) or ("" if full else "period"),
        "full": bool(full),
        "primes": bool(primes),
        "records": bool(records),
        "first": bool(first),
        "count_at": optional(joined, count_at),
        "summary": bool(summary),
        "output": output,
    }
    return _sweep("sweep", m, job, batches, options)


@overload
def orders(n: Numbers, *, output: Path, **options: Any) -> Report: ...
@overload
def orders(n: Numbers, *, summary: Literal[True], **options: Any) -> Result: ...
@overload
def orders(n: Numbers, *, batches: Literal[True], **options: Any) -> Iterator[Array]: ...
@overload
def orders(n: Numbers, **options: Any) -> Array: ...
def orders(
    n: Numbers,
    *,
    base: Number = 2,
    stats: Stats = "order",
    primes: bool = False,
    where: str | None = None,
    limit: Number | None = None,
    records: bool = False,
    first: bool = False,
    histogram: bool = False,
    count_at: Numbers | None = None,
    summary: bool = False,
    batches: bool = False,
    output: Path | None = None,
    offset: Number | None = None,
    **options: Any,
) -> Any:
    """The multiplicative order of `base` modulo each N, or other statistics, as for sweep().

    >>> nimbit.orders(range(7, 20), base=10, primes=True, stats="index")["index"].tolist()
    [1, 5, 2, 1, 1]
    """
    job = _question(where, limit, histogram, offset) | {
        "stats": joined(stats),
        "base": number(base),
        "primes": bool(primes),
        "records": bool(records),
        "first": bool(first),
        "count_at": optional(joined, count_at),
        "summary": bool(summary),
        "output": output,
    }
    return _sweep("orders", n, job, batches, options)


@overload
def census(family: str | None = None, *, output: Path, **options: Any) -> Report: ...
@overload
def census(family: str | None = None, *, summary: Literal[True], **options: Any) -> Result: ...
@overload
def census(
    family: str | None = None, *, batches: Literal[True], **options: Any
) -> Iterator[Array]: ...
@overload
def census(family: str | None = None, **options: Any) -> Array: ...
def census(
    family: str | None = None,
    *,
    parameters: str | Mapping[str, Number | range] | None = None,
    largest: Number | range | None = None,
    moves: Number | None = None,
    heaps: Number | None = None,
    symmetric: bool = False,
    stats: Stats | None = None,
    size: Numbers | None = None,
    grundy: bool = False,
    misere: bool = False,
    where: str | None = None,
    limit: Number | None = None,
    records: bool = False,
    first: bool = False,
    histogram: bool = False,
    summary: bool = False,
    batches: bool = False,
    output: Path | None = None,
    offset: Number | None = None,
    **options: Any,
) -> Any:
    """A row for each game of a family, or for each set of moves with this `largest` entry.

    The column moves names the game. By default the others are its period and preperiod.

    >>> nimbit.census("a,b", parameters={"a": 2, "b": range(3, 5)}, grundy=True).tolist()
    [('2,3', 5, 0), ('2,4', 6, 0)]
    """
    job = _question(where, limit, histogram, offset) | {
        "family": family,
        "parameters": optional(assignments, parameters),
        "largest": optional(span, largest),
        "moves": optional(number, moves),
        "heaps": optional(number, heaps),
        "symmetric": bool(symmetric),
        "stats": optional(joined, stats),
        "size": optional(sizes, size),
        "grundy": bool(grundy),
        "misere": bool(misere),
        "records": bool(records),
        "first": bool(first),
        "summary": bool(summary),
        "output": output,
    }
    found = _rows("census", job, batches, options)
    if batches:
        return map(_with_named_sets, found)
    return _with_named_sets(found) if isinstance(found, np.ndarray) else found


def _with_named_sets(rows: Array) -> Array:
    """The library gives the moves of a plain census as the columns move1, move2 and so on."""
    names = rows.dtype.names or ()
    if "move1" not in names:
        return rows
    named = np.empty(len(rows), [("moves", object), *((name, np.int64) for name in names[:2])])
    moves = rows.view(np.int64).reshape(len(rows), len(names))[:, 2:].tolist()
    named["moves"] = [",".join(map(str, filter(None, each))) for each in moves]
    for name in names[:2]:
        named[name] = rows[name]
    return named
