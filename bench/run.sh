#!/usr/bin/env bash
# Measures nimbit beside PARI/GP and plain loops, and prints Markdown tables.
# Usage: run.sh BUILD_FOLDER [ratios|scale] [PATTERN]; PATTERN picks the rows whose command holds it.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
nimbit=$1/nimbit
plain=$1/plain_loops
plain_games=$1/plain_games
plain_census=$1/plain_census
part=${2:-all}
pattern=${3:-}
game='(2,1) (1,3) (5,2) (0,3) (4,0)'
read -ra moves <<<"${game//[()]/}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pari() { gp -q "$here/orbits.gp" <<<"print($1)"; }

# versus TARGET BASELINE... -- ARGUMENTS...: nimbit has to print every number that the baseline does.
versus() {
  local target=$1 baseline=() theirs expected number
  shift
  while [[ $1 != -- ]]; do
    baseline+=("$1")
    shift
  done
  shift
  [[ $* == *"$pattern"* ]] || return 0
  best_of 3 "${baseline[@]}"
  theirs=$seconds expected=$answer
  best_of 7 "$nimbit" "$@" --threads 1 --backend cpu --quiet
  for number in $expected; do require_answer "$number" "nimbit $*"; done
  local label=$* rival='plain C++'
  [[ ${baseline[0]} == pari ]] && rival=PARI/GP
  echo "| \`${label//$game/G}\` | $seconds | $rival | $theirs | $(ratio "$theirs" "$seconds") | $target |"
}

# scale ARGUMENTS...: the time on one thread and on two, and the memory on two.
scale() {
  [[ $* == *"$pattern"* ]] || return 0
  best_of 1 "$nimbit" "$@" --threads 1 --backend cpu --quiet
  local alone=$seconds label=$*
  best_of 1 /usr/bin/time -f %M -o "$scratch/peak" "$nimbit" "$@" --threads 2 --backend cpu --quiet
  label=${label//$game/G}
  echo "| \`${label//$scratch\//}\` | $alone | $seconds | $(($(<"$scratch/peak") / 1024)) |"
}

echo "$(processor_name), $("$nimbit" doctor | sed -n 's/^cpu: \([^,]*, [^,]*\).*/\1/p'); G is $game"
if [[ $part != scale ]]; then
  printf '\n| nimbit, one thread | Seconds | Baseline | Seconds | Ratio | Target |\n|---|--:|---|--:|--:|--:|\n'
  versus 30 pari 'count_full(10^8)' -- sweep 1e8 --full --summary
  versus 50 pari 'sum_of_periods(2, 5*10^6)' -- sweep 2..5e6 --summary
  versus 15 pari 'sum_of_periods(10^12, 10^12+999999)' -- sweep 10^12..10^12+999999 --summary
  versus 50 "$plain" sums 100000 -- sweep 1e5 --stat sum --summary
  versus 200 "$plain" outcomes 65536 "${moves[@]}" -- table "$game" --size 65536 --summary
  versus 80 "$plain" grundy 32768 "${moves[@]}" -- table "$game" --size 32768 --grundy --summary
  versus 4 "$plain_games" squares 67108864 -- table squares --size 2^26 --summary
  versus 3 "$plain_games" squares-grundy 2097152 -- table squares --size 2^21 --grundy --summary
  versus 6 "$plain_games" wythoff 8000 -- table wythoff --size 8000 --grundy --summary
  versus 8 "$plain_census" 26 -- census --largest 26 --summary
  versus 100 "$plain_games" star 512 4 3 -- star '(4,0) (0,3)' --size 512 --misere
fi
if [[ $part != ratios ]]; then
  printf '\n| nimbit | Seconds, one thread | Seconds, two | Peak MiB, two |\n|---|--:|--:|--:|\n'
  scale sweep 100 --summary
  scale sweep 2^63-25..2^63-25 --summary
  scale sweep 1e9 --full --summary
  scale sweep 1e8 --stat steps --summary
  scale bfile A137605 --terms 1e8 -o "$scratch/b137605.txt" --force
  rm -f "$scratch/b137605.txt"
  scale sweep 1e9 --summary
  scale table "$game" --size 1e6 --summary
  scale table "$game" --size 5e4x1e6 --format npy --packed -o /dev/null
  scale table squares --size 2^30 --summary
  scale table wythoff --size 20000 --grundy --summary
  scale star '(4,0) (0,3)' --size 4096 --misere
  scale census --largest 30 --summary
  scale census --moves 3 --largest 3..500 --summary
fi
