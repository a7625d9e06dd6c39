#!/usr/bin/env bash
# Fuzzes each parser in turn. Usage: run.sh BUILD_FOLDER [SECONDS [TARGET...]]
set -euo pipefail
build=$1 seconds=${2:-60} targets=("${@:3}")
((${#targets[@]} > 0)) || mapfile -t targets < <("$build/fuzzer")
for target in "${targets[@]}"; do
  mkdir -p "$build/corpus/$target"
  log=$build/$target.log
  if ! NIMBIT_FUZZ_TARGET=$target "$build/fuzzer" "$build/corpus/$target" -max_total_time="$seconds" \
    -timeout=5 -malloc_limit_mb=256 -max_len=2048 -artifact_prefix="$build/$target-" >"$log" 2>&1; then
    tail -n 40 "$log"
    echo "fuzz: $target failed"
    exit 1
  fi
  echo "fuzz: $target: $(tail -n 1 "$log")"
done
