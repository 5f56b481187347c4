#!/usr/bin/env bash
# Runs the Slurm recipe of docs/sweeps.md on a cluster of one node, which listens on loopback only, and
# compares the result with the same sweep in one piece. It needs root, and Debian's slurmctld, slurmd,
# slurm-client and munge. Usage: tools/tests/interop/check-slurm-array.sh [BINARY]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../../..")
fracas=$(realpath "${1:-$root/target/release/fracas}")
host=$(hostname -s)
if [[ $(getent ahostsv4 "$host") != 127.* ]]; then
  echo "the daemons would listen where \`$host\` resolves to, which is not loopback" >&2
  exit 2
fi

work=$(mktemp -d)
daemons=()
stop() {
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
  wait
  rm -rf "$work"
}
trap stop EXIT
cd "$work"
chmod 755 .
mkdir bin state spool
ln -s "$fracas" bin/fracas
export PATH=$work/bin:$PATH SLURM_CONF=$work/slurm.conf

cat >slurm.conf <<END
ClusterName=check
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=ALL Default=YES
END
mungekey --create --keyfile munge.key
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
  --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2>munge.log &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  "$daemon" -D 2>"$daemon.log" &
  daemons+=($!)
done
sleep 2
sinfo --version
ss -Hltn '( sport = 26817 or sport = 26818 )'

# The page's two blocks of shell, as they stand.
block() { awk -v nth="$1" '/^```/ { on = /^```sh/ && ++seen == nth; next } on' "$root/docs/sweeps.md"; }
block 1 >shard.sh
fracas new small --from armies >/dev/null
sed -E 's/^ticks = .*/ticks = 30\nscale = 0.005/' small.toml >fight.toml
block 2 | sh -e
for _ in $(seq 120); do
  [[ -n $(squeue --noheader) ]] || break
  sleep 1
done
[[ -f all.csv ]] || {
  squeue
  tail ./*.log ./*.out
  exit 1
}

fracas sweep fight.toml --seeds 1-100 --scale 1,2,4 --out whole --csv whole.csv >/dev/null
# The settings, the hash and the counts come before the timings.
columns=$(head -1 whole.csv | tr , '\n' | grep -n -x '"ticks_to_clear"' | cut -d: -f1)
diff <(cut -d, -f "1-$columns" whole.csv) <(cut -d, -f "1-$columns" all.csv)
cat merge.out
echo "$(($(wc -l <all.csv) - 1)) points have the same hashes and counts, under Slurm or not"
