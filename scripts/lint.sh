#!/usr/bin/env bash
# clang-format, shellcheck, ruff, mypy, the order of the layers, and clang-tidy, on the whole tree.
# Usage: lint.sh BUILD_FOLDER [FILE...]
set -euo pipefail
build=$1
shift
tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

tracked '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror
tracked dev .ci/run scripts/nimbit-slurm '*.sh' | xargs shellcheck --external-sources
ruff format --check --quiet
ruff check --quiet
mypy --no-error-summary
scripts/check_layers.sh

# Version 22 is about three times as fast as 14, since it passes over the system's headers.
python scripts/tidy.py "$(command -v clang-tidy-22 || command -v clang-tidy)" "$build" "$@"
echo "lint: passed"
