"""The report that comes with every job."""

from dataclasses import dataclass
from typing import NamedTuple


class Estimate(NamedTuple):
    """What a dry run expects of the whole job. `done` is the share that a checkpoint holds."""

    seconds: float
    memory_bytes: float
    output_bytes: float
    done: float


@dataclass(frozen=True, repr=False)
class Report:
    """How a job was run, and how much of it was verified. `line` is the program's closing line."""

    backend: str
    verify: str
    method: str
    threads: int
    seconds: float
    unit: str
    computed: int
    verified: int
    resumed: bool
    already_done: bool
    notes: list[str]
    confirmed_by: str
    line: str
    rows: int | None = None
    estimate: Estimate | None = None

    def __repr__(self) -> str:
        return f"<{self.line}>"
