#!/usr/bin/env bash
# Measures how many seeded random games of two heaps `nimbit strategy` proves, and how long the whole
# process takes on one thread. A game has 3 to 5 different moves with entries from 0 to 6.
# Games that are not proved go to standard error, with the reason. The times are over all games.
# Usage: strategies.sh NIMBIT [GAMES [SEED [OPTION...]]]     (default: 1000 1 --summary)
set -euo pipefail
if (($# == 0)) || [[ ! ${2-1} =~ ^[1-9][0-9]{0,8}$ || ! ${3-1} =~ ^[1-9][0-9]{0,8}$ ]]; then
  echo "usage: strategies.sh NIMBIT [GAMES [SEED [OPTION...]]], with positive GAMES and SEED" >&2
  exit 2
fi
nimbit=$1 games=${2-1000} state=${3-1}
options=("${@:4}")
if ((${#options[@]} == 0)); then options=(--summary); fi

# draw N: sets $drawn to a number below N. This is the generator of Park and Miller, since the
# sequence of $RANDOM depends on the version of bash.
draw() {
  state=$((state * 48271 % 2147483647))
  drawn=$((state % $1))
}

draw_game() {
  local moves move
  draw 3
  game=
  for ((moves = 3 + drawn; moves > 0; )); do
    draw 48
    move="($(((drawn + 1) / 7)),$(((drawn + 1) % 7)))"
    if [[ $game == *"$move"* ]]; then continue; fi
    game+=${game:+ }$move
    moves=$((moves - 1))
  done
}

proved=0 microseconds=()
for ((i = 0; i < games; i++)); do
  draw_game
  code=0 start=${EPOCHREALTIME//[.,]/}
  answer=$("$nimbit" strategy "$game" --threads 1 --backend cpu --quiet "${options[@]}") || code=$?
  microseconds+=($((${EPOCHREALTIME//[.,]/} - start)))
  if ((code == 0)) && [[ $answer == proved* ]]; then
    proved=$((proved + 1))
  elif ((code == 4)); then
    echo "$game: $answer" >&2
  else
    echo "$game: the exit code is $code, and the output begins: ${answer:0:200}" >&2
    exit 1
  fi
done

printf '%s\n' "${microseconds[@]}" | sort -n | LC_ALL=C awk -v proved="$proved" '
  { seconds[NR] = $1 / 1e6 }
  END {
    printf "proved %d of %d (%.1f%%), median %.3f s, 99th percentile %.3f s, worst %.3f s\n", proved,
      NR, 100 * proved / NR, (seconds[int((NR + 1) / 2)] + seconds[int(NR / 2) + 1]) / 2,
      seconds[int((99 * NR + 99) / 100)], seconds[NR]
  }'
