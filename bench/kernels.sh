#!/usr/bin/env bash
# Prints, from the sm_90 machine code, each of nimbit's kernels with its resources, and then the least
# time that an H100 could take for the jobs in kernel_jobs.txt. Nothing is run on a device.
# Usage: kernels.sh BUILD_FOLDER
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
build=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# listing FILE [NAME]: NAME replaces that of a kernel compiled for a game.
listing() {
  { cuobjdump -arch sm_90 -res-usage "$1" && cuobjdump -arch sm_90 -sass "$1"; } | c++filt | sed "s/fill_game/${2:-}(/"
}

# count SIGN WORD...: runs a job on the emulator, and prints its counts after each kernel's name.
count() {
  local sign=$1 address counts name words=()
  shift
  for name in "$@"; do
    case $name in
      H) words+=("$irregular") ;;
      L) words+=("$(five_moves 200)") ;;
      M) words+=("$(twenty_moves)") ;;
      *) words+=("$name") ;;
    esac
  done
  [[ $1 != table ]] || words+=(--method fill)
  name=fill_game
  [[ $* != *--grundy* ]] || name=fill_game_grundy
  "$build/nimbit_counted" "${words[@]}" --summary --backend cuda --threads 1 --verify off --quiet \
    --force -o "$scratch/out" | while read -r address counts; do
    if [[ $address == waits ]]; then
      echo "WAITS $sign $counts"
    else
      echo "Function $(addr2line -Cf -e "$build/nimbit_counted" "$address" | sed -n "1{s/fill_game/$name/;p}")"
      echo "COUNTS $sign $counts"
    fi
  done
}

{
  listing "$build/nimbit"
  "$build/game_code" "$scratch/code" "$irregular" >/dev/null
  listing "$scratch/code" fill_game
  "$build/game_code" "$scratch/code" "$irregular" --grundy >/dev/null
  listing "$scratch/code" fill_game_grundy
  sed '/^#/d; s/ *| */|/g' "$here/kernel_jobs.txt" | while IFS='|' read -r job small first second factor launches; do
    echo "JOB $factor $launches $job"
    read -ra words <<<"$small"
    count -1 "${words[@]/N/$first}"
    count 1 "${words[@]/N/$second}"
  done
} | awk -f "$here/machine_code.awk" -f "$here/ceilings.awk" -v loops="$here/kernel_loops.txt"
