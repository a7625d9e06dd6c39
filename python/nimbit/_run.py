"""Runs a job of the library, and meanwhile shows its progress and watches for Ctrl-C."""

from __future__ import annotations

import atexit
import math
import os
import select
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, NamedTuple

from . import _core
from ._errors import KINDS, NimbitWarning, Refusal
from ._keywords import spell_options, values_of
from ._report import Report

Path = str | os.PathLike[str]


class Progress(NamedTuple):
    """How far a job has come. A job that fills several tables counts anew for each."""

    unit: str
    done: int
    total: int
    share: float
    seconds: float
    seconds_left: float  # not finite if there is no estimate
    place: str


_LOOK_SECONDS = 0.05
_STOP_SECONDS = 0.5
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
        left = f", {now.seconds_left:.0f} s left" if math.isfinite(now.seconds_left) else ""
        text = f"nimbit: [{bar:20}] {now.share:.1%} {now.place}{left}"
        print("\r" + text.ljust(self.width), end="", file=sys.stderr, flush=True)
        self.width = max(self.width, len(text))

    def clear(self) -> None:
        if self.width > 0:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
        self.width = 0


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
    command: str,
    job: Mapping[str, Any],
    options: Mapping[str, Any],
    verb: str = "whole",
    expected_rows: float = 0,
    listed: Sequence[int] = (),
) -> Generator[tuple[str, Any], None, None]:
    """Checks the arguments, and returns a generator that runs the job.

    It yields the results that the job posts, and last ("done", its report). Closing it stops the
    job. The last three parameters are the fields of Delivery in python/core/commands.hpp.
    """
    rest = dict(options)
    progress = rest.pop("progress", None)
    values = values_of(command, job, rest)
    return _follow(lambda: _core.Run(command, values, verb, expected_rows, listed), progress)


def _follow(
    start: Callable[[], _core.Run], progress: Any
) -> Generator[tuple[str, Any], None, None]:
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    line = _ProgressLine()
    show = progress if callable(progress) else line if progress else lambda _: None
    run = start()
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
    finally:
        line.clear()
        _stop(run, _STOP_SECONDS)
    yield "done", content


def verb_of(options: Mapping[str, Any], output: Path | None, batches: bool) -> str:
    """What becomes of a long job's result."""
    if batches and (options.get("summary") or output is not None):
        raise Refusal("`batches` excludes `summary` and `output`; give one of them")
    if output is not None:
        return "file"
    return "batches" if batches else "summary" if options.get("summary") else "whole"


def finish(command: str, job: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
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
