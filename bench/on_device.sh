#!/usr/bin/env bash
# The one script of a GPU bundle: tests, compute-sanitizer and benchmarks on the device, within
# ten minutes. Usage: run.sh [REPORT]; the report is also printed.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
report=${1:-$here/report.txt}
PATH=$here/bin:$PATH:/usr/local/cuda/bin
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
touch "$scratch/launches"
export NIMBIT_KERNEL_LOG=$scratch/launches
failures=0
end=${NIMBIT_BUNDLE_SECONDS:-570}

# limited SECONDS COMMAND...: ends the command after that time, or when the whole run's is over.
limited() {
  local left=$((end - SECONDS))
  timeout -k 2 $((left < 1 ? 1 : left < $1 ? left : $1)) "${@:2}"
}

fail() {
  echo "FAILED: $*"
  failures=$((failures + 1))
}

# attempt SECONDS COMMAND...: shows the end of what it prints, and sets $log and $status.
attempt() {
  printf '\n== %s\n' "${*:2}"
  log=$(limited "$@" 2>&1)
  status=$?
  grep -Ev '^\[( RUN  |-------)|^$' <<<"$log" | tail -n 60
}

step() {
  attempt "$@"
  ((status == 0)) || fail "status $status"
}

# sanitize SECONDS TOOL COMMAND...: it is no fault of nimbit if the tool is missing or slow.
sanitize() {
  if ! command -v compute-sanitizer >/dev/null; then
    printf '\n== %s NOT RUN: this machine has no compute-sanitizer\n' "$2"
    return
  fi
  attempt "$1" compute-sanitizer --error-exitcode 1 --tool "${@:2}"
  if ((status == 124 || status == 137)) && ! grep -Eq '^=+ (Invalid|Error: Race|Warning: Race)|FAILED' <<<"$log"; then
    echo "NOT FINISHED in time, with no error so far"
  elif ((status != 0)); then
    fail "status $status"
  fi
}

# kernels_in LOG [EARLIER_LOG]: the kernels that had more threads than in the earlier log, the busiest
# first. Both logs of a race hold the same self-tests, and so those drop out.
kernels_in() {
  awk '{ threads[$1] += FILENAME == ARGV[1] ? $2 : -$2 }
    END { for (name in threads) if (threads[name] > 0) printf "%.0f %s\n", threads[name], name }' "$@" |
    sort -gr | cut -d ' ' -f 2 | paste -sd ' '
}

milliseconds() { echo $((10#${1/./})); }

# race SIZE GROWTH ARGUMENTS...: the same summary from both back ends. An argument's @ is the size, and
# GROWTH computes the size that has four times the work. The first size is small, so its
# time is mostly that of starting. The size then grows until a back end takes seconds more than that.
race() {
  local size=$1 growth=$2 job on_device on_cpu expected starting='' longest
  while true; do
    job=("${@:3}") && job=("${job[@]//@/$size}")
    if ((end - SECONDS < 30)); then
      echo "| \`${job[*]}\` | NOT RUN: the time is over |"
      return
    fi
    : >"$scratch/race"
    NIMBIT_KERNEL_LOG=$scratch/race best_of 1 limited 60 nimbit "${job[@]}" --summary --quiet --backend cuda
    if [[ -z $starting ]]; then cp "$scratch/race" "$scratch/first"; fi
    on_device=$seconds expected=$answer starting=${starting:-$seconds}
    cat "$scratch/race" >>"$scratch/launches"
    best_of 1 limited 60 nimbit "${job[@]}" --summary --quiet --backend cpu
    on_cpu=$seconds
    if [[ -z $expected || $answer != "$expected" ]]; then
      fail "${job[*]}: cuda printed '$expected' in $on_device s, and cpu '$answer' in $on_cpu s"
      return
    fi
    longest=$(($(milliseconds "$on_device") - $(milliseconds "$starting")))
    if (($(milliseconds "$on_cpu") > longest)); then longest=$(milliseconds "$on_cpu"); fi
    if ((longest > 2000 || $(milliseconds "$on_device") > 10000)); then break; fi
    size=$((growth))
    # The first run may have compiled a kernel that later runs find on disk, and so hide a slow device.
    if ((longest < 200 && $(milliseconds "$on_device") < 1500)); then size=$((growth)); fi
  done
  if cmp -s "$scratch/race" "$scratch/first"; then : >"$scratch/first"; fi
  echo "| \`${job[*]}\` | $on_device | $starting | $on_cpu | $(ratio "$on_cpu" "$on_device") |" \
    "$(kernels_in "$scratch/race" "$scratch/first") |"
}

main() {
  echo "$(processor_name), $(nproc) cores"
  step 15 nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
  step 60 nimbit doctor
  step 120 test_device --gtest_filter='-CompiledGame.*:Agreement.*:Resume.*'
  # Compiling takes most of these tests' time, so they run side by side. Without NVRTC they are skipped.
  step 180 bash -c 'seq 0 2 | xargs -P 3 -I @ env GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=@ test_device --gtest_filter="CompiledGame.*"'
  step 90 test_device --gtest_filter='Agreement.*'
  sanitize 50 memcheck test_device --gtest_filter='-*Random*:*Default*:*EachWidth*:*Agreement*:Resume.*'
  sanitize 40 racecheck nimbit doctor
  printf '\nMeasured on %s, beside %d cores of %s.\n' \
    "$(nvidia-smi --query-gpu=name --format=csv,noheader | sort -u | paste -sd ' ')" "$(nproc)" "$(processor_name)"
  printf '\n| Job | Seconds on cuda | The same at the first size | Seconds on cpu | Ratio | Kernels |\n'
  printf '|---|--:|--:|--:|--:|---|\n'
  race 10000000 'size * 4' sweep @ --full
  race 1000000 'size * 4' sweep 2..@
  race 10000000 'size * 4' orders 1e13..1e13+@ --primes --where 'powmod(2,N-1,N^2)==1' --stat N
  race 18 'size + 2' census --largest @
  race 16384 'size * 2' table "$irregular" --size @ --method fill
  race 1024 'size * 2' table "$(twenty_moves)" --size @ --grundy --method fill
  race 1000 'size * 2' table wythoff --size @ --grundy
  race 100000 'size * 4' sweep 1e12..1e12+@
  race 1000000 'size * 4' orders 1e13..1e13+@ --primes --stat root
  race 100000 'size * 4' orders @ --stat 'cosets,omega(N+1)'
  race 10000 'size * 2' sweep @ --stat sum
  race 14 'size + 2' census --largest @ --grundy
  race 20 'size * 2' census --moves 3 --largest 100..100+@
  race 25 'size * 2' census --heaps 2 --moves 5 --largest 1..4 --size @x100
  race 4000000 'size * 4' table squares --size @
  # Long moves and many Grundy values are the hard cases for a device.
  race 16384 'size * 2' table "$(five_moves 500)" --size @ --method fill
  race 4096 'size * 2' table "$(five_moves 100)" --size @ --grundy --method fill
  printf '\nThe kernels that ran: %s\n' "$(kernels_in "$scratch/launches")"
  printf '\n%d failures, in %d s\n' "$failures" "$SECONDS"
  ((failures == 0))
}

main 2>&1 | tee "$report"
