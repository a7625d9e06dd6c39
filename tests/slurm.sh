#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, runs a sweep on it in shards, requeues one in mid-run, and
# compares the merged file with a single run's. Usage: slurm.sh NIMBIT
set -euo pipefail
NIMBIT=$(realpath "$1")
submit=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../scripts/nimbit-slurm")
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
file='-first {shard} 100%a.csv'
job=(sweep 3.6e8 --stat coaches --first)
read -r array _ < <("$submit" 3 "$file" -- "${job[@]}" --threads 1 --checkpoint-every 0.05)
await test -e "$file.shards/2.shard.nimbit-checkpoint"
scontrol requeue "${array}_2"
await is_empty

grep -q 'stopped and saved' -- "$file.shards/2.log"
grep -q 'resuming from the checkpoint' -- "$file.shards/2.log"
"$NIMBIT" "${job[@]}" -o single.csv --quiet
cmp -- single.csv "$file"
echo "slurm: passed"
