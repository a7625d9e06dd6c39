"""Runs clang-tidy on what a build compiles. Usage: tidy.py CLANG_TIDY BUILD_FOLDER [FILE...]

All checks run once on each unit of the build, which is six times as fast as on each of its files.
Then each file is parsed alone, which finds an include that only another file of its unit has.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# libstdc++ 12 uses a function that it has deprecated itself.
FLAGS = ["-std=c++20", "-DNDEBUG", "-Wno-deprecated-declarations"]

# These look only at the file that the compiler is given, and so see nothing in a unit.
MAIN_FILE_CHECKS = "-*,misc-unused-using-decls,readability-redundant-preprocessor"


def units_of(build: Path) -> dict[Path, list[str]]:
    """Each unit or single source, with the flags that say where headers are and define macros."""
    units: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # clang-tidy cannot parse nvcc's commands, so it gets the kernels from the emulator's.
        if re.search(r"-x cu |-x c\+\+-header|_[at]san\.dir|/nanobind-static", entry["command"]):
            continue
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = [word for word in words if word.startswith(("-I", "-isystem", "-D"))]
        units.setdefault(Path(entry["file"]), ["-xc++", *FLAGS, *flags])
    return units


def files_in(unit: Path) -> list[Path]:
    if unit.parent.parent.name != "units":
        return []
    return [Path(path) for path in re.findall(r'#include "(.*)"', unit.read_text())]


def precompile(tidy: Path, build: Path) -> str:
    """The headers that the build precompiles for the tests, in the form that this clang reads."""
    listed = (build / "tests/CMakeFiles/test_support.dir/cmake_pch.hxx").read_text()
    header = build / "lint.hpp"
    header.write_text("".join(re.findall(r"#include <.*>\n", listed)))
    compiled = f"{header}.pch"
    command = [str(tidy.resolve().with_name("clang++")), *FLAGS, "-fpch-instantiate-templates"]
    subprocess.run([*command, "-xc++-header", str(header), "-o", compiled], check=True)
    return compiled


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main(tidy: str, build: str, *chosen: str) -> None:
    units = units_of(Path(build))
    alone = {file: flags for unit, flags in units.items() for file in files_in(unit)}
    start = [tidy, "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    if chosen:
        commands = [[*start, file, "--", *(units | alone)[Path(file).resolve()]] for file in chosen]
    else:
        headers = ["-include-pch", precompile(Path(tidy), Path(build))]
        commands = [[*start, str(unit), "--", *flags] for unit, flags in units.items()]
        start.append(f"--checks={MAIN_FILE_CHECKS}")
        commands += [[*start, str(file), "--", *flags, *headers] for file, flags in alone.items()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(0 if all(list(pool.map(passes, commands))) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
