#!/usr/bin/env bash
# Fuzzes each parser, one on each core. Usage: run.sh BUILD_FOLDER [SECONDS [TARGET...]]
set -euo pipefail
build=$1 seconds=${2:-60} targets=("${@:3}")
((${#targets[@]} > 0)) || mapfile -t targets < <("$build/fuzzer")

fuzz() {
  local log=$build/$1.log
  mkdir -p "$build/corpus/$1"
  if ! NIMBIT_FUZZ_TARGET=$1 "$build/fuzzer" "$build/corpus/$1" -max_total_time="$seconds" \
    -timeout=5 -malloc_limit_mb=256 -max_len=2048 -artifact_prefix="$build/$1-" >"$log" 2>&1; then
    tail -n 40 "$log"
    echo "fuzz: $1 failed"
    return 1
  fi
  echo "fuzz: $1: $(tail -n 1 "$log")"
}

export -f fuzz
export build seconds
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$0"'
