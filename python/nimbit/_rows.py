"""The commands that give rows: orbit, sweep, orders and census."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal, overload

from ._arguments import Number, Numbers, integer, is_list, listed, text
from ._errors import Refusal
from ._keywords import with_keywords
from ._report import Report
from ._results import Array, Result, from_json, from_records
from ._run import Path, events, verb_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import CensusOptions, OrbitOptions, OrdersOptions, SweepOptions


def rows_of(
    command: str, job: dict[str, Any], batches: bool, options: dict[str, Any], **delivery: Any
) -> Any:
    verb = verb_of(options, job["output"], batches)
    running = events(command, job, options, verb, **delivery)
    if verb == "batches":
        return (
            from_records(rows) for kind, rows in running if kind == "batch" and len(rows[0]) > 0
        )
    posted = dict(running)
    if verb == "summary":
        return from_json(posted["json"], ["argmax"] if command == "census" else [])
    return posted["done"] if verb == "file" else from_records(posted["data"])


def _with_congruence(command: str, swept: range, options: dict[str, Any]) -> dict[str, Any]:
    """The options with the range's step as the first condition, so that its class is sieved."""
    where = f"{'m' if command == 'sweep' else 'N'}%{swept.step}=={swept.start % swept.step}"
    if options.get("where") is not None:
        given = text(options["where"])
        if min(accumulate((each == "(") - (each == ")") for each in given), default=0) < 0:
            raise Refusal(f"`where` {given!r} closes a parenthesis that it has not opened")
        where += f"&&({given})"
    return {**options, "where": where}


def _sweep(
    command: str, swept: Any, output: Path | None, batches: bool, options: dict[str, Any]
) -> Any:
    if isinstance(swept, range) and swept and swept.step > 1:
        # A mark of `count_at` may lie between the last member and the range's end.
        whole = range(swept.start, max(swept[-1] + 1, min(swept.stop, 2**63)))
        try:
            return _sweep(
                command, whole, output, batches, _with_congruence(command, swept, options)
            )
        except Refusal as refusal:
            # Earlier releases listed such a range, and their checkpoints go on as lists.
            other_job = str(refusal).partition("is the checkpoint of another job")[2]
            if not other_job or re.search(r"\d\.\.\d", other_job):
                raise
    if is_list(swept) and not (isinstance(swept, range) and swept.step == 1):
        return rows_of(command, {"output": output}, batches, options, listed=listed(swept))
    picks = ("where", "limit", "records", "first", "primes", "full")
    changes = (*picks, "histogram", "count_at", "by", "parameters")
    # With the count known, a result that cannot fit is refused at once.
    count = 0
    if not isinstance(swept, str) and all(
        options.get(name) is None or options[name] is False for name in changes
    ):
        count = swept.stop - swept.start if isinstance(swept, range) else integer(swept)
    job = {"range": swept, "output": output}
    return rows_of(command, job, batches, options, expected_rows=float(min(count, 2**64)))


@overload
def orbit(m: Number | range, *, output: Path, **options: Unpack[OrbitOptions]) -> Report: ...
@overload
def orbit(
    m: Number | range, *, batches: Literal[True], **options: Unpack[OrbitOptions]
) -> Iterator[Array]: ...
@overload
def orbit(m: Number | range, **options: Unpack[OrbitOptions]) -> Array: ...
@with_keywords
def orbit(
    m: Number | range, *, batches: bool = False, output: Path | None = None, **options: Any
) -> Any:
    """The orbit b(0), b(1), ... of m up to its first 1, as the columns n and term.

    A range of m adds the column m. With `cycles`, it gives every cycle of the step on 1..m-1.

    >>> nimbit.orbit(6)["term"].tolist()
    [6, 3, 4, 2, 1]
    """
    return rows_of("orbit", {"m": m, "output": output}, batches, options)


@overload
def sweep(
    m: Numbers, *, output: Path, summary: bool = False, **options: Unpack[SweepOptions]
) -> Report: ...
@overload
def sweep(m: Numbers, *, summary: Literal[True], **options: Unpack[SweepOptions]) -> Result: ...
@overload
def sweep(
    m: Numbers, *, batches: Literal[True], **options: Unpack[SweepOptions]
) -> Iterator[Array]: ...
@overload
def sweep(
    m: Numbers, *, summary: Literal[False] = False, **options: Unpack[SweepOptions]
) -> Array: ...
@with_keywords
def sweep(m: Numbers, *, batches: bool = False, output: Path | None = None, **options: Any) -> Any:
    """Statistics of the orbit of each m: a structured array with m, and a column for each.

    `m` is a range, a list, or a number M for 1..M. `stats` is period by default, or none with
    `full`, which keeps the m whose orbit visits all of 1..m.

    >>> nimbit.sweep(range(2, 7), stats="period,coaches", where="prime").tolist()
    [(2, 1, 1), (3, 2, 1), (4, 3, 1), (6, 5, 1)]
    >>> nimbit.sweep(10**7, full=True, summary=True).count
    713156
    """
    return _sweep("sweep", m, output, batches, options)


@overload
def orders(
    n: Numbers, *, output: Path, summary: bool = False, **options: Unpack[OrdersOptions]
) -> Report: ...
@overload
def orders(n: Numbers, *, summary: Literal[True], **options: Unpack[OrdersOptions]) -> Result: ...
@overload
def orders(
    n: Numbers, *, batches: Literal[True], **options: Unpack[OrdersOptions]
) -> Iterator[Array]: ...
@overload
def orders(
    n: Numbers, *, summary: Literal[False] = False, **options: Unpack[OrdersOptions]
) -> Array: ...
@with_keywords
def orders(n: Numbers, *, batches: bool = False, output: Path | None = None, **options: Any) -> Any:
    """The multiplicative order of `base` modulo each N, or other statistics, as for sweep().

    >>> nimbit.orders(range(7, 20), base=10, primes=True, stats="index")["index"].tolist()
    [1, 5, 2, 1, 1]
    """
    return _sweep("orders", n, output, batches, options)


@overload
def census(
    family: str | None = None,
    *,
    output: Path,
    summary: bool = False,
    **options: Unpack[CensusOptions],
) -> Report: ...
@overload
def census(
    family: str | None = None, *, summary: Literal[True], **options: Unpack[CensusOptions]
) -> Result: ...
@overload
def census(
    family: str | None = None, *, batches: Literal[True], **options: Unpack[CensusOptions]
) -> Iterator[Array]: ...
@overload
def census(
    family: str | None = None, *, summary: Literal[False] = False, **options: Unpack[CensusOptions]
) -> Array: ...
@with_keywords
def census(
    family: str | None = None, *, batches: bool = False, output: Path | None = None, **options: Any
) -> Any:
    """A row for each game of a family, or for each set of moves with this `largest` entry.

    The column moves names the game. By default the others are its period and preperiod.

    >>> nimbit.census("a,b", parameters={"a": 2, "b": range(3, 5)}, grundy=True).tolist()
    [('2,3', 5, 0), ('2,4', 6, 0)]
    """
    return rows_of("census", {"family": family, "output": output}, batches, options)
