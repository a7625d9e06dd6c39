#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, and takes a question outside the catalogue through a dry run, shards
# of which one is requeued and one killed, a merge with a header, and check. Usage: slurm.sh NIMBIT
set -euo pipefail
NIMBIT=$(realpath "$1")
script=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../scripts/nimbit-slurm")
folder=$(mktemp -d)
daemons=()
export NIMBIT SLURM_CONF=$folder/slurm.conf PATH=$PATH:/usr/sbin
cd "$folder"

clean_up() {
  local code=$?
  if ((code != 0)); then tail -n 20 ./*.log ./*.shards/*.log >&2 || true; fi
  timeout 5 scancel --user="$(id -un)" 2>/dev/null || true
  for daemon in "${daemons[@]}"; do
    kill "$daemon" 2>/dev/null || true
    wait "$daemon" || true
  done
  rm -rf "$folder"
}
trap clean_up EXIT

start() {
  "$@" >"$1.log" 2>&1 &
  daemons=("$!" "${daemons[@]}")
}

await() {
  local end=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > end)); then
      echo "slurm.sh: gave up waiting for: $*" >&2
      exit 1
    fi
    sleep 0.05
  done
}

is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
is_empty() { [[ -z $(squeue --noheader) ]]; }

# Slurm binds to the address that it is given for its own name, so no other host can reach it.
port=$((20000 + RANDOM % 10000))
mkdir state spool
head -c 1024 /dev/urandom >key
chmod 600 key
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.sock,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=ALL Default=YES State=UP
END
start munged -F -f --key-file="$folder/key" --socket="$folder/munge.sock" \
  --pid-file="$folder/munged.pid" --seed-file="$folder/seed"
await test -S munge.sock
start slurmctld -D
start slurmd -D -N localhost
await is_idle

# The name has all that Slurm or nimbit could take for a pattern or an option.
file='-sevens {shard} 100%a.txt'
job=(orders 1.5e9 --primes --where 'root==7 && index>40' --stat N --offset 1)
submit() { "$script" 3 "$file" -- "${job[@]}" --header --threads 1 --checkpoint-every 0.05; }
read -r array _ < <(submit 2>planned)
grep -q 'core-hours for each of the 3 parts' planned
await test -e "$file.shards/2.shard.nimbit-checkpoint"
scontrol requeue "${array}_2"
await test -e "$file.shards/3.shard.nimbit-checkpoint"
scancel --batch --signal=KILL "${array}_3"
await is_empty
grep -q 'stopped and saved.*it was at N = ' -- "$file.shards/2.log"
grep -q 'resuming from the checkpoint' -- "$file.shards/2.log"

# The killed task has cancelled the merge, and the same line finishes the job.
[[ ! -e $file ]]
submit >/dev/null
await is_empty
grep -q 'an earlier run has finished' -- "$file.shards/1.log"
grep -q 'resuming from the checkpoint' -- "$file.shards/3.log"
grep -q "^# Made by nimbit .* $(grep -vc '^#' -- "$file") rows; .* CPU seconds" -- "$file"
"$NIMBIT" check "./$file" | grep -q '^ok: all .* agree with the job in its header$'
echo "slurm: passed"
