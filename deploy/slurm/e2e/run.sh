#!/usr/bin/env bash
# Tests the Slurm recipe on a Slurm of two nodes, which it starts itself. It needs root,
# and Debian's slurmctld, slurmd, slurm-client, munge, iproute2, procps and jq.
set -euo pipefail
cd "$(dirname "$0")"
time_limit=600

for program in go slurmctld slurmd sbatch munged ip pgrep jq unshare setpriv; do
	command -v "$program" >/dev/null || { echo "$0: $program is not installed" >&2; exit 2; }
done
((EUID == 0)) || { echo "$0: namespaces and slurmd need root" >&2; exit 2; }
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SINFO_@}" "${!MBT_@}"

work=$(mktemp -d)
finish() {
	local status=$?
	jobs -pr | xargs -r kill -KILL
	wait
	if ((status != 0)); then
		tail -n 25 "$work"/*.log "$work"/campaign/logs/*.log >&2 || true
		echo "FAIL (exit status $status)" >&2
	fi
	rm -rf "$work"
}
trap finish EXIT
trap 'exit 130' INT TERM

# This also fetches the modules, which cannot be done without a network.
go build -o "$work/bin/" ../../../cmd/mbtrun

# With a network of its own, the cluster can meet no other. With process IDs of its own,
# all of it ends with the first process, however that ends. That one is a shell, because
# it has to reap the daemons' orphans.
PATH=$work/bin:$PATH setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --kill-child \
	bash -c '"$@"; exit' init timeout --verbose --signal KILL "$time_limit" ./scenario.sh "$work" &
wait $!
echo PASS
