package campaign

import (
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
