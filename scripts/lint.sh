#!/usr/bin/env bash
# clang-format, shellcheck, ruff, mypy, the order of the layers, and clang-tidy, on the whole tree.
# Usage: lint.sh BUILD_FOLDER [FILE...], for a folder that is configured to compile each file alone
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

# clang-tidy cannot parse nvcc's commands, so kernels are linted as the emulator builds them.
# Each file is linted once, though sanitizers build it again.
# Version 22 is about three times as fast as 14, since it passes over the system's headers.
tidy=$(command -v clang-tidy-22 || command -v clang-tidy)
mkdir -p "$build/lint"
cmake -D "BUILD=$build" -P cmake/lint_commands.cmake
# libstdc++ 12 uses a function that it has deprecated itself, and some flags are g++'s alone.
if (($# > 0)); then printf '%s\n' "$@"; else cat "$build/lint/files"; fi |
  xargs -d '\n' -P "$(nproc)" -n 1 "$tidy" -p "$build/lint" --quiet \
    --extra-arg=-Wno-deprecated-declarations --extra-arg=-Wno-unknown-warning-option 2>&1 |
  { grep -v ' generated\.$' || true; }
echo "lint: passed"
