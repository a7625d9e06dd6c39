"""The commands that prove something of a game. Each raises Undecided once `budget` seconds pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsFloat

from ._arguments import Game, Number, Numbers, position, rules
from ._results import Result, Verdict, from_json
from ._run import FileOptions, Options, Path, finish, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _prove(command: str, job: dict[str, Any], budget: SupportsFloat, options: Options) -> Result:
    posted = finish(command, job | {"budget": float(budget)}, options)
    return from_json(posted["json"], ["generating_function", "presentation", "p_portion", "values"])


def solve(
    game: Game,
    *positions: Numbers,
    misere: bool = False,
    defeated: Game | None = None,
    max_heap: Number | None = None,
    budget: SupportsFloat = 30,
    **options: Unpack[Options],
) -> Result:
    """Who wins a position, or a sum of several: outcome, grundy, and after, for a winning move.

    >>> nimbit.solve("kayles", 7, 11, 10**20).grundy
    5
    >>> nimbit.solve("wythoff", (3, 6)).outcome
    'N'
    """
    job = rules(game, misere, defeated, max_heap) | {"positions": list(map(position, positions))}
    return _prove("solve", job, budget, options)


def period(
    game: Game,
    *,
    grundy: bool = False,
    misere: bool = False,
    defeated: Game | None = None,
    max_heap: Number | None = None,
    budget: SupportsFloat = 30,
    **options: Unpack[Options],
) -> Result:
    """The least period and preperiod of the outcomes of one heap, or of its Grundy values.

    >>> nimbit.period([2, 5, 7], grundy=True)
    Result(period=22, preperiod=0, proved=True)
    """
    job = rules(game, misere, defeated, max_heap) | {"grundy": bool(grundy)}
    return _prove("period", job, budget, options)


def strategy(
    game: Game,
    *,
    summary: bool = False,
    grundy: bool = False,
    misere: bool = False,
    defeated: Game | None = None,
    max_heap: Number | None = None,
    budget: SupportsFloat = 30,
    output: Path | None = None,
    **options: Unpack[FileOptions],
) -> Result:
    """A proved closed form for all P-positions. `output` gets a certificate for check().

    >>> nimbit.strategy([(1, 0), (0, 1)], summary=True).sectors[0].density
    Fraction(1, 2)
    """
    job = rules(game, misere, defeated, max_heap) | {
        "summary": bool(summary),
        "grundy": bool(grundy),
        "output": output,
    }
    return _prove("strategy", job, budget, options)


def quotient(
    game: Game,
    *,
    max_heap: Number | None = None,
    budget: SupportsFloat = 30,
    output: Path | None = None,
    **options: Unpack[FileOptions],
) -> Result:
    """The misere quotient of a heap game. `output` gets a certificate for check().

    If `proved` is False, it holds only for the heaps that have `values`. There is a warning if the
    budget or a limit ended the search.

    >>> found = nimbit.quotient("kayles")
    >>> found.order, found.period, found.values[:4]
    (40, 12, ['1', 'a', 'b', 'a*b'])
    """
    found = _prove(
        "quotient", rules(game, True, None, max_heap) | {"output": output}, budget, options
    )
    if found.shortfall is not None:
        warn(f"the quotient is partial: {found.shortfall}")
    return found


def congruent(
    game: Game,
    p: Numbers,
    q: Numbers,
    *,
    misere: bool = False,
    defeated: Game | None = None,
    max_heap: Number | None = None,
    budget: SupportsFloat = 30,
    **options: Unpack[Options],
) -> Result:
    """Whether p + r and q + r have the same outcome for every r, and if not, a witness r.

    In misere play of a heap game with no `max_heap`, each of these is a list of heaps.

    >>> nimbit.congruent([1], 0, 2).congruent
    True
    """
    job = rules(game, misere, defeated, max_heap) | {"positions": [position(p), position(q)]}
    return Verdict(_prove("congruent", job, budget, options))
