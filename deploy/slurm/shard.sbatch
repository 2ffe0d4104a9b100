#!/usr/bin/env bash
#SBATCH --job-name=mbt-shard
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60

# One shard, submitted by submit.sh. The arguments are DIR, SHARDS and the flags of mbtrun run.
# The task ID is the index of the shard, so that any part of the array can be run again.
# Slurm requeues it after preemption or the loss of a node. It requeues itself when
# mbtrun is killed, and shortly before the time limit.
set -u
dir=$1 shards=$2
shift 2
max_restarts=20

# Slurm would not requeue a job that reaches its limit, so USR1 warns of that.
trap 'kill -TERM "$mbtrun"' USR1
# In the background, since a trap waits for a command in the foreground.
"$dir/built/mbtrun" run --built "$dir/built" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
	--workers "$SLURM_CPUS_PER_TASK" --out "$dir/shards/$SLURM_ARRAY_TASK_ID" "$@" &
mbtrun=$!
wait "$mbtrun"
status=$?
if ((status == 128 + $(kill -l USR1))); then # the trap cut the wait short
	wait "$mbtrun"
	status=$?
fi

if ((status <= 1)); then
	exit 0 # finding a failure is work done; the merge gives the verdict
elif ((status > 128 && ${SLURM_RESTART_COUNT:-0} < max_restarts)); then
	# Incomplete leaves a job alone that scancel has ended.
	scontrol requeue Incomplete "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
