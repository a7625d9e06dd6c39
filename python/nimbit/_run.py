"""Runs a job of the library, and meanwhile shows its progress and watches for Ctrl-C."""

from __future__ import annotations

import atexit
import os
import select
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Literal, NamedTuple, SupportsFloat, SupportsIndex, TypedDict

from . import _arguments, _core
from ._errors import KINDS, NimbitWarning, Refusal, Undecided, spell_options
from ._report import Report

Path = str | os.PathLike[str]


class Progress(NamedTuple):
    """How far a job has come. A job that fills several tables counts anew for each."""

    unit: str
    done: int
    total: int
    share: float
    seconds: float


class Options(TypedDict, total=False):
    """The keywords that every function takes. None of them changes a result."""

    backend: Literal["auto", "cuda", "cpu", "reference"]
    verify: Literal["off", "sample", "cross", "full"]
    threads: SupportsIndex
    devices: Iterable[SupportsIndex]
    progress: bool | Callable[[Progress], object]


class FileOptions(Options, total=False):
    """The further keywords of a function that writes the file `output`."""

    force: bool
    format: str
    checkpoint_every: SupportsFloat
    shard: str | tuple[SupportsIndex, SupportsIndex]
    axes: bool
    log: bool


_LOOK_SECONDS = 0.05
_STOP_SECONDS = 0.5
_GRACE_SECONDS = 1.0
_latest = threading.local()
_unfinished: set[_core.Run] = set()
_ended_by_exit: set[_core.Run] = set()


def last_report() -> Report | None:
    """The report of the last job that this thread finished: its back end, time and verification.

    >>> _ = nimbit.table("wythoff", 10)
    >>> nimbit.last_report().verified
    100
    """
    return getattr(_latest, "report", None)


class _ProgressLine:
    """One line on standard error, which a terminal and a notebook both redraw in place."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.width = 0

    def __call__(self, now: Progress) -> None:
        if time.monotonic() - self.start < 1 or now.share <= 0:
            return
        bar = "#" * round(20 * now.share)
        left = now.seconds * (1 - now.share) / now.share
        text = f"nimbit: [{bar:20}] {now.share:.1%} of {now.total} {now.unit}, {left:.0f} s left"
        print("\r" + text.ljust(self.width), end="", file=sys.stderr, flush=True)
        self.width = max(self.width, len(text))

    def clear(self) -> None:
        if self.width > 0:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
        self.width = 0


def _choice(options: dict[str, Any], name: str, usual: str, choices: str) -> int:
    chosen = options.pop(name, usual)
    if chosen not in choices.split():
        raise Refusal(f"`{name}` is {chosen!r}, and has to be one of: {choices}")
    return choices.split().index(chosen)


def _library_options(options: dict[str, Any], has_output: bool) -> dict[str, Any]:
    for name in options:
        if name not in FileOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if name not in Options.__annotations__ and not has_output:
            raise Refusal(f"`{name}` is for a file; give one with `output`")
    devices = [_arguments.bounded(each, "devices", 0, 1023) for each in options.pop("devices", ())]
    given = {
        "backend": _choice(
            options, "backend", "cuda" if devices else "auto", "auto cuda cpu reference"
        ),
        "verify": _choice(options, "verify", "sample", "off sample cross full"),
        "devices": devices,
    }
    if "threads" in options:
        given["threads"] = _arguments.bounded(options.pop("threads"), "threads", 1, 1024)
    if "checkpoint_every" in options:
        given["checkpoint_every"] = repr(float(options.pop("checkpoint_every")))
    if "shard" in options:
        given["shard"] = _arguments.joined(options.pop("shard"), "/")
    return given | options


def _encoded(value: Any) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], str | os.PathLike):
        return [_encoded(each) for each in value]
    if not isinstance(value, str | os.PathLike):
        return value
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise Refusal(f"{value!r} has a null character")
    return encoded


def warn(message: str) -> None:
    """The warning names the first caller outside this package."""
    frame = sys._getframe()
    level = 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(spell_options(message), NimbitWarning, stacklevel=level)


def _wait(run: _core.Run, seconds: float) -> None:
    """Waits until the job may have news, with the GIL released."""
    watched = select.poll()
    watched.register(run, select.POLLIN)
    watched.poll(1000 * max(seconds, 0))


def _stop(run: _core.Run, seconds: float) -> None:
    """Stops the job. One that takes longer than this is left to end by itself."""
    deadline = time.monotonic() + seconds
    while not run.stop():
        if time.monotonic() > deadline:
            run.abandon()
            return
        _wait(run, deadline - time.monotonic())
    _unfinished.discard(run)


def events(
    command: str, job: dict[str, Any], options: Mapping[str, Any]
) -> Generator[tuple[str, Any], None, None]:
    """Yields the results that the job posts, and last ("done", its report).

    A value of None in `job` is left out. Closing the generator stops the job.
    """
    rest: dict[str, Any] = dict(options)
    line = _ProgressLine()
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shown = rest.pop("progress", watched)
    show = shown if callable(shown) else line if shown else lambda _: None
    given = job | _library_options(rest, job.get("output") is not None)
    # A search watches the clock itself, but one step of its arithmetic may take long.
    budget = job.get("budget")
    deadline = line.start + budget + _GRACE_SECONDS if isinstance(budget, float) else float("inf")
    run = _core.Run(
        command, {key: _encoded(each) for key, each in given.items() if each is not None}
    )
    _unfinished.add(run)
    try:
        while True:
            event: tuple[str, Any] = run.next() or ("", None)
            kind, content = event
            if run in _ended_by_exit:
                raise SystemExit  # which ends a daemon thread in silence
            if not kind:
                _wait(run, _LOOK_SECONDS)
            elif kind == "progress":
                show(Progress(*content))
            elif kind == "warning":
                line.clear()
                warn(content)
            elif kind == "error":
                raise KINDS[content[0]](spell_options(content[1]))
            elif kind == "done":
                _latest.report = content = Report(*content)
                break
            else:
                yield kind, content
            if kind in ("", "progress") and time.monotonic() > deadline:
                raise Undecided("time ran out; raise `budget`")
    finally:
        line.clear()
        _stop(run, _STOP_SECONDS)
    yield "done", content


def verb_of(job: dict[str, Any], batches: bool) -> str:
    """What becomes of a long job's result."""
    if batches and (job.get("summary") or job["output"] is not None):
        raise Refusal("`batches` excludes `summary` and `output`; give one of them")
    if job["output"] is not None:
        return "file"
    return "batches" if batches else "summary" if job.get("summary") else "whole"


def finish(command: str, job: dict[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Runs the job to its end, and returns what it posted, by kind."""
    return dict(events(command, job, options))


@atexit.register
def _end_all_jobs() -> None:
    """A job's threads must not outlive the libraries that they use."""
    _ended_by_exit.update(_unfinished)
    for run in _ended_by_exit:
        run.stop()
    for run in _ended_by_exit:
        _stop(run, 2)


# A forked process has none of the jobs' threads.
os.register_at_fork(after_in_child=_unfinished.clear)
