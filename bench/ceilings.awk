# Prints what follows, on an H100, from the kernels that machine_code.awk has read and the counts
# that kernels.sh has measured.

BEGIN {
  clocks = 132 * 1.98e9  # of all multiprocessors, in a second
  bytes_a_second = 3e12
  launch_seconds = 3e-6

  # Threads that a multiprocessor is taken to serve in a clock.
  rate["issue"] = 128
  rate["integer"] = rate["multiply"] = rate["double"] = 64
  rate["load and store"] = 32
  rate["bit count"] = 16
}

$1 == "JOB" {
  factor = $2
  launch_factor = $3
  is_whole[jobs + 1] = factor == 1
  title[++jobs] = substr($0, length($1 $2 $3) + 4)
}

$1 == "WAITS" { waits[jobs] += $2 * $3 * launch_factor }

$1 == "COUNTS" {
  launches[jobs, name] += $2 * $3 * launch_factor
  thin[jobs, name] += $2 * $4 * launch_factor
  passes[jobs, name] += $2 * $5 * factor
  lane_passes[jobs, name] += $2 * $6 * factor
  traffic[jobs, name] += $2 * $7 * factor
}

function least(a, b) { return a < b ? a : b }

function pipe_of(operation) {
  if (operation ~ /^(U|BRA|BS|BAR|NOP|LDC|S2)/) return "none"
  if (operation ~ /^IMAD/) return "multiply"
  if (operation ~ /^D/) return "double"
  if (operation ~ /^(LD|ST|ATOM|RED|SHFL)/) return "load and store"
  return operation ~ /^(POPC|FLO|BREV|MUFU)/ ? "bit count" : "integer"
}

# A multiprocessor has 64 warps, 32 blocks, 228 KiB of shared memory, and in each of its four parts
# 16384 registers, which go to warps in units of 256.
function occupancy(name, threads, bytes, warps, blocks) {
  warps = threads / 32
  blocks = least(least(32, 64 / warps), int(4 * int(64 / int((registers[name] + 7) / 8)) / warps))
  return least(blocks, int(233472 / (bytes < 1024 ? 1024 : bytes))) * warps / 64
}

function print_resources(name, threads, bytes, n, size, sizes, seen) {
  threads = name ~ /^sieve_/ ? 256 : name ~ /^fill_tile/ ? 64 : name ~ /^fill_game/ ? 32 : 128
  # The launch gives a tile its shared memory: here, for 8 levels of 1 plane or 5.
  bytes = name ~ /^fill_tile/ ? 1024 + 4 * threads * (32 * (name ~ /true/ ? 5 : 1) + 1) : shared[name]
  for (n = 1; n <= stretches[name]; ++n) {
    size = last_of[name, n] - first_of[name, n] + 1
    if (looped[name, n] && !seen[size]++) sizes = sizes (sizes == "" ? "" : ", ") size
  }
  printf "| `%s` | %d | %d | %d | %d%% | %s |\n", name, registers[name], bytes, threads,
    100 * occupancy(name, threads, bytes), sizes | "sort"
}

# Sets pass_clocks, pass_size and pass_pipe from the stretch that does a pass soonest.
function find_pass(name, pattern, each, in_loop, n, i, found, used, pipe, worst, bound) {
  for (n = 1; n <= stretches[name]; ++n) {
    if (looped[name, n] != in_loop) continue
    split("", used)
    found = worst = 0
    for (i = first_of[name, n]; i <= last_of[name, n]; ++i) {
      found += code[name, i] ~ pattern
      ++used["issue"]
      ++used[pipe_of(code[name, i])]
    }
    if (pattern == "longest") {
      if (used["issue"] <= pass_size) continue
      found = each = 1
      pass_clocks = 0
    }
    if (found < each) continue
    for (pipe in rate) {
      if (used[pipe] / rate[pipe] > worst) worst = used[bound = pipe] / rate[pipe]
    }
    if (pass_clocks > 0 && worst * each / found >= pass_clocks) continue
    pass_clocks = worst * each / found
    pass_size = used["issue"] * each / found
    pass_pipe = bound
  }
}

function fail(what) {
  print loops ": " what > "/dev/stderr"
  exit 1
}

# Prints the kernel's row if it has any work in the job, and returns its least seconds.
function print_work(job, name, seconds, bound, turns) {
  pass_clocks = pass_size = 0
  turns = name in marker ? lane_passes[job, name] : 0
  if (turns > 0) {
    find_pass(name, marker[name], marks[name], 1)
    if (pass_clocks == 0) find_pass(name, marker[name], marks[name], 0)
    if (pass_clocks == 0) fail(name " has no stretch with " marker[name])
  }
  seconds = turns * pass_clocks / clocks
  bound = pass_pipe
  if (traffic[job, name] / bytes_a_second > seconds) { seconds = traffic[job, name] / bytes_a_second; bound = "memory" }
  if (launches[job, name] * launch_seconds > seconds) { seconds = launches[job, name] * launch_seconds; bound = "launches" }
  if (seconds < 0.0005) return 0
  printf "| | `%s` | %.2g | %s | %s | %.3f | %s |\n", name, traffic[job, name],
    launches[job, name] <= 0 ? "-" : launches[job, name] (is_whole[job] ? ", " thin[job, name] " thin" : ""),
    turns <= 0 ? "- | -" : sprintf("%.2g, %.0f%% | %.0f", turns, 100 * passes[job, name] / turns, pass_size),
    seconds, bound | "sort"
  return seconds
}

END {
  print "| Kernel | Registers | Shared bytes | Threads | Occupancy | Instructions in each inner loop |"
  print "|---|--:|--:|--:|--:|---|"
  fflush()
  for (name in registers) print_resources(name)
  close("sort")
  while ((getline line < loops) > 0) {
    if (line ~ /^#/ || split(line, field, / *\| */) == 0) continue
    if (!(field[1] in registers)) fail("no kernel is called " field[1])
    marker[field[1]] = field[2]
    marks[field[1]] = field[3]
  }
  print "\n| Job | Kernel | Bytes | Launches | Passes, of busy lanes | Instructions in a pass | Least seconds | Bound by |"
  print "|---|---|--:|--:|--:|--:|--:|---|"
  for (job = 1; job <= jobs; ++job) {
    print "| `" title[job] "` | | | | | | | |"
    fflush()
    total = 0
    for (name in registers) total += print_work(job, name)
    close("sort")
    printf "| | all | | %s | | | **%.3f** | |\n", (waits[job] > 0 ? waits[job] " waits" : ""), total
  }
}
