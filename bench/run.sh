#!/usr/bin/env bash
# Measures nimbit beside PARI/GP and plain loops, and prints Markdown tables.
# Usage: run.sh BUILD_FOLDER [ratios|functions|plans|sweeps|blocks|checking|others|everyday|threads|growth|shapes|scale] [PATTERN]. scale is the last
# three, and PATTERN picks the rows whose command holds it. NIMBIT_EARLIER may name an earlier build of nimbit, which
# the part plans is compared with.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=bench/measure.sh
source "$here/measure.sh"
nimbit=$1/nimbit
avx2_only=$(realpath "$1/bench/libavx2_only.so")
plain=$1/plain_loops
plain_games=$1/plain_games
plain_census=$1/plain_census
part=${2:-all}
pattern=${3:-}
if [[ ! $part =~ ^(all|ratios|functions|plans|sweeps|blocks|checking|others|everyday|threads|growth|shapes|scale)$ ]]; then
  echo "bench: there is no part '$part'; choose ratios, functions, plans, sweeps, blocks, checking, others, everyday, threads, growth, shapes or scale" >&2
  exit 2
fi
game='(2,1) (1,3) (5,2) (0,3) (4,0)'
many=$(echo \({0..5},{1..5}\))
read -ra moves <<<"${game//[()]/}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pari() { gp -q -p 4000000 "$here/orbits.gp" <<<"print($1)"; }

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
  best_of 1 "${baseline[@]}"
  theirs=$seconds expected=$answer
  if ((${seconds%.*} < 60)); then best_of 2 "${baseline[@]}"; fi
  theirs=$(least "$theirs" "$seconds")
  best_of 7 "$nimbit" "$@" --threads 1 --backend cpu --quiet
  for number in $expected; do require_answer "$number" "nimbit $*"; done
  local label=$* rival='plain C++'
  [[ ${baseline[0]} == pari ]] && rival=PARI/GP
  echo "| \`${label//$game/G}\` | $seconds | $rival | $theirs | $(ratio "$theirs" "$seconds") | $target |"
}

# question TARGET BASELINE FIRST LENGTH SHARES ARGUMENTS...: `orders` on a range, with and without AVX-512. PARI/GP runs
# BASELINE, whose last arguments are a range, on one of that many shares, from the middle. There both have to agree.
question() {
  local target=$1 call=$2 first=$3 length=$4 shares=$5 piece expected estimate ours theirs
  shift 5
  [[ orders\ $* == *"$pattern"* ]] || return 0
  piece=("$first+$length/2" "$first+$length/2+$length/$shares")
  best_of 3 pari "${call}floor(${piece[0]}),floor(${piece[1]}))"
  expected=$answer estimate=$(ratio "$seconds" "$(ratio 1 "$shares" 8)")
  measure 1 1 orders "${piece[0]}..${piece[1]}" "$@" --summary
  for number in $expected; do require_answer "$number" "nimbit orders $*"; done
  in_turns measure_avx2 AVX2 orders "$first..$first+$length" "$@" --summary
  echo "| \`$label\` | $ours | $theirs | $estimate | $(ratio "$estimate" "$ours") | $(ratio "$estimate" "$theirs") | $target |"
}

