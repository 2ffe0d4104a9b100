package campaign

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestParseShard(t *testing.T) {
	for _, c := range []struct{ text, env, want string }{
		{"0/1", "", "0/1"},
		{"08/010", "", "8/10"},
		{"1/2", "CI_NODE_INDEX=1 CI_NODE_TOTAL=9", "1/2"},
		{"kubernetes/8", "JOB_COMPLETION_INDEX=7", "7/8"},
		{"slurm", "SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_COUNT=4", "0/4"},
		{"slurm", "SLURM_ARRAY_TASK_ID=4 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_COUNT=4", "3/4"},
		{"gitlab", "CI_NODE_INDEX=3 CI_NODE_TOTAL=3", "2/3"},
		{"circleci", "CIRCLE_NODE_INDEX=1 CIRCLE_NODE_TOTAL=3", "1/3"},
		{"buildkite", "BUILDKITE_PARALLEL_JOB=2 BUILDKITE_PARALLEL_JOB_COUNT=5", "2/5"},

		{"2/2", "", "there is no shard 2/2"},
		{"-1/2", "", "there is no shard -1/2"},
		{"0/0", "", "there is no shard 0/0"},
		{"3", "", "write I/N"},
		{"jenkins", "", "write I/N, or one of: buildkite"},
		{"kubernetes", "JOB_COMPLETION_INDEX=7", "this scheduler does not tell the number of jobs"},
		{"gitlab", "CI_NODE_INDEX= CI_NODE_TOTAL=1", `the variable CI_NODE_INDEX is ""`},
		{"slurm", "SLURM_ARRAY_TASK_ID=6 SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_COUNT=4", "there is no shard 6/4"},
	} {
		t.Run(c.text, func(t *testing.T) {
			for _, pair := range strings.Fields(c.env) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			shard, err := ParseShard(c.text)
			if err == nil && shard.String() != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("with %q: got %v, %v; want %s", c.env, shard, err, c.want)
			}
		})
	}
}

func TestSlurmArrays(t *testing.T) {
	for _, c := range []struct {
		name, flag string
		tasks      []int
		want       []string // the shard of each task, or nil if all must be refused
		advice     string
	}{
		{"from 0", "slurm", []int{0, 1, 2}, []string{"0/3", "1/3", "2/3"}, ""},
		{"from 1", "slurm", []int{1, 2, 3}, []string{"0/3", "1/3", "2/3"}, ""},
		{"from 0 with N", "slurm/3", []int{0, 1, 2}, []string{"0/3", "1/3", "2/3"}, ""},
		{"from 1 with N", "slurm/3", []int{1, 2, 3}, []string{"0/3", "1/3", "2/3"}, ""},
		{"from 100 with N", "slurm/3", []int{100, 101, 102}, []string{"0/3", "1/3", "2/3"}, ""},
		{"a part that has task 0", "slurm/16", []int{0, 3, 7}, []string{"0/16", "3/16", "7/16"}, ""},

		{"one task with N", "slurm/16", []int{3}, nil, "$SLURM_ARRAY_TASK_ID/16"},
		{"a list with N", "slurm/16", []int{3, 7}, nil, "$((SLURM_ARRAY_TASK_ID-1))/16"},
		{"a range with N", "slurm/16", []int{4, 5, 6}, nil, "$SLURM_ARRAY_TASK_ID/16"},
		{"a part from 1 with N", "slurm/16", []int{1, 2}, nil, "$SLURM_ARRAY_TASK_ID/16"},
		{"steps with N", "slurm/3", []int{1, 3, 5}, nil, "$SLURM_ARRAY_TASK_ID/3"},
		{"one task", "slurm", []int{3}, nil, "$SLURM_ARRAY_TASK_ID/N"},
		{"a list", "slurm", []int{0, 1, 7}, nil, "$SLURM_ARRAY_TASK_ID/N"},
		{"a range", "slurm", []int{4, 5, 6}, nil, "$SLURM_ARRAY_TASK_ID/N"},
		{"steps", "slurm", []int{0, 2, 4}, nil, "$SLURM_ARRAY_TASK_ID/N"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("SLURM_ARRAY_TASK_MIN", strconv.Itoa(slices.Min(c.tasks)))
			t.Setenv("SLURM_ARRAY_TASK_MAX", strconv.Itoa(slices.Max(c.tasks)))
			t.Setenv("SLURM_ARRAY_TASK_COUNT", strconv.Itoa(len(c.tasks)))
			var got []string
			for _, task := range c.tasks {
				t.Setenv("SLURM_ARRAY_TASK_ID", strconv.Itoa(task))
				shard, err := ParseShard(c.flag)
				if err == nil {
					got = append(got, shard.String())
				} else if !strings.Contains(err.Error(), c.advice) {
					t.Errorf("task %d: %v; want the advice %s", task, err, c.advice)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got the shards %q, want %q", got, c.want)
			}
		})
	}
}
