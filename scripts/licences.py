"""Collects the licences of all that a build of nimbit carries.

Usage: licences.py FOLDER CUDA_TOOLKIT debian
       licences.py FOLDER CUDA_TOOLKIT ENVIRONMENT [LIBRARY or HEADER...]

CUDA_TOOLKIT is empty for a build without CUDA. ENVIRONMENT is the conda environment of the build,
and each further file is a library or a header from there that the build carries, or is "nanobind".
"""

import json
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# Code of these libraries is compiled in from their headers.
HEADERS = {
    "libcli11-dev": "CLI/CLI.hpp",
    "libfmt-dev": "fmt/format.h",
    "libgmp-dev": "gmpxx.h",
    "libhwy-dev": "hwy/highway.h",
    "nlohmann-json3-dev": "nlohmann/json.hpp",
}

# This conda package leaves its licence to the package that is named beside it.
LICENCE_HOLDERS = {"libfreetype6": "freetype"}


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)


def first(what: str, paths: Iterable[Path]) -> Path:
    for path in paths:
        return path
    sys.exit(f"licences.py: cannot find {what}")


def copy_notice(header: Path, target: Path) -> None:
    """Some libraries have their notice only in the comment that opens each header."""
    notice = re.match(r"/\*.*?Copyright.*?\*/|(//[^\n]*\n)+", header.read_text(), re.DOTALL)
    if notice is None:
        sys.exit(f"licences.py: {header} does not begin with its notice")
    target.write_text(notice[0] + "\n")


def is_gpl_alone(expression: str) -> bool:
    """Whether every choice that an SPDX expression offers includes the GPL, with no exception."""
    choices = expression.split(" OR ")
    return all(re.search(r"(?<!L)GPL-[\w.-]+(?![\w.-]| WITH)", choice) for choice in choices)


def copy_from_conda(folder: Path, environment: Path, files: list[str]) -> None:
    records: dict[str, Any] = {}
    for path in environment.glob("conda-meta/*.json"):
        record = json.loads(path.read_text())
        records[record["name"]] = record
    owners = {file: name for name, record in records.items() for file in record["files"]}
    lines = set()
    for file in [*HEADERS.values(), *files]:
        # auditwheel adds a hash to a library's name.
        plain = re.sub(r"-[0-9a-f]{8}\.", ".", file)
        name = owners.get(f"lib/{Path(plain).name}") or owners.get(f"include/{plain}")
        if name is None:
            sys.exit(f"licences.py: {file} is from no package of {environment}")
        record = records[name]
        if is_gpl_alone(record["license"]):
            sys.exit(
                f"licences.py: {file} is under {record['license']}, which CUDA's licence rules out"
            )
        lines.add(f"{name} {record['version']}: {record['license']}\n")
        if "GCC-exception" not in record["license"] and not (folder / name).exists():
            package = Path(records[LICENCE_HOLDERS.get(name, name)]["extracted_package_dir"])
            copy(
                first(f"the licence of {name} in {package}", package.glob("info/licenses")),
                folder / name,
            )
    (folder / "packages.txt").write_text("".join(sorted(lines)))
    # GCC's exception adds to the GPL's text, of which FLINT has a copy.
    copy(environment / "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION", folder / "gcc/EXCEPTION")
    copy(
        Path(records["libflint"]["extracted_package_dir"], "info/licenses/COPYING"),
        folder / "gcc/COPYING",
    )


def copy_from_cuda(folder: Path, toolkit: Path) -> None:
    """The CUDA runtime is linked statically, and Thrust and CUB are compiled in."""
    places = [
        *toolkit.glob("EULA.txt"),
        *toolkit.glob("*/nvidia_cuda_runtime*/licenses/License.txt"),
        *Path("/usr/share/doc").glob("cuda-cudart-dev-*/copyright"),
        *Path("/usr/share/doc").glob("nvidia-cuda-dev/copyright"),
    ]
    for record in toolkit.glob("conda-meta/cuda-cudart-static_*.json"):
        package = Path(json.loads(record.read_text())["extracted_package_dir"])
        places = list(package.glob("info/licenses/LICENSE"))
    copy(first(f"NVIDIA's licence for {toolkit}", places), folder / "nvidia-cuda.txt")
    for name, header in ("thrust", "thrust/version.h"), ("cub", "cub/device/device_scan.cuh"):
        patterns = (
            f"{top}include/{part}{header}" for top in ("", "targets/*/") for part in ("", "cccl/")
        )
        found = first(header, (path for pattern in patterns for path in toolkit.glob(pattern)))
        copy_notice(found, folder / f"{name}.txt")


def copy_from_nanobind(folder: Path) -> None:
    packages = Path(
        first("nanobind", (path for each in sys.path for path in Path(each).glob("nanobind")))
    )
    copy(
        first("nanobind's licence", packages.parent.glob("nanobind-*/**/LICENSE")),
        folder / "nanobind.txt",
    )
    copy_notice(packages / "ext/robin_map/include/tsl/robin_map.h", folder / "robin-map.txt")


def main(target: str, toolkit: str, source: str, *files: str) -> None:
    folder = Path(target)
    copy(Path(__file__).parents[1] / "LICENSE", folder / "nimbit.txt")
    if toolkit:
        copy_from_cuda(folder, Path(toolkit))
    if source == "debian":
        for package in HEADERS:
            copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
        copy(Path("/usr/share/common-licenses/Apache-2.0"), folder / "Apache-2.0.txt")
        return
    if "nanobind" in files:
        copy_from_nanobind(folder)
    copy_from_conda(folder, Path(source), [file for file in files if file != "nanobind"])


if __name__ == "__main__":
    main(*sys.argv[1:])
