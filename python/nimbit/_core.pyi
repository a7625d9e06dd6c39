from typing import Any

class Report:
    """How a job was run, and how much of it was verified."""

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

class Run:
    def __init__(self, command: str, given: dict[str, Any], /) -> None: ...
    def next(self, seconds: float, /) -> tuple[str, Any] | None: ...
    def stop(self, seconds: float, /) -> bool: ...

def machine() -> dict[str, Any]: ...
def sequences() -> list[tuple[str, int, str, str]]: ...
def version() -> str: ...
