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
	first        int    // the index of the first job,
	firstIn      string // or the variable that has it
}

var schedulers = map[string]scheduler{
	"kubernetes": {index: "JOB_COMPLETION_INDEX"},
	"slurm":      {index: "SLURM_ARRAY_TASK_ID", count: "SLURM_ARRAY_TASK_COUNT", firstIn: "SLURM_ARRAY_TASK_MIN"},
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
		if s, err = from.shard(s.Count, hasCount); err != nil {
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

func (from scheduler) shard(count int, hasCount bool) (s Shard, err error) {
	read := func(name string) int {
		n, problem := strconv.Atoi(os.Getenv(name))
		if problem != nil && err == nil {
			err = fmt.Errorf("the variable %s is %q, not a number as in a parallel job", name, os.Getenv(name))
		}
		return n
	}
	if s = (Shard{read(from.index) - from.first, count}); from.firstIn != "" {
		s.Index -= read(from.firstIn)
	}
	if !hasCount && from.count == "" {
		return s, errors.New("this scheduler does not tell the number of jobs; add it, as in kubernetes/8")
	} else if !hasCount {
		s.Count = read(from.count)
	}
	return s, err
}