# measure RUNS THREADS ARGUMENTS...: sets $seconds, $mebibytes and $label.
measure() {
  local runs=$1 threads=$2
  shift 2
  best_of "$runs" /usr/bin/time -f %M -o "$scratch/peak" "$nimbit" "$@" --threads "$threads" --backend cpu --quiet
  mebibytes=$(($(<"$scratch/peak") / 1024))
  label=${*//$game/G}
  label=${label//$irregular/H}
  label=${label//$many/M}
  label=${label//$scratch\//}
}

# in_turns RIVAL NAME ARGUMENTS...: runs the function RIVAL and nimbit in turns, and both have to
# print the same. Sets $theirs and $ours to their best times, and $label and $answer as measure does.
in_turns() {
  local rival=$1 name=$2 their_times=() our_times=() turn expected
  shift 2
  for turn in 1 2 3 4 5; do
    "$rival" "$@"
    their_times[turn]=$seconds expected=$answer
    measure 1 1 "$@"
    our_times[turn]=$seconds
    require_same "$expected" "nimbit $*" "$name"
  done
  theirs=$(least "${their_times[@]}") ours=$(least "${our_times[@]}")
}

measure_avx2() { LD_PRELOAD=$avx2_only measure 1 1 "$@"; }
measure_earlier() { nimbit=$NIMBIT_EARLIER measure 1 1 "$@"; }
measure_fill() { measure 1 1 "$@" --method fill; }

# against_sieve FIRST LAST ARGUMENTS...: with and without AVX-512, and beside primesieve's count of the
# primes from FIRST to LAST.
against_sieve() {
  local first=$1 last=$2 theirs ours
  shift 2
  [[ $* == *"$pattern"* ]] || return 0
  in_turns measure_avx2 "AVX2" "$@"
  best_of 3 primesieve "$first" "$last" --threads=1 --quiet
  echo "| \`$label\` | $ours | $theirs | $seconds |"
}

# against_earlier TARGET ARGUMENTS...: with and without AVX-512, and beside an earlier build if one is named.
against_earlier() {
  local target=$1 theirs ours with_avx2 earlier='| |'
  shift
  [[ $* == *"$pattern"* ]] || return 0
  [[ $1 == period ]] || set -- "$@" --summary
  in_turns measure_avx2 AVX2 "$@"
  with_avx2=$theirs
  if [[ ${NIMBIT_EARLIER:-} ]]; then
    in_turns measure_earlier "the earlier build" "$@"
    earlier="$theirs | $(ratio "$theirs" "$ours") | $(ratio "$theirs" "$with_avx2")"
  fi
  echo "| \`$label\` | $ours | $with_avx2 | $earlier | $target |"
}

# against_job TARGET OTHER... -- ARGUMENTS...: beside another job.
against_job() {
  local target=$1 other=() alone name
  shift
  while [[ $1 != -- ]]; do
    other+=("$1")
    shift
  done
  shift
  [[ $* == *"$pattern"* ]] || return 0
  measure 5 1 "${other[@]}"
  alone=$seconds name=$label
  measure 5 1 "$@"
  echo "| \`$label\` | $seconds | \`$name\` | $alone | $(ratio "$seconds" "$alone" 2) | $target |"
}

# foreseen ARGUMENTS...: a job beside its dry run, which has to be within a factor of 2.
foreseen() {
  [[ $* == *"$pattern"* ]] || return 0
  local time memory bytes
  measure 1 1 "$@" --dry-run
  read -r _ time _ memory _ bytes _ <<<"${answer//$'\n'/ }"
  measure 1 1 "$@" -o "$scratch/rows" --force
  echo "| \`$*\` | $seconds | $time | $mebibytes | $((memory >> 20)) | $(stat -c %s "$scratch/rows") | $bytes |"
}

# against_fill TARGET ARGUMENTS...: beside a fill, in turns.
against_fill() {
  local target=$1 theirs ours
  shift
  [[ $* == *"$pattern"* ]] || return 0
  in_turns measure_fill "a fill" "$@"
  echo "| \`$label\` | $ours | $theirs | $(ratio "$theirs" "$ours" 2) | $target |"
}

# beyond_fill SECONDS ARGUMENTS...: a job that no fill could do, and the time that it may take.
beyond_fill() {
  local target=$1
  shift
  [[ $* == *"$pattern"* ]] || return 0
  measure 5 1 "$@"
  echo "| \`$label\` | $seconds | | | ${target:+$target s} |"
}

# A family's rows beside a process for each game. A sample of the games stands for them all.
against_processes() {
  local family=(census 'a,b,a+b' --for 'a=1..300,b=a+1..300' --grundy) games=44850 every=100 together
  [[ ${family[*]} == *"$pattern"* ]] || return 0
  measure 3 1 "${family[@]}" -o "$scratch/rows" --force
  together=$seconds
  awk -v every="$every" 'NR % every == 0' "$scratch/rows" >"$scratch/sample"
  best_of 1 xargs -a <(sed 's/ .*//; s/,/ /g' "$scratch/sample") -d '\n' -n 1 "$nimbit" period --grundy --quiet
  seconds=$(ratio "$seconds" "$(ratio "$(wc -l <"$scratch/sample")" "$games" 8)")
  echo "| \`${family[*]}\` | $together | a process a game | $seconds | $(ratio "$seconds" "$together") | 100 |"
}

# threads ARGUMENTS...: on one thread and on two, in turns, since a shared machine's pace drifts.
threads() {
  [[ $* == *"$pattern"* ]] || return 0
  local one=() two=() turn
  for turn in 1 2; do
    measure 1 1 "$@"
    one[turn]=$seconds
    measure 1 2 "$@"
    two[turn]=$seconds
  done
  local alone together
  alone=$(least "${one[@]}") together=$(least "${two[@]}")
  echo "| \`$label\` | $alone | $together | $(ratio "$alone" "$together" 2) | $mebibytes |"
}

# growth SMALL LARGE ARGUMENTS...: with each in the place of N.
growth() {
  local small=$1 large=$2
  shift 2
  [[ $* == *"$pattern"* ]] || return 0
  measure 1 2 "${@//N/$small}"
  local before=$seconds memory=$mebibytes
  measure 1 2 "${@//N/$large}"
  echo "| \`${label/"$large"/N}\` | $small, $large | $before, $seconds | $(ratio "$seconds" "$before") | $memory, $mebibytes |"
}

# shape ITEMS ARGUMENTS...: the time for each cell, or each m.
shape() {
  local items=$1
  shift
  [[ $* == *"$pattern"* ]] || return 0
  measure 3 1 "$@" --summary
  echo "| \`${label% --summary}\` | $seconds | $(ratio "${seconds}e9" "$items" 3) |"
}

# alone TARGET ARGUMENTS...: a job with nothing to compare it with.
alone() {
  local target=$1
  shift
  [[ $* == *"$pattern"* ]] || return 0
  measure 3 1 "$@"
  echo "| \`$label\` | $seconds | $mebibytes | $target |"
}

wanted() { [[ $part == all || $part == "$1" || ($part == scale && $1 =~ threads|growth|shapes) ]]; }

echo "$(processor_name), $("$nimbit" doctor | sed -n 's/^cpu: \([^,]*, [^,]*\).*/\1/p'); G is $game; H is $irregular; M is (a,b) for a in 0..5 and b in 1..5"
if wanted ratios; then
  printf '\n| nimbit, one thread | Seconds | Baseline | Seconds | Ratio | Target |\n|---|--:|---|--:|--:|--:|\n'
  versus 100 pari 'count_full(10^8)' -- sweep 1e8 --full --summary
  versus 250 pari 'sum_of_periods(2, 5*10^7)' -- sweep 2..5e7 --summary
  versus 15 pari 'sum_of_periods(10^12, 10^12+999999)' -- sweep 10^12..10^12+999999 --summary
  versus 1 pari 'least_primes_by_index(1000)' -- bfile A101208 --terms 1000
  versus 50 "$plain" sums 100000 -- sweep 1e5 --stat sum --summary
  versus 200 "$plain" outcomes 65536 "${moves[@]}" -- table "$game" --size 65536 --method fill --summary
  versus 80 "$plain" grundy 32768 "${moves[@]}" -- table "$game" --size 32768 --method fill --grundy --summary
  versus 4 "$plain_games" squares 67108864 -- table squares --size 2^26 --summary
  versus 1 "$plain_games" cone 4000 -- table '(k,0) (0,k) (k,l : k<=l<2k+2)' --size 4000 --summary
  versus 1 "$plain_games" moore 64 -- table 'nim:3 (k,l,0) (k,0,l) (0,k,l)' --size 64 --grundy --summary
  versus 4 "$plain_games" squares-grundy 2097152 -- table squares --size 2^21 --grundy --summary
  versus 8 "$plain_games" wythoff 8000 -- table wythoff --size 8000 --grundy --summary
  versus 0.2 "$plain_games" imark 100000000 -- table 'n -> n-1, n/2, n/3' --size 1e8 --grundy --summary
  versus 8 "$plain_census" 26 -- census --largest 26 --summary
  versus 100 "$plain_games" star 512 4 3 -- star '(4,0) (0,3)' --size 512 --misere
  against_processes
fi
if wanted functions; then
  printf '\n| nimbit, one thread | Seconds | With AVX2 | PARI/GP, scaled up | Ratio | With AVX2 | Target |\n|---|--:|--:|--:|--:|--:|--:|\n'
  for base in 2 5 47; do
    search=(--primes --where "powmod($base,N-1,N^2)==1" --stat N)
    question 18 "count_wieferich($base," 2 1e9 20 "${search[@]}"
    question 45 "count_wieferich($base," 1e13 1e9 40 "${search[@]}"
    question 25 "count_wieferich($base," 1e18 1e9 100 "${search[@]}"
  done
  search=(--where 'powmod(2,N-1,N)==1' --stat N)
  question 35 'count_probable_primes(' 2 1e9 200 "${search[@]}"
  question 35 'count_probable_primes(' 1e15 2e8 50 "${search[@]}"
  question 24 'sum_of_roots(' 2 1e9 50 --primes --stat root
  question 80 'sum_of_roots(' 1e13 1e9 200 --primes --stat root
  search=(--primes --where 'index(2)==1&&index(3)==1' --stat N)
  question 40 'count_both_roots(' 2 1e9 20 "${search[@]}"
  question 80 'count_both_roots(' 1e13 1e9 50 "${search[@]}"
fi
if wanted plans; then
  printf '\n| nimbit, one thread | Seconds | With AVX2 | Earlier build | Ratio | With AVX2 | Target |\n|---|--:|--:|--:|--:|--:|--:|\n'
  against_earlier 50 orders 3e9 --primes --where N%1000==1
  against_earlier 100 orders 3e9 --primes --where index==1000
  against_earlier 4 orders 1e15..1e15+1e8 --primes
  against_earlier 3 orders 1e18..1e18+1e8 --primes
  against_earlier 8 orders 1e7 --stat cosets
  against_earlier 5 table '(1,0) (0,1) (-1,1)' --size 3000
  for more in '' ' (1,2) (2,1)' ' (k,2k) (2k,k)'; do against_earlier 100 table "wythoff$more" --size 3e5; done
  against_earlier 100 table wythoff --size 1e4 --grundy --value 3
  against_earlier 25 period 200,800,2401,3201
  against_earlier 8 table grundy --size 1.5e6 --grundy
  against_earlier 6 table octal:0.6 --size 1.5e6 --grundy
  printf '\n| nimbit, one thread | Seconds | Baseline | Seconds | Ratio | Target |\n|---|--:|---|--:|--:|--:|\n'
  versus 1 pari 'count_with_period(30)' -- sweep 2..2^63 --where period==30 --summary
fi
if wanted sweeps; then
  printf '\n| nimbit, one thread | Seconds | With AVX2 | primesieve |\n|---|--:|--:|--:|\n'
  against_sieve 1 2e9 sweep 1e9 --full --summary
  against_sieve 2e13 2e13+4e8 sweep 1e13..1e13+2e8 --full --summary
  against_sieve 1 2e9 bfile A137606 --upto 1e9 -o /dev/null
  against_sieve 1 1e8 sweep 2..5e7 --summary
  against_sieve 1 1e8 bfile A137605 --terms 5e7 -o /dev/null
  printf '\n| nimbit, one thread | Seconds | Against | Seconds | Share | At most |\n|---|--:|---|--:|--:|--:|\n'
  against_job 1.2 sweep 5e8 --full --summary -- orders 1e9 --primes --base 10 --where index==1 --summary
  rows=(sweep 2..5e7 --stat coaches -o /dev/null)
  against_job 1 "${rows[@]}" -- sweep 2..5e7 --stat coaches --where 'm%3==1&&coaches>2' -o /dev/null
  against_job 1 "${rows[@]}" -- sweep 2..5e7 --stat coaches --histogram
  against_job 1 "${rows[@]}" -- sweep 2..5e7 --where coaches==1 --count-at 10^n
  against_job 1 table 2,5,7 --size 3e8 --format positions -o /dev/null -- table 2,5,7 --size 3e8 --where outcome==1 -o /dev/null
  against_job 1 table wythoff --size 1e4 --grundy --value 3 --format positions -- table wythoff --size 1e4 --where grundy==3
  against_job 1.5 table wythoff --size 1e5x100 --grundy --summary -- table wythoff --size 100x1e5 --grundy --summary
  against_job 1.5 table '(k,0) (0,k) (k,k) (k,k+1) (k,k+2) (k+1,k) (k+2,k)' --size 3e6 --summary -- \
    table '(k,0) (0,k) (k,l : abs(k-l)<3)' --size 3e6 --summary
fi
if wanted blocks; then
  printf '\n| nimbit, one thread | Seconds | Seconds with a fill | Ratio | Target |\n|---|--:|--:|--:|--:|\n'
  against_fill 100 table "$game" --size 1e6 --summary
  against_fill 30 table "$game" --size 1e9x4 --summary
  against_fill 30 table 2,5,7 --size 1e10 --summary
  against_fill 0.87 table "$irregular" --size 3e5 --summary
  beyond_fill 0.1 table "$game" --size 1e18 --summary
  beyond_fill 0.1 solve "$game" 1e18,6e17
  beyond_fill 2 table "$game" --size 1e18 --format png -o /dev/null
  beyond_fill '' table "$game" --size 10^1000 --summary
  if [[ strategy == *"$pattern"* ]]; then
    printf '\nstrategy --summary (target: 98%%, median 0.1 s): '
    "$here/strategies.sh" "$nimbit" 500
  fi
fi
if wanted others; then
  printf '\n| nimbit, one thread | Seconds | Peak MiB | Target |\n|---|--:|--:|--:|\n'
  alone '0.1 s' orders 1e4 --primes --for b=2..201 --where 'index(b)==1' --limit 1
  alone '0.1 s' quotient kayles
  alone '0.5 s' quotient dawson-kayles --max-heap 33
  alone '' quotient octal:0.644
  alone '0.2 s' star 2,5,7 --misere
  alone '10 s' census --largest 1..10 --misere --stat star_steps --histogram
  alone 'a tenth of version 0.1' star '(4,0) (0,3)' --size 3162 --misere
  alone '1229 MiB' table fibonacci --size 1.4e9 --grundy --first
  alone '' table factorials --size 1e9 --grundy --summary
  if [[ python == *"$pattern"* ]]; then
    printf '\n| Python, one thread | Seconds | The command | Share | At most |\n|---|--:|--:|--:|--:|\n'
    PYTHONPATH=${nimbit%/*}/python python -B "$here/python.py" "$nimbit" "$game"
  fi
fi
if wanted everyday; then
  printf '\n| nimbit, one thread | Plain loop | Shell | C++ | Python |\n|---|--:|--:|--:|--:|\n'
  PYTHONPATH=$1/python python -B "$here/everyday.py" "$1" "$pattern"
fi
if wanted checking; then
  printf '\n| nimbit, one thread | Seconds | Against | Seconds | Share | At most |\n|---|--:|---|--:|--:|--:|\n'
  against_job 2.5 orders 5e7 --summary -- orders 5e7 --summary --verify cross
  against_job 2.5 orders 5e7 -o /dev/null -- orders 5e7 -o /dev/null --verify cross
  against_job 2.5 table "$irregular" --size 1e5 --summary -- table "$irregular" --size 1e5 --summary --verify cross
  against_job 1.5 bfile A137605 --terms 1e7 -o "$scratch/b137605.txt" --force -- check "$scratch/b137605.txt"
  against_job 2 table "$irregular" --size 2e4 -o "$scratch/t.npy" --force -- check "$scratch/t.npy" --game "$irregular"
  printf '\n| nimbit, one thread | Seconds | Dry run | MiB | Dry run | Bytes | Dry run |\n|---|--:|--:|--:|--:|--:|--:|\n'
  foreseen sweep 3e8
  foreseen orders 3e10 --primes --where index==7 --stat N
  foreseen table squares --size 1e9 --format positions
fi
if wanted threads; then
  printf '\n| nimbit | Seconds, one thread | Seconds, two | Gain | Peak MiB, two |\n|---|--:|--:|--:|--:|\n'
  threads sweep 1e9 --full --summary
  threads sweep 1e8 --stat steps --summary
  threads bfile A137605 --terms 1e8 -o "$scratch/b137605.txt" --force
  rm -f "$scratch/b137605.txt"
  threads sweep 2^36+5..2^36+5 --stat sum --summary
  threads table "$game" --size 4e5 --method fill --summary
  threads table "$game" --size 2e4x1e6 --method fill --format npy --packed -o /dev/null
  threads table "$game" --size 1e5 --method fill --format png -o /dev/null
  threads table squares --size 2^28 --summary
  threads table squares --size 2^22 --grundy --summary
  threads table wythoff --size 8000 --grundy --summary
  threads table octal:0.6 --size 1e7 --grundy --summary
  threads census --largest 28 --summary
  threads census --heaps 2 --moves 5 --largest 1..4 --size 100 --summary
fi
if wanted growth; then
  printf '\n| nimbit, two threads | N | Seconds | Factor | Peak MiB |\n|---|---|--:|--:|--:|\n'
  growth 1e9 1e10 sweep N --full --summary
  growth 1e8 1e9 sweep N --summary
  growth 316228 1e6 table "$game" --size N --method fill --summary
  growth 1e4 1e5 table "$game" --size Nx1e6 --method fill --format npy --packed -o /dev/null
  growth 1e8 1e9 table squares --size N --summary
  growth 1e7 1e8 table wythoff --size N --summary
  growth 6325 20000 table wythoff --size N --grundy --summary
  growth 3162 10000 star '(4,0) (0,3)' --size N --misere
  growth 27 30 census --largest N --summary
fi
if wanted shapes; then
  printf '\n| nimbit, one thread, with --summary | Seconds | Nanoseconds each |\n|---|--:|--:|\n'
  shape 1e10 table "$game" --size 1e5 --method fill
  shape 1e10 table "$game" --size 1e5 --method fill --misere
  shape 1e10 table '(2,1) (1,3) (5,2) (1,1) (4,3)' --size 1e5 --method fill
  shape 1e10 table '(100,1) (1,130) (70,200) (0,3) (4,0)' --size 1e5 --method fill
  shape 1e10 table "$many" --size 1e5 --method fill
  shape 8e9 table '(1,0,2) (0,2,1) (3,1,0) (1,1,1) (0,0,4)' --size 2000 --method fill
  shape 1e9 table "$game" --size 1e6x1000 --method fill
  shape 1e9 table "$game" --size 100x1e7 --method fill
  shape 4e8 table "$game" --size 1e8x4 --method fill
  shape 1e9 table 2,5,7 --size 1e9 --method fill
  shape 1e6 sweep 2^31-500000..2^31+499999
  shape 1e6 sweep 2^40..2^40+999999
  shape 1e5 sweep 2^50..2^50+99999
  shape 1e5 sweep 2^62..2^62+99999
  printf '\n| nimbit | Seconds from start to end |\n|---|--:|\n'
  for range in 100 2^63-25..2^63-25; do
    [[ $range == *"$pattern"* ]] || continue
    best_of 20 "$nimbit" sweep "$range" --summary --quiet
    echo "| \`sweep $range --summary\` | $seconds |"
  done
fi
