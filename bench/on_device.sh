#!/usr/bin/env bash
# The one script of a GPU bundle: tests, compute-sanitizer and benchmarks on the device, within
# ten minutes. Usage: run.sh [REPORT]; the report is also printed.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
report=${1:-$here/report.txt}
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
PATH=$here/bin:$PATH:/usr/local/cuda/bin
failures=0

# step SECONDS COMMAND...: anything but success is a failure, a skipped test included.
step() {
  local limit=$1 log status
  shift
  printf '\n== %s\n' "$*"
  log=$(timeout -k 2 "$limit" "$@" 2>&1)
  status=$?
  grep -Ev '^\[( RUN  |-------)|^$' <<<"$log" | tail -n 60
  if ((status != 0)); then
    echo "FAILED with status $status"
    failures=$((failures + 1))
  fi
}

# sanitize SECONDS TOOL COMMAND...: a machine may lack compute-sanitizer, which is no fault of nimbit.
sanitize() {
  if command -v compute-sanitizer >/dev/null; then
    step "$1" compute-sanitizer --error-exitcode 1 --tool "${@:2}"
  else
    printf '\n== %s NOT RUN: this machine has no compute-sanitizer\n' "$2"
  fi
}

# race SECONDS ARGUMENTS...: the same summary from both back ends, each within that time.
race() {
  local limit=$1 device expected
  shift
  best_of 1 timeout "$limit" nimbit "$@" --summary --quiet --backend cuda
  device=$seconds expected=$answer
  [[ -z $expected ]] || best_of 1 timeout "$limit" nimbit "$@" --summary --quiet --backend cpu
  if [[ -z $expected || (-n $answer && $answer != "$expected") ]]; then
    echo "| $* | FAILED: cuda printed '$expected' within $limit s, cpu '$answer' |"
    failures=$((failures + 1))
  elif [[ -z $answer ]]; then
    echo "| $* | $device | over $seconds | over $(ratio "$seconds" "$device") |"
  else
    echo "| $* | $device | $seconds | $(ratio "$seconds" "$device") |"
  fi
}

main() {
  processor_name
  step 10 nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
  step 15 nimbit doctor
  step 50 test_device
  step 45 test_host --gtest_filter='Agreement.*'
  sanitize 50 memcheck test_device --gtest_filter='-*Random*:*Default*'
  sanitize 50 racecheck nimbit doctor
  printf '\n| Job | Seconds on cuda | Seconds on cpu | Ratio |\n|---|--:|--:|--:|\n'
  race 25 sweep 1e11 --full
  race 25 sweep 2..1e10
  race 20 census --largest 34
  race 30 table "$irregular" --size 1e7 --method fill
  # Long moves and many Grundy values are the hard cases for a device. These boxes are smaller, so
  # that the CPU can finish them too.
  race 15 table "$(five_moves 200)" --size 3e6 --method fill
  race 15 table "$(five_moves 500)" --size 3e6 --method fill
  race 25 table "$(five_moves 100)" --size 3e6 --grundy --method fill
  race 20 table "$(twenty_moves)" --size 3e5 --grundy --method fill
  printf '\n%d failures\n' "$failures"
  ((failures == 0))
}

main 2>&1 | tee "$report"
