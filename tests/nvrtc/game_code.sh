#!/usr/bin/env bash
# NVRTC compiles a range of games to sm_90 code, in which no register may spill. For the outcomes of
# five short moves, the main loop may take at most 8 instructions for a word of 32 cells.
# Usage: game_code.sh PROGRAM, which is built from game_code.cpp
set -euo pipefail
program=$1
here=$(dirname "${BASH_SOURCE[0]}")
if ! command -v cuobjdump >/dev/null || ! command -v nvdisasm >/dev/null; then
  echo "skipped: this needs cuobjdump and nvdisasm"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# The main loop is the longest that touches no memory.
cat >"$scratch/loop.awk" <<'AWK'
/STACK:|LOCAL:/ { checked = 1; spills = $0 !~ /STACK:0 / || $0 !~ /LOCAL:0 / }
END {
  for (n = 1; n <= stretches[name]; ++n) {
    size = looped[name, n] ? last_of[name, n] - first_of[name, n] + 1 : 0
    for (i = first_of[name, n]; i <= last_of[name, n]; ++i) if (code[name, i] ~ /^(LDG|STG)/) size = 0
    if (size > longest) longest = size
  }
  printf "%d registers, %.2f instructions a word%s\n", registers[name], longest / words, spills ? ", SPILLS" : ""
  exit !checked || spills || longest < words || longest > most * words
}
AWK

# check MOST_INSTRUCTIONS GAME [--grundy]
check() {
  local words
  words=$("$program" "$scratch/code" 90 "${@:2}")
  printf '%s: ' "${*:2}"
  cuobjdump -res-usage -sass "$scratch/code" | sed 's/fill_game/&(/' |
    awk -f "$here/machine_code.awk" -f "$scratch/loop.awk" -v words="$words" -v most="$1"
}

check 8 '(2,1) (1,3) (5,2) (0,3) (4,0)'
check 8 '(2,4) (3,0) (3,5) (4,1) (6,5)'
check 8 '(8,8) (1,0) (0,7) (3,3) (5,1)'
check 8 '(1,0) (0,1) (1,1) (2,1) (1,2)'
check 8 '(6,0) (6,1) (6,2) (5,6) (0,6)'
check 8 '(0,1) (1,0)'
check 12 '(1,0) (0,2) (1,1) (2,3) (3,1) (4,4) (5,0) (0,6) (2,2) (6,1) (3,4) (1,5)'
check 24 '(1,0) (31,0)'
check 70 '(2,1) (1,3) (5,2) (0,3) (4,0)' --grundy
check 90 '(2,4) (3,0) (3,5) (4,1) (6,5)' --grundy
check 30 '(1,2) (3,0)' --grundy
