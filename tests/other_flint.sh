#!/usr/bin/env bash
# Compiles the sources that use FLINT against the major version that the system lacks: FLINT 3 beside
# 2.9, or the reverse. Its headers come from conda-forge. Usage: other_flint.sh SYSTEM_INCLUDE_FOLDER
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

major_version() { sed -n 's/^#define __FLINT_VERSION  *\([0-9]*\).*/\1/p' "$1/flint/flint.h"; }

wanted=3
if (($(major_version "$1") >= 3)); then wanted=2; fi
prefix=$PWD/.cache/flint-$wanted
if [[ ! -e $prefix/include/flint/flint.h ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "skipped: fetching FLINT $wanted takes micromamba"
    if [[ -n ${CI:-} ]]; then exit 1; fi
    exit 77
  fi
  micromamba create -q -y -p "$prefix" -c conda-forge "libflint=$wanted"
fi
(($(major_version "$prefix/include") == wanted))

mapfile -t sources < <(grep -rlE 'base/flint\.hpp|identities/polynomial\.hpp' host --include='*.cpp')
((${#sources[@]} > 0))
g++ -std=c++20 -fsyntax-only -Wall -Wextra -Wconversion -Wshadow -Werror -I . \
  -isystem "$prefix/include" "${sources[@]}"
echo "FLINT $wanted: ${#sources[@]} sources passed"
