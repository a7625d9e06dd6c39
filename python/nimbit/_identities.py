"""The commands that compute both sides of an identity: go, smith and noncrossing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._arguments import Number
from ._keywords import with_keywords
from ._results import Result, from_json
from ._run import finish

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import GoOptions, NoncrossingOptions, SmithOptions


def _as_json(command: str, job: dict[str, Any], options: Mapping[str, Any]) -> Result:
    return from_json(finish(command, job | {"format": "json"}, options)["data"].tobytes())


@with_keywords
def go(n: Number, **options: Unpack[GoOptions]) -> Result:
    """Plays Go on a 1 x n board until a position recurs. The result has boards and period.

    >>> nimbit.go(4).period
    6
    """
    return from_json(finish("go", {"n": n}, options)["json"])


@with_keywords
def smith(
    a: Number | range, b: Number | range, c: Number | range, **options: Unpack[SmithOptions]
) -> Result:
    """Smith forms of multiplication by x + y + z in Z[x,y,z]/(x^a, y^b, z^c).

    With `box`, it counts the plane partitions in an a x b x c box in two ways instead.

    >>> nimbit.smith(2, 2, 2, box=True).plane_partitions
    20
    """
    return _as_json("smith", {"a": a, "b": b, "c": c}, options)


@with_keywords
def noncrossing(n: Number | range, **options: Unpack[NoncrossingOptions]) -> Result:
    """Counts the connected non-crossing graphs on n points that each rotation fixes.

    >>> nimbit.noncrossing(3).rows[0]
    Result(n=3, edges=2, order=1, fixed=3, polynomial=3)
    """
    found = _as_json("noncrossing", {"n": n}, options)
    for each in found.get("polynomials", ()):
        each.polynomial = str(each.polynomial)
    return found
