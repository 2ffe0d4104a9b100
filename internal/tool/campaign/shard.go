package campaign

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// maxShards is above any cluster's size, and bounds the list of missing shards.
const maxShards = 1_000_000

// A Shard is a share of a campaign: the batches whose number is Index modulo Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// A scheduler says in which variables a job finds its place.
type scheduler struct {
	index, count string
	first        int // the index of the first job
	// findFirst replaces first where the user chooses how jobs are numbered.
	findFirst func(shards int, shardsGiven bool) (int, error)
}

var schedulers = map[string]scheduler{
	"kubernetes": {index: "JOB_COMPLETION_INDEX"},
	"slurm":      {index: "SLURM_ARRAY_TASK_ID", count: "SLURM_ARRAY_TASK_COUNT", findFirst: firstSlurmTask},
	"gitlab":     {index: "CI_NODE_INDEX", count: "CI_NODE_TOTAL", first: 1},
	"circleci":   {index: "CIRCLE_NODE_INDEX", count: "CIRCLE_NODE_TOTAL"},
	"buildkite":  {index: "BUILDKITE_PARALLEL_JOB", count: "BUILDKITE_PARALLEL_JOB_COUNT"},
}

// ParseShard reads "I/N", or a scheduler's name in place of I, with or without "/N".
func ParseShard(text string) (Shard, error) {
	index, count, hasCount := strings.Cut(text, "/")
	var s Shard
	var indexErr, countErr error
	s.Index, indexErr = strconv.Atoi(index)
	s.Count, countErr = strconv.Atoi(count)
	if from, ok := schedulers[index]; ok && (!hasCount || countErr == nil) {
		var err error
		s, err = from.shard(s.Count, hasCount)
		if err != nil {
			return s, err
		}
	} else if indexErr != nil || countErr != nil {
		return s, fmt.Errorf("write I/N, or one of: %s", strings.Join(slices.Sorted(maps.Keys(schedulers)), ", "))
	}
	if s.Index < 0 || s.Index >= s.Count || s.Count > maxShards {
		return s, fmt.Errorf("there is no shard %v; I counts from 0 to N-1, without gaps, and N is at most %d", s, maxShards)
	}
	return s, nil
}

func (from scheduler) shard(count int, hasCount bool) (Shard, error) {
	index, err := numberIn(from.index)
	if err != nil {
		return Shard{}, err
	}
	if !hasCount {
		if from.count == "" {
			return Shard{}, errors.New("this scheduler does not tell the number of jobs; add it, as in kubernetes/8")
		}
		count, err = numberIn(from.count)
		if err != nil {
			return Shard{}, err
		}
	}
	first := from.first
	if from.findFirst != nil {
		first, err = from.findFirst(count, hasCount)
	}
	return Shard{index - first, count}, err
}

// firstSlurmTask returns the ID of the task that runs shard 0. Slurm describes only the
// array that was submitted, which may repeat some tasks of an earlier one. Its lowest
// ID is therefore trusted only if that is 0, or if the array has a task for each shard.
func firstSlurmTask(shards int, shardsGiven bool) (int, error) {
	lowest, err := numberIn("SLURM_ARRAY_TASK_MIN")
	if err != nil {
		return 0, err
	}
	if shardsGiven && lowest == 0 {
		return 0, nil
	}
	tasks, err := numberIn("SLURM_ARRAY_TASK_COUNT")
	if err != nil {
		return 0, err
	}
	highest, err := numberIn("SLURM_ARRAY_TASK_MAX")
	if err != nil {
		highest = lowest + tasks - 1
	}
	complete := tasks == shards && highest-lowest+1 == tasks
	// Without a given number of shards, an array such as 4-6 only looks complete.
	if complete && (shardsGiven || lowest <= 1) {
		return lowest, nil
	}
	n := "N"
	if shardsGiven {
		n = strconv.Itoa(shards)
	}
	return 0, fmt.Errorf("this job array (lowest ID %d, highest %d, count %d) may be only a part of the campaign, so the task's shard is unknown; "+
		"write --shard $SLURM_ARRAY_TASK_ID/%s if the whole array starts at 0, or --shard $((SLURM_ARRAY_TASK_ID-1))/%[4]s if it starts at 1",
		lowest, highest, tasks, n)
}

// numberIn reads an environment variable that holds an integer.
func numberIn(variable string) (int, error) {
	n, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		return 0, fmt.Errorf("the variable %s is %q, not a number as in a parallel job", variable, os.Getenv(variable))
	}
	return n, nil
}

// round returns the first round in which the shard gets a batch with at least some number. In round
// n, it gets batch n*Count+Index. Like the numbers of batches, those of rounds begin below zero.
func (s Shard) round(batch int64) int64 {
	n, count := batch-int64(s.Index), int64(s.Count)
	if n > 0 {
		n += count - 1
	}
	return n / count
}
