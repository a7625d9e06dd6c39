"""Times everyday jobs, each small and large, from the shell, C++ and Python, beside a plain loop.

Usage: everyday.py BUILD_FOLDER [PATTERN]. Python's time is that of the call, and each other time
is that of a whole process. All four have to find the same sum.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import nimbit

# The kind of job as library.cpp names it, the game or the statistic, the baseline, and two sizes.
JOBS = [
    ("grundy", "n -> n-k, (k|n-k : k<n)", "lasker", "500", "15000"),
    ("grundy", "n -> (n-k : k<n && n%k==0)", "divisors", "500", "15000"),
    ("grundy", "(x,y) -> (x-k*y,y : y>0) (x,y-k*x : x>0)", "euclid", "100", "3000"),
    ("outcomes", "(n,b) -> (n-k,min(2k,n-k) : k<=b)", "fibonacci-nim", "100", "1500"),
    ("grundy", "powers:2", "powers", "10000", "20000000"),
    ("grundy", "octal:0.007", "0.007", "1000", "40000"),
    ("columns", "(2,1) (1,3)", "two-moves", "100", "6000"),
    ("orders", "phi", "eulerphi", "1..10^4", "1..3*10^6"),
    ("orders", "omega", "omega", "10^12..10^12+1000", "10^12..10^12+10^6"),
]


def best(call: Callable[[], int]) -> tuple[float, int]:
    times = []
    while len(times) < 3 or sum(times) < 0.3:
        start = time.perf_counter()
        total = call()
        times.append(time.perf_counter() - start)
    return min(times), total


def output_of(*words: str, given: str = "") -> str:
    return subprocess.run(words, input=given, capture_output=True, text=True, check=True).stdout


def by_plain_loop(build: str, kind: str, baseline: str, size: str) -> int:
    if kind != "orders":
        return int(output_of(f"{build}/plain_rules", baseline, size))
    loop = f"s=0; forfactored(n={size.replace('..', ',')}, s+={baseline}(n)); print(s)"
    return int(output_of("gp", "-q", "-s", "1G", given=loop))


def words_of(kind: str, subject: str, size: str) -> list[str]:
    if kind == "orders":
        return ["orders", size, "--stat", subject]
    more = {"grundy": ["--grundy"], "columns": ["--by", "y", "--stat", "sum(grundy)"]}
    return ["table", subject, "--size", size, *more.get(kind, [])]


def by_shell(build: str, kind: str, subject: str, size: str) -> int:
    command = [f"{build}/nimbit", *words_of(kind, subject, size), "--threads=1", "--backend=cpu"]
    if kind == "columns":
        return sum(map(int, output_of(*command).split()[1::2]))
    words = output_of(*command, "--summary").split()
    return int(words[words.index("p_positions" if kind == "outcomes" else "sum") + 1])


def by_library(build: str, kind: str, subject: str, size: str) -> int:
    return int(output_of(f"{build}/library", kind, subject, size))


def by_python(kind: str, subject: str, size: str) -> int:
    how: nimbit.Options = {"threads": 1, "backend": "cpu"}
    if kind == "orders":
        return int(nimbit.orders(size, stats=subject, **how)[subject].sum())
    if kind == "columns":
        sums = nimbit.table(subject, size, by="y", stats="sum(grundy)", **how)
        return int(sums["sum(grundy)"].sum())
    return int(nimbit.table(subject, size, grundy=kind == "grundy", **how).sum())


def main(build: str, pattern: str = "") -> None:
    for kind, subject, baseline, *sizes in JOBS:
        for size in sizes:
            label = " ".join(words_of(kind, subject, size))
            if pattern not in label:
                continue
            results = [
                best(partial(by_plain_loop, build, kind, baseline, size)),
                best(partial(by_shell, build, kind, subject, size)),
                best(partial(by_library, build, kind, subject, size)),
                best(partial(by_python, kind, subject, size)),
            ]
            if len({total for _, total in results}) != 1:
                sys.exit(f"bench: the sums for {label} differ: {results}")
            times = " | ".join(f"{seconds:.4f}" for seconds, _ in results)
            print("| `" + label.replace("|", "\\|") + f"` | {times} |", flush=True)


main(*sys.argv[1:])
