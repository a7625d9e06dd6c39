"""Orbit sweeps and combinatorial games, on CUDA or SIMD, verified.

Each command of the program nimbit is a function here, with its options as keywords. Rows and
tables are NumPy arrays, and other results have the command's JSON keys as attributes.

>>> import nimbit
>>> nimbit.table([2, 5, 7], 12, grundy=True).tolist()
[0, 0, 1, 1, 0, 2, 1, 3, 2, 2, 0, 3]

A function that is given `output` writes a file instead of returning an array. help() lists the
keywords of each function, and all take `backend`, `devices`, `threads`, `verify` and `progress`.
"""

from ._core import version as _version
from ._errors import (
    Error,
    MachineFailure,
    NimbitWarning,
    OutOfMemory,
    Refusal,
    Undecided,
    WrongValue,
)
from ._files import bfile, check, merge, sequences, terms
from ._identities import go, noncrossing, smith
from ._machine import doctor
from ._options import FileOptions, Options
from ._proofs import congruent, period, quotient, solve, strategy
from ._report import Estimate, Report
from ._results import Result
from ._rows import census, orbit, orders, sweep
from ._run import Progress, last_report
from ._tables import star, table

__version__ = _version()

__all__ = [
    "Error",
    "Estimate",
    "FileOptions",
    "MachineFailure",
    "NimbitWarning",
    "Options",
    "OutOfMemory",
    "Progress",
    "Refusal",
    "Report",
    "Result",
    "Undecided",
    "WrongValue",
    "bfile",
    "census",
    "check",
    "congruent",
    "doctor",
    "go",
    "last_report",
    "merge",
    "noncrossing",
    "orbit",
    "orders",
    "period",
    "quotient",
    "sequences",
    "smith",
    "solve",
    "star",
    "strategy",
    "sweep",
    "table",
    "terms",
]
