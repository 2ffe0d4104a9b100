#!/usr/bin/env bash
# Builds a campaign, and submits a job array of its shards and a job that merges them.
# It prints the IDs of the two. The same command again goes on with what is unfinished.
set -euo pipefail

usage() {
	cat >&2 <<END
usage: $0 DIR SHARDS [BUILD FLAGS] PACKAGES -- --seed N [RUN FLAGS]

DIR must be on a file system that all nodes share. For example:
  $0 night 16 ./... -- --seed 42 --duration 8h
END
	exit 2
}

[[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ ]] || usage
dir=$1 shards=$2 build=()
shift 2
while [[ $# -gt 0 && $1 != -- ]]; do
	build+=("$1")
	shift
done
[[ $# -gt 1 && ${#build[@]} -gt 0 ]] || usage
shift

recipe=$(dirname "$(realpath "$0")")
mkdir -p "$dir/logs"
dir=$(realpath "$dir")

if [[ -e $dir/built/build.json ]]; then
	echo "going on with the code in $dir/built; for other code, choose another DIR" >&2
else
	mbtrun build --out "$dir/built" "${build[@]}" >&2
fi

# --parsable prints "ID" or "ID;cluster".
array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$dir/logs/shard-%a.log" "$recipe/shard.sbatch" "$dir" "$shards" "$@")
array=${array%%;*}
# Not afterok: when a shard is lost, the merge still reports the others, and names it.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$dir/logs/merge.log" "$recipe/merge.sbatch" "$dir")
echo "$array ${merge%%;*}"
