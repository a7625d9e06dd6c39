"""Times the Python functions beside the commands. Usage: python.py PROGRAM GAME"""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy  # noqa: F401 (nimbit's import is timed beyond NumPy's)


def seconds(call: Callable[[], object], runs: int = 9) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def main(program: str, game: str) -> None:
    print(f"| `import nimbit` | {seconds(lambda: __import__('nimbit'), 1):.3f} | | | 0.05 s |")
    import nimbit

    def compare(label: str, call: Callable[[], object], *words: str) -> None:
        rest = ["--format=npy", "-o/dev/null", "--threads=1", "--backend=cpu", "--quiet"]
        own = seconds(call)
        command = seconds(lambda: subprocess.run([program, *words, *rest], check=True))
        print(f"| `{label}` | {own:.3f} | {command:.3f} | {own / command:.2f} | 1.2 |")

    compare("sweep(10**7)", lambda: nimbit.sweep(10**7, threads=1, backend="cpu"), "sweep", "1e7")
    compare(
        "table(G, 3163, grundy=True)",
        lambda: nimbit.table(game, 3163, grundy=True, threads=1, backend="cpu"),
        *("table", game, "--size=3163", "--grundy"),
    )


main(*sys.argv[1:])
