"""The report that comes with every job."""

from dataclasses import dataclass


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

    def __repr__(self) -> str:
        return f"<{self.line}>"
