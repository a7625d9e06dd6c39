#!/usr/bin/env bash
# The one script of a GPU bundle: tests, compute-sanitizer and benchmarks on the device, within
# eight minutes. Usage: run.sh [REPORT]; the report is also printed.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
report=${1:-$here/report.txt}
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
PATH=$here/bin:$PATH:/usr/local/cuda/bin
game='(2,1) (1,3) (5,2) (0,3) (4,0)'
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

# race ARGUMENTS...: the same summary from both back ends.
race() {
  local device expected
  best_of 1 timeout 25 nimbit "$@" --summary --quiet --backend cuda
  device=$seconds expected=$answer
  [[ -z $expected ]] || best_of 1 timeout 30 nimbit "$@" --summary --quiet --backend cpu
  if [[ -z $expected || (-n $answer && $answer != "$expected") ]]; then
    echo "| $* | FAILED: cuda printed '$expected', cpu '$answer' |"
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
  step 50 compute-sanitizer --error-exitcode 1 --tool memcheck test_device --gtest_filter='-*Random*:*Default*'
  step 50 compute-sanitizer --error-exitcode 1 --tool racecheck nimbit doctor
  printf '\n| Job | Seconds on cuda | Seconds on cpu | Ratio |\n|---|--:|--:|--:|\n'
  race sweep 1e11 --full
  race sweep 2..1e10
  race census --largest 34
  race table "$game" --size 1e7
  printf '\n%d failures\n' "$failures"
  ((failures == 0))
}

main 2>&1 | tee "$report"
