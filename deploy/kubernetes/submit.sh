#!/usr/bin/env bash
# Runs the shards and then the merge, since one Job cannot depend on another. It exits
# with 0 if the campaign passed. If it is interrupted, the same command goes on waiting.
set -euo pipefail
[[ $# -eq 1 ]] || { echo "usage: $0 IMAGE" >&2; exit 2; }
image=$1
cd "$(dirname "$0")"

apply() { sed "s|CAMPAIGN_IMAGE|$image|" "$1" | kubectl apply -f -; }

# outcome waits for a Job, and prints Complete or Failed. kubectl wait takes only one of them.
outcome() {
	local conditions
	while conditions=$(kubectl get job "$1" -o 'jsonpath={.status.conditions[?(@.status=="True")].type}'); do
		grep -owE 'Complete|Failed' <<<"$conditions" && return
		sleep 10
	done
	return 2
}

apply volume.yaml
apply shards.yaml
outcome mbt-shards # Failed also if a shard has only found a failure
apply merge.yaml
verdict=$(outcome mbt-merge)
kubectl logs job/mbt-merge
[[ $verdict == Complete ]]
