# shellcheck shell=bash
# Timing of whole processes, for the benchmark scripts.

# best_of RUNS COMMAND...: sets $seconds to the shortest time, and $answer to what it printed.
best_of() {
  local runs=$1 start took best=
  shift
  while ((runs-- > 0)); do
    start=${EPOCHREALTIME//[.,]/}
    answer=$("$@")
    took=$((${EPOCHREALTIME//[.,]/} - start))
    if [[ -z $best ]] || ((took < best)); then best=$took; fi
  done
  # shellcheck disable=SC2034 # for the caller
  printf -v seconds '%d.%03d' $((best / 1000000)) $((best / 1000 % 1000))
}

# ratio A B [DECIMALS]
ratio() { awk -v a="$1" -v b="$2" -v format="%.${3:-1}f" 'BEGIN { printf format, a / b }'; }

least() { printf '%s\n' "$@" | sort -g | head -n 1; }

# require_answer NUMBER WHO: stops unless $answer holds NUMBER as a word.
require_answer() {
  grep -qw -- "$1" <<<"$answer" && return
  printf '%s printed:\n%s\nand not %s\n' "$2" "$answer" "$1" >&2
  exit 1
}

# require_same EXPECTED WHO WHO_ELSE: stops unless $answer is what the other printed.
require_same() {
  [[ $answer == "$1" ]] && return
  printf '%s printed:\n%s\nand %s:\n%s\n' "$2" "$answer" "$3" "$1" >&2
  exit 1
}

processor_name() { sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1; }

# shellcheck disable=SC2034 # the scripts that source this read it
irregular='(2,4) (3,0) (3,5) (4,1) (6,5)'

# Five moves, of which one takes this many from the second heap.
five_moves() { echo "(2,1) (1,3) (5,2) (0,$1) (4,0)"; }

twenty_moves() {
  local i
  for ((i = 1; i <= 20; ++i)); do printf '(%d,%d) ' "$i" $((7 * i % 20 + 1)); done
}
