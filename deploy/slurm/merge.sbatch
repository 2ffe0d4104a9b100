#!/usr/bin/env bash
#SBATCH --job-name=mbt-merge
#SBATCH --requeue
#SBATCH --open-mode=append

# The merge, submitted by submit.sh. Its exit status is the campaign's verdict.
set -u
dir=$1
exec "$dir/built/mbtrun" merge --out "$dir/merged" "$dir"/shards/*
