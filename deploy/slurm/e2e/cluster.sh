# shellcheck shell=bash
# A Slurm of two nodes that keeps all its files in one folder. For scenario.sh.

# await WHAT COMMAND... repeats a command until it succeeds. run.sh sets the time limit.
await() {
	local pid
	echo "${SECONDS}s: waiting until $1"
	shift
	until "$@"; do
		# A daemon that has died will not come back.
		for pid in "${daemons[@]}"; do kill -0 "$pid" || exit 1; done
		sleep 0.5
	done
}

nodes_are_idle() { [[ $(sinfo --noheader --Node --format=%t 2>/dev/null | xargs) == "idle idle" ]]; }

start_cluster() {
	local dir=$1 node
	hostname localhost
	ip link set lo up
	ip address add 127.0.0.2/8 dev lo # getaddrinfo wants an address other than 127.0.0.1

	(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
	# --force accepts a socket in a private folder.
	munged --foreground --force --socket="$dir/munge.socket" --key-file="$dir/munge.key" \
		--pid-file="$dir/munged.pid" --seed-file="$dir/munged.seed" &>"$dir/munged.log" &
	daemons=($!)
	await "munge listens" test -S "$dir/munge.socket"

	export SLURM_CONF=$dir/slurm.conf
	sed "s|@DIR@|$dir|g" slurm.conf.in >"$SLURM_CONF"
	mkdir "$dir"/{state,n1,n2}
	slurmctld -D &>"$dir/slurmctld.log" &
	daemons+=($!)
	for node in n1 n2; do
		slurmd -D -N "$node" &>"$dir/$node.log" &
		daemons+=($!)
	done
	await "both nodes are idle" nodes_are_idle
}

# job_field JOB FIELD prints a field of a job that may have ended. JOB is ID or ID_INDEX.
job_field() { squeue --noheader --states=all --array --Format="JobArrayID,$2" | awk -v job="$1" '$1 == job { print $2 }'; }
