#!/usr/bin/env bash
# Prints, from the sm_90 machine code, each of nimbit's kernels with its resources, its occupancy and
# its inner loops. Nothing is run. Usage: kernels.sh PROGRAM
set -euo pipefail
echo '| Kernel | Registers | Shared bytes | Threads | Occupancy | Instructions | In each inner loop |'
echo '|---|--:|--:|--:|--:|--:|---|'
{
  cuobjdump -arch sm_90 -res-usage "$1"
  cuobjdump -arch sm_90 -sass "$1"
} | c++filt | awk '
  function hex(text, value, i) {
    for (i = 1; i <= length(text); ++i) value = 16 * value + index("0123456789abcdef", substr(text, i, 1)) - 1
    return value
  }
  function least(a, b) { return a < b ? a : b }
  # An SM has 64 warps, 32 blocks, 228 KiB of shared memory of which each block takes 1 KiB more than it
  # declares, and in each of its four parts 16384 registers, which go to warps in units of 256.
  function occupancy(name, warps, blocks) {
    warps = threads[name] / 32
    blocks = least(least(32, 64 / warps), int(4 * int(16384 / (256 * int((registers[name] + 7) / 8))) / warps))
    return least(blocks, int(233472 / (shared[name] + 1024))) * warps / 64
  }
  /Function / {
    name = ""
    if ($0 ~ /cub::|thrust::/) next
    gsub(/nimbit::|cuda::|\(anonymous namespace\)::|void /, "")
    gsub(/unsigned long/, "u64")
    gsub(/unsigned int/, "u32")
    match($0, /[a-z_]+(<u[0-9]+>)?\(/)
    name = substr($0, RSTART, RLENGTH - 1)
    threads[name] = name ~ /^(sieve_|fill_tile)/ ? 256 : 128
    last_branch = -1
  }
  name == "" { next }
  $1 ~ /^REG:/ {
    registers[name] = substr($1, 5)
    shared[name] = substr($3, 8)
  }
  $1 ~ /^\/\*[0-9a-f]+\*\/$/ && $2 !~ /^NOP/ {
    ++instructions[name]
    here = hex(substr($1, 3, length($1) - 4))
    # A branch backwards closes a loop, which is an inner one if no other closed inside it.
    if ($0 ~ / BRA/ && match($0, /0x[0-9a-f]+ ?;/)) {
      target = substr($0, RSTART + 2, RLENGTH - 3)
      sub(/ /, "", target)
      target = hex(target)
      if (target < here) {
        if (target > last_branch) ++loops[name, (here - target) / 16 + 1]
        last_branch = here
      }
    }
  }
  END {
    for (name in registers) {
      sizes = ""
      for (size = 1; size <= instructions[name]; ++size) {
        if ((name, size) in loops) sizes = sizes (sizes == "" ? "" : ", ") size
      }
      printf "| `%s` | %d | %d | %d | %d%% | %d | %s |\n", name, registers[name], shared[name],
        threads[name], 100 * occupancy(name), instructions[name], sizes
    }
  }' | sort
