#!/usr/bin/env bash
# Makes a wheel that carries the libraries that it links, with their licences.
# Usage: wheel.sh ENVIRONMENT PLAIN_WHEEL FOLDER, with the conda environment that built it on the PATH
set -euo pipefail
environment=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
LD_LIBRARY_PATH=$environment/lib auditwheel repair --strip --plat "manylinux_2_35_$(uname -m)" \
  --wheel-dir "$scratch" "$2" 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }
wheel unpack --dest "$scratch/open" "$scratch"/*.whl >/dev/null
root=$(echo "$scratch"/open/*)
toolkit=$environment
if [[ ${NIMBIT_CUDA:-} == OFF ]]; then toolkit=; fi
python "$(dirname "${BASH_SOURCE[0]}")/licences.py" "$root/nimbit/licences" "$toolkit" "$environment" \
  nanobind libstdc++.so.6 "$root"/nimbit.libs/*
mkdir -p "$3"
wheel pack --dest-dir "$3" "$root"
