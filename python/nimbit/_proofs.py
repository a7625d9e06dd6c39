"""The commands that prove something of a game. Each raises Undecided once `budget` seconds pass."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._arguments import Game, Numbers
from ._keywords import with_keywords
from ._results import Result, Verdict, from_json
from ._run import Path, finish, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import (
        CongruentOptions,
        PeriodOptions,
        QuotientOptions,
        SolveOptions,
        StrategyOptions,
    )


def _prove(command: str, job: dict[str, Any], options: Mapping[str, Any]) -> Result:
    posted = finish(command, job, options)
    return from_json(posted["json"], ["generating_function", "presentation", "p_portion", "values"])


@with_keywords
def solve(game: Game, *positions: Numbers, **options: Unpack[SolveOptions]) -> Result:
    """Who wins a position, or a sum of several: outcome, grundy, and after, for a winning move.

    >>> nimbit.solve("kayles", 7, 11, 10**20).grundy
    5
    >>> nimbit.solve("wythoff", (3, 6)).outcome
    'N'
    """
    return _prove("solve", {"game": game, "positions": positions}, options)


@with_keywords
def period(game: Game, *, output: Path | None = None, **options: Unpack[PeriodOptions]) -> Result:
    """The least period and preperiod of one heap's outcomes or Grundy values, and their saltus.

    `output` gets the answer too, and a long search keeps a checkpoint beside it.

    >>> nimbit.period([2, 5, 7], grundy=True)
    Result(period=22, preperiod=0, proved=True, saltus=0)
    """
    return _prove("period", {"game": game, "output": output}, options)


@with_keywords
def strategy(
    game: Game, *, output: Path | None = None, **options: Unpack[StrategyOptions]
) -> Result:
    """A proved closed form for all P-positions. `output` gets a certificate for check().

    >>> nimbit.strategy([(1, 0), (0, 1)], summary=True).sectors[0].density
    Fraction(1, 2)
    """
    return _prove("strategy", {"game": game, "output": output}, options)


@with_keywords
def quotient(
    game: Game, *, output: Path | None = None, **options: Unpack[QuotientOptions]
) -> Result:
    """The misere quotient of a heap game. `output` gets a certificate for check().

    If `proved` is False, it holds only for the heaps that have `values`. There is a warning if the
    budget or a limit ended the search.

    >>> found = nimbit.quotient("kayles")
    >>> found.order, found.period, found.values[:4]
    (40, 12, ['1', 'a', 'b', 'a*b'])
    """
    found = _prove("quotient", {"game": game, "output": output}, options)
    if found.shortfall is not None:
        warn(f"the quotient is partial: {found.shortfall}")
    return found


@with_keywords
def congruent(game: Game, p: Numbers, q: Numbers, **options: Unpack[CongruentOptions]) -> Result:
    """Whether p + r and q + r have the same outcome for every r, and if not, a witness r.

    In misere play of a heap game with no `max_heap`, each of these is a list of heaps.

    >>> nimbit.congruent([1], 0, 2).congruent
    True
    """
    return Verdict(_prove("congruent", {"game": game, "p": p, "q": q}, options))
