"""The command `nimbit` of a wheel. It is outside the package, so that NumPy is not loaded."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these signals, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "nimbit", "nimbit")
    os.execv(program, ["nimbit", *sys.argv[1:]])
