# Made by tests/python/test_stubs.py from the library's tables of options.
from collections.abc import Callable
from typing import SupportsFloat, TypedDict

from ._arguments import Game, Number, Numbers
from ._run import Progress

class Options(TypedDict, total=False):
    backend: str | None
    devices: Numbers | None
    threads: Number | None
    verify: str | None
    progress: bool | Callable[[Progress], object] | None

class FileOptions(Options, total=False):
    force: bool
    format: str | None
    axes: bool
    log: bool
    header: bool
    checkpoint_every: SupportsFloat | None
    shard: Numbers | None

class BfileOptions(Options, total=False):
    checkpoint_every: SupportsFloat | None
    force: bool
    format: str | None
    header: bool
    shard: Numbers | None
    terms: Number | None
    upto: Number | None

class CheckOptions(Options, total=False):
    all: bool
    defeated: Game | None
    form_only: bool
    game: Game | None
    grundy: bool
    max_heap: Number | None
    misere: bool
    packed: bool
    partial: bool
    sequence: Number | None
    size: Numbers | None

class CongruentOptions(Options, total=False):
    budget: SupportsFloat | None
    defeated: Game | None
    max_heap: Number | None
    misere: bool

class GoOptions(Options, total=False): ...

class MergeOptions(Options, total=False):
    force: bool
    format: str | None
    header: bool

class NoncrossingOptions(Options, total=False):
    polynomial: bool

class PeriodOptions(Options, total=False):
    budget: SupportsFloat | None
    defeated: Game | None
    grundy: bool
    max_heap: Number | None
    misere: bool

class QuotientOptions(Options, total=False):
    budget: SupportsFloat | None
    force: bool
    format: str | None
    max_heap: Number | None

class SmithOptions(Options, total=False):
    box: bool
    degree: Number | range | None
    symmetry: Number | None

class SolveOptions(Options, total=False):
    budget: SupportsFloat | None
    defeated: Game | None
    max_heap: Number | None
    misere: bool

class StrategyOptions(Options, total=False):
    budget: SupportsFloat | None
    defeated: Game | None
    force: bool
    format: str | None
    grundy: bool
    max_heap: Number | None
    misere: bool
    summary: bool
