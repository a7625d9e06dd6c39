# Made by tests/python/test_stubs.py from the library's tables of options.
from collections.abc import Callable, Iterable, Mapping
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
    title: str | None
    xlabel: str | None
    ylabel: str | None
    header: bool
    checkpoint_every: SupportsFloat | None
    shard: Numbers | None

class BfileOptions(Options, total=False):
    checkpoint_every: SupportsFloat | None
    dry_run: bool
    force: bool
    format: str | None
    header: bool
    shard: Numbers | None
    terms: Number | None
    upto: Number | None

class CensusOptions(Options, total=False):
    axes: bool
    by: str | None
    checkpoint_every: SupportsFloat | None
    dry_run: bool
    first: bool
    force: bool
    format: str | None
    grundy: bool
    header: bool
    heaps: Number | None
    histogram: bool
    largest: Number | range | None
    limit: Number | None
    log: bool
    misere: bool
    moves: Number | None
    octal: Number | None
    offset: Number | None
    parameters: str | Mapping[str, Number | range] | None
    records: bool
    shard: Numbers | None
    size: Numbers | None
    stats: Numbers | None
    symmetric: bool
    title: str | None
    where: str | None
    xlabel: str | None
    ylabel: str | None

class CheckOptions(Options, total=False):
    all: bool
    budget: SupportsFloat | None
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
    value: Number | None
    window: str | range | Iterable[Number | range] | None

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

class OrbitOptions(Options, total=False):
    cycles: bool
    force: bool
    format: str | None
    header: bool
    limit: Number | None
    offset: Number | None

class OrdersOptions(Options, total=False):
    axes: bool
    base: Number | None
    by: str | None
    checkpoint_every: SupportsFloat | None
    count_at: Numbers | None
    dry_run: bool
    first: bool
    force: bool
    format: str | None
    header: bool
    histogram: bool
    limit: Number | None
    log: bool
    offset: Number | None
    parameters: str | Mapping[str, Number | range] | None
    primes: bool
    records: bool
    shard: Numbers | None
    stats: Numbers | None
    title: str | None
    where: str | None
    xlabel: str | None
    ylabel: str | None

class PeriodOptions(Options, total=False):
    budget: SupportsFloat | None
    checkpoint_every: SupportsFloat | None
    defeated: Game | None
    force: bool
    format: str | None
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

class StarOptions(Options, total=False):
    all_steps: bool
    axes: bool
    budget: SupportsFloat | None
    checkpoint_every: SupportsFloat | None
    dry_run: bool
    force: bool
    format: str | None
    header: bool
    limit: bool
    log: bool
    misere: bool
    packed: bool
    steps: Number | None
    title: str | None
    window: str | range | Iterable[Number | range] | None
    xlabel: str | None
    ylabel: str | None

class StrategyOptions(Options, total=False):
    budget: SupportsFloat | None
    defeated: Game | None
    force: bool
    format: str | None
    grundy: bool
    max_heap: Number | None
    misere: bool
    summary: bool

class SweepOptions(Options, total=False):
    axes: bool
    by: str | None
    checkpoint_every: SupportsFloat | None
    count_at: Numbers | None
    dry_run: bool
    first: bool
    force: bool
    format: str | None
    full: bool
    header: bool
    histogram: bool
    limit: Number | None
    log: bool
    offset: Number | None
    parameters: str | Mapping[str, Number | range] | None
    primes: bool
    records: bool
    shard: Numbers | None
    stats: Numbers | None
    title: str | None
    where: str | None
    xlabel: str | None
    ylabel: str | None

class TableOptions(Options, total=False):
    axes: bool
    budget: SupportsFloat | None
    by: str | None
    checkpoint_every: SupportsFloat | None
    defeated: Game | None
    dry_run: bool
    every: Number | None
    first: bool
    force: bool
    format: str | None
    genus: bool
    grundy: bool
    header: bool
    histogram: bool
    limit: Number | None
    line: str | Iterable[Numbers] | None
    log: bool
    max_heap: Number | None
    method: str | None
    misere: bool
    offset: Number | None
    packed: bool
    records: bool
    slice: str | Mapping[str, Number | range] | None
    stats: Numbers | None
    title: str | None
    value: Number | None
    where: str | None
    window: str | range | Iterable[Number | range] | None
    xlabel: str | None
    ylabel: str | None
