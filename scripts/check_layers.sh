#!/usr/bin/env bash
# Checks that includes point one way: a folder includes only itself and the folders on the lines
# above it. It also checks that the library's messages spell no flag of the command line.
set -euo pipefail

layers='
kernels/base
kernels/device kernels/numbers
kernels/table kernels/rows
kernels/orbit kernels/move_sieve kernels/census kernels/heaps
kernels
host/include host/reference
host/base
host/io host/run
host/figure
host/cells host/rows
host/store
host/orbit host/identities
host/games/rules host/games/certificate
host/games/periodicity
host/games/subtraction host/games/general
host/games/heaps host/games/lattice
host/games/sectors host/games/misere
host/games/any host/games/strategy
host/games/solve host/games/census
host/jobs/options
host/jobs
host/oeis
host/check
cli python'

git grep --untracked -n '^#include "' -- kernels host cli python | awk -F'[:"]' -v layers="$layers" '
  # The innermost folder around the file that is named as a layer.
  function folder(path) {
    while (!(path in rank) && sub("/[^/]*$", "", path)) continue
    return path
  }
  BEGIN {
    for (line = split(layers, lines, "\n"); line > 0; line--)
      for (i = split(lines[line], names, " "); i > 0; i--) rank[names[i]] = line
  }
  $4 ~ "^(kernels|host|cli|python)/" && (from = folder($1)) != (to = folder($4)) {
    # The reference and the public headers include nothing else of ours. The command line knows
    # the library only by those headers and by the tables of options, and so does Python.
    allowed = from in rank && to in rank && rank[to] < rank[from] && from !~ "reference|include"
    if (from == "cli") allowed = to ~ "^host/(include|base|jobs/options)$"
    if (from == "python") allowed = to ~ "^host/(include|jobs/options)$"
    if (!allowed) {
      print $1 ":" $2 ": " from " may not include " to
      failed = 1
    }
  }
  END { exit failed }'

# --array belongs to Slurm. The tables of options define the flags.
if git grep --untracked -nE '"[^"]*--[a-z]' -- 'host/*.?pp' 'kernels/*.?pp' ':!host/jobs/options' | grep -v -e --array; then
  echo "the library writes an option in backquotes, and the command line spells it as a flag"
  exit 1
fi
