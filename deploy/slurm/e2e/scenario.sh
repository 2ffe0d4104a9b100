#!/usr/bin/env bash
# Submits four shards, interrupts three in different ways, and compares the merge with an
# unsharded run. run.sh calls it, inside the namespaces.
set -euo pipefail
[[ $# -eq 1 && $(ip -o link show up) == "" ]] || { echo "$0: use run.sh" >&2; exit 2; }
work=$1 campaign=$1/campaign
# shellcheck source-path=SCRIPTDIR
source ./cluster.sh

# expect WHAT GOT WANT
expect() {
	[[ $2 == "$3" ]] || { echo "$1: got $2, want $3" >&2; exit 1; }
	echo "${SECONDS}s: ok: $1"
}

# A merge reads the checkpoint of a running shard, whose own format is not public.
has_saved_tests() {
	mbtrun merge --out "$work/peek$1" "$campaign/shards/$1" &>/dev/null || true
	jq -e '.runs[0].tests > 0' "$work/peek$1/summary.json" &>/dev/null
}
all_have_saved_tests() { has_saved_tests 0 && has_saved_tests 1 && has_saved_tests 2 && has_saved_tests 3; }
was_requeued() { [[ $(job_field "${array}_$1" RestartCnt) -gt 0 ]]; }
queue_is_empty() {
	local queue
	queue=$(squeue --noheader) && [[ -z $queue ]]
}
# starts SHARD says of each start of mbtrun whether it had tests to go on from.
starts() {
	jq -Rr 'fromjson? | select(.message? == "running") | if .tests > 0 then "resumed" else "fresh" end' "$campaign/logs/shard-$1.log" | xargs
}
results() { jq -S '[.runs[] | {test, tests, steps, failures, warnings}]' "$1/summary.json"; }

flags=(--seed 42 --tests 200000 --step-timeout 0 --log-json)
status=0
mbtrun run --workers 1 --out "$work/unsharded" "${flags[@]}" ./testdata/stack &>"$work/unsharded.log" || status=$?
expect "exit status of the unsharded run" "$status" 1
expect "it has failures and warnings to compare" \
	"$(jq '.runs[0] | (.failures | length > 0) and (.warnings | length > 0)' "$work/unsharded/summary.json")" true

start_cluster "$work"

# While this file exists, no shard can finish within the time limit.
export SLOW_WHILE=$work/slow
touch "$SLOW_WHILE"
ids=$(../submit.sh "$campaign" 4 ./testdata/stack -- "${flags[@]}")
read -r array merge <<<"$ids"
await "every shard has a checkpoint" all_have_saved_tests
expect "nodes in use" "$(squeue --noheader --states=running --format=%N | sort -u | xargs)" "n1 n2"

kill -KILL "$(pgrep --oldest --full "mbtrun run .*/shards/1 ")" # as when memory runs out
scancel --batch --signal=USR1 "${array}_2"                      # as before the time limit
scontrol requeue "${array}_3"                                   # as on preemption
for shard in 1 2 3; do
	await "shard $shard is requeued" was_requeued "$shard"
done
rm "$SLOW_WHILE"
await "all jobs have ended" queue_is_empty

expect "starts of shard 0" "$(starts 0)" fresh
for shard in 1 2 3; do
	expect "starts of shard $shard" "$(starts "$shard")" "fresh resumed"
done
for shard in 0 1 2 3; do
	expect "state of shard $shard" "$(job_field "${array}_$shard" State)" COMPLETED
done
expect "wait status of the merge" "$(job_field "$merge" exit_code)" $((1 << 8))
expect "the merge is complete" "$(jq .complete "$campaign/merged/summary.json")" true
results "$work/unsharded" >"$work/want.json"
results "$campaign/merged" | diff -u "$work/want.json" -
jq -r '.[] | "merged and unsharded agree: tests \(.tests), steps \(.steps), failures \(.failures | length), warnings \(.warnings | length)"' "$work/want.json"
