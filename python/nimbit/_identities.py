"""The commands that compute both sides of an identity: go, smith and noncrossing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._arguments import Number, number, optional, span
from ._errors import Refusal
from ._results import Result, from_json
from ._run import Options, finish

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _as_json(command: str, job: dict[str, Any], options: Options) -> Result:
    return from_json(finish(command, job | {"format": "json"}, options)["data"].tobytes())


def go(n: Number, **options: Unpack[Options]) -> Result:
    """Plays Go on a 1 x n board until a position recurs. The result has boards and period.

    >>> nimbit.go(4).period
    6
    """
    return from_json(finish("go", {"n": number(n)}, options)["json"])


def smith(
    a: Number | range,
    b: Number | range,
    c: Number | range,
    *,
    degree: Number | range | None = None,
    box: bool = False,
    symmetry: Number | None = None,
    **options: Unpack[Options],
) -> Result:
    """Smith forms of multiplication by x + y + z in Z[x,y,z]/(x^a, y^b, z^c).

    With `box`, it counts the plane partitions in an a x b x c box in two ways instead.

    >>> nimbit.smith(2, 2, 2, box=True).plane_partitions
    20
    """
    if (degree if box else symmetry) is not None:
        raise Refusal("`symmetry` is for `box`, and `degree` is for exponents; drop one")
    job = {
        "a": span(a),
        "b": span(b),
        "c": span(c),
        "degree": optional(span, degree),
        "box": bool(box),
        "symmetry": optional(number, symmetry),
    }
    return _as_json("smith", job, options)


def noncrossing(
    n: Number | range, *, polynomial: bool = False, **options: Unpack[Options]
) -> Result:
    """Counts the connected non-crossing graphs on n points that each rotation fixes.

    >>> nimbit.noncrossing(3).rows[0]
    Result(n=3, edges=2, order=1, fixed=3, polynomial=3)
    """
    found = _as_json("noncrossing", {"n": span(n), "polynomial": bool(polynomial)}, options)
    for each in found.get("polynomials", ()):
        each.polynomial = str(each.polynomial)
    return found
