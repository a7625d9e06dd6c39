"""The commands that give arrays of cells: table and star."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from ._arguments import Game, Numbers
from ._errors import Refusal
from ._keywords import with_keywords
from ._report import Report
from ._results import Array, Result, from_json, from_npy
from ._rows import rows_of
from ._run import Path, events, finish, verb_of, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import StarOptions, TableOptions


@overload
def table(
    game: Game,
    size: Numbers,
    *,
    output: Path,
    summary: bool = False,
    **options: Unpack[TableOptions],
) -> Report: ...
@overload
def table(
    game: Game, size: Numbers, *, summary: Literal[True], **options: Unpack[TableOptions]
) -> Result: ...
@overload
def table(
    game: Game, size: Numbers, *, batches: Literal[True], **options: Unpack[TableOptions]
) -> Iterator[Array]: ...
@overload
def table(
    game: Game, size: Numbers, *, summary: Literal[False] = False, **options: Unpack[TableOptions]
) -> Array: ...
@with_keywords
def table(
    game: Game, size: Numbers, *, batches: bool = False, output: Path | None = None, **options: Any
) -> Any:
    """A game's table: True for a P-position, or with `grundy` the Grundy values.

    `size` is one side for all heaps, or a side for each. `records` and `first` give rows of a
    position and its value, and `genus` a string for each heap.
    Batches are flat, and follow each other in C order. With `stats`, `where`, `limit`, `histogram`,
    `by` or `offset`, the result is rows, as for sweep().

    >>> int(nimbit.table("wythoff", (100, 100), grundy=True)[3, 4])
    2
    >>> nimbit.table([2, 5, 7], 10**30, window=range(10**29, 10**29 + 4)).tolist()
    [True, False, False, True]
    >>> nimbit.table([(1, 0), (0, 1)], 10**18, summary=True).p_positions == 10**36 // 2
    True
    >>> nimbit.table("wythoff", 8, where="outcome==1 && x<y", stats="y-x").tolist()
    [(1, 2, 1), (3, 5, 2), (4, 7, 3)]
    """
    job = {"game": game, "size": size, "output": output}
    questions = ("stats", "where", "limit", "by", "offset")
    if options.get("histogram") or any(options.get(name) is not None for name in questions):
        return rows_of("table", job, batches, options)
    verb = verb_of(options, output, batches)
    is_picked = options.get("records") or options.get("first")
    if verb == "whole":
        job["format"] = "csv" if is_picked or options.get("genus") else "npy"
    running = events("table", job, options, verb)
    if verb == "batches":
        if options.get("packed"):
            raise Refusal("`batches` are not packed; leave out one of the two")
        kind = np.uint32 if options.get("grundy") and options.get("value") is None else np.bool_
        return (
            cells.view(np.uint32).astype(kind, copy=False)
            for event, cells in running
            if event == "batch"
        )
    posted = dict(running)
    if verb != "whole":
        return posted["done"] if verb == "file" else from_json(posted["json"])
    if options.get("genus"):
        return np.array(
            [row.split(",")[1] for row in posted["data"].tobytes().decode().split()[1:]]
        )
    return _picked_rows(posted["data"]) if is_picked else from_npy(posted["data"])


def _picked_rows(csv: Array) -> Array:
    header, *lines = csv.tobytes().decode().split()
    rows = [tuple(map(int, line.split(","))) for line in lines]
    place, value = header.split(",")
    return np.array(
        rows, [(place, object if rows[-1][0] >= 2**63 else np.int64), (value, np.int64)]
    )


@overload
def star(game: Game, size: Numbers, *, output: Path, **options: Unpack[StarOptions]) -> Report: ...
@overload
def star(game: Game, *, output: Path, **options: Unpack[StarOptions]) -> Report | Result: ...
@overload
def star(game: Game, size: Numbers | None = None, **options: Unpack[StarOptions]) -> Result: ...
@with_keywords
def star(
    game: Game, size: Numbers | None = None, *, output: Path | None = None, **options: Any
) -> Any:
    """Iterates the star operator: a game's P-positions become the next one's moves.

    Without `size` and `window`, the result is proved for all heaps, and `output` gets a certificate
    for check(). There is a warning if the budget ended the iterates before they settled.

    >>> found = nimbit.star([2, 5, 7], misere=True)
    >>> found.steps, found.limit
    (17, '5k-3, 5k-2')

    In a box, the result has steps, moves, settled_in_box and reflexive. Its array `sets` is True
    for the moves of the last iterate, or with `all_steps` has the step as its first axis.

    >>> nimbit.star([4, 9], 72, misere=True).sets.nonzero()[0][:8].tolist()
    [4, 5, 6, 7, 15, 16, 17, 18]
    """
    if options.get("packed") and output is None:
        raise Refusal("`packed` is for a file; give one with `output`")
    posted = finish("star", {"game": game, "size": size, "output": output}, options)
    if size is None and options.get("window") is None:
        found = from_json(posted["json"], ["limit", "moves"])
        if "shortfall" in found:
            warn(f"the iterates have not settled: {found.shortfall}")
        return found
    if output is not None:
        return posted["done"]
    cells, shape = posted["data"]
    return Result({**from_json(posted["json"]), "sets": cells.view(np.bool_).reshape(shape)})
