//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/mbt"
)

// A life is one campaign of the fixture's TestLife, from its first command to its merge.
type life struct {
	shops
	plain  results // of one run that nothing disturbed
	shards []*shardFolder
	// copies are folders as they once were, as a scheduler that starts a shard twice leaves them.
	copies []*shardFolder
}

// TestCampaignLife has Gombat test mbtrun: whatever befalls a campaign, it loses nothing, and
// ends with the results of one plain run. testdata/mbt has a tour of the transitions, to which
// the search adds one walk. For more, set MBT_DURATION and MBT_SEED.
func TestCampaignLife(t *testing.T) {
	env := prepare(t)
	t.Parallel()
	plain := &shardFolder{life: &life{shops: shops{env, t.TempDir()}}, name: "plain", count: 1}
	expect(t, plain.command("--workers", "1"), failed)
	want := resultsIn(t, plain.path())
	for _, part := range []string{`"assertion"`, `"panic"`, `"crash"`, `"always-false"`} {
		require.Contains(t, want["summary.json"], part, "the fixture has changed")
	}

	shard := shardModel()
	m := mbt.New[*life]("campaign")
	m.Children(shard)
	m.Setup(func(t *mbt.T) *life {
		l := &life{shops: shops{env, t.TempDir()}, plain: want}
		count := t.Int("shards", 1, 4) // the fourth has no batch
		for i := range count {
			l.shards = append(l.shards, &shardFolder{life: l, name: fmt.Sprint("shard", i), index: i, count: count})
			shard.Launch(t, l.shards[i])
		}
		return l
	})
	m.Invariant("no temporary folder stays", func(l *life, t *mbt.T) {
		eventually(t, "the temporary folders to go", func() bool {
			left, _ := filepath.Glob(filepath.Join(l.dir, "mbt*"))
			return left == nil
		})
	})
	m.Initial("apart")
	m.Transition("merge some").From("apart", "merged").Do(func(l *life, t *mbt.T) { l.merge(t, l.some(t)) })
	m.Transition("finish and merge").From("apart", "merged").To("merged").When("all have begun", (*life).begun).Do(func(l *life, t *mbt.T) {
		for _, s := range l.shards {
			if !s.complete {
				s.finish(t)
			}
		}
		l.merge(t, slices.Concat(l.some(t), l.shards))
	})
	m.Transition("resume the merge").From("merged").Weight(0.3).Do(func(l *life, t *mbt.T) {
		l.refuses(t, l.shards[0].command("--resume", "--out", "sum"), "sum", "holds a merge")
	})
	mbt.Run(t, m, mbt.Seed(1), mbt.Tests(1), mbt.Steps(12), mbt.StepTimeout(0))
}

// shardModel is the life of one folder. In the state "begun" it may also be complete: where
// exactly a stop finds several workers is up to them, so no guard depends on it.
func shardModel() *mbt.Model[*shardFolder] {
	m := mbt.New[*shardFolder]("shard")
	m.Initial("empty")
	m.Invariant("nothing is lost", (*shardFolder).check)
	m.Transition("stop while listing").Weight(0.3).Do((*shardFolder).stopWhileListing)
	m.Transition("interrupt").From("empty", "begun").To("begun").Weight(2).Do((*shardFolder).interrupt)
	m.Transition("kill").From("empty", "begun").To("begun").Weight(2).Do((*shardFolder).kill)
	m.Transition("kill a worker").From("empty", "begun").To("finished").Do((*shardFolder).killWorker)
	m.Transition("finish").To("finished").Weight(0.5).Do((*shardFolder).finish)
	m.Transition("copy").From("begun", "finished").Weight(0.5).Do(func(s *shardFolder, t *mbt.T) {
		twin := *s
		twin.name = fmt.Sprint(mbt.Pick(t, "name", []string{"earlier", "ulterior"}), len(s.copies)) // merge sorts the names
		require.NoError(t, os.CopyFS(twin.path(), os.DirFS(s.path())))
		s.copies = append(s.copies, &twin)
	})
	m.Transition("run again").From("begun", "finished").Weight(0.3).Do(func(s *shardFolder, t *mbt.T) {
		s.refuses(t, s.command(), s.name, "already holds a campaign")
	})
	m.Transition("resume with another seed").From("begun", "finished").Weight(0.3).Do(func(s *shardFolder, t *mbt.T) {
		s.refuses(t, s.command("--resume", "--seed", "2"), s.name, "seed: 1, not 2")
	})
	return m
}

func (l *life) begun() bool {
	return !slices.ContainsFunc(l.shards, func(s *shardFolder) bool { return !s.begun })
}

// some draws folders, in any order and with repeats.
func (l *life) some(t *mbt.T) (folders []*shardFolder) {
	for range t.Int("folders", 1, 4) {
		folders = append(folders, mbt.Pick(t, "folder", slices.Concat(l.shards, l.copies)))
	}
	return folders
}

// merge merges folders into "sum", which may hold an earlier merge.
func (l *life) merge(t *mbt.T, folders []*shardFolder) {
	args, best := []string{"merge", "--out", "sum"}, map[int]*shardFolder{}
	for _, f := range folders {
		args = append(args, f.name)
		if f.begun && (best[f.index] == nil || f.complete || f.tests > best[f.index].tests) {
			best[f.index] = f
		}
	}
	if len(best) == 0 {
		l.refuses(t, l.command(args...), "sum", "there is no campaign in")
		return
	}
	var tests int64
	var missing []int
	for i := range l.shards {
		if best[i] == nil || !best[i].complete {
			missing = append(missing, i)
		}
		if best[i] != nil {
			tests += best[i].tests
		}
	}
	sum := filepath.Join(l.dir, "sum")
	if missing == nil {
		expect(t, l.command(args...), failed)
		mbt.Equal(t, "results", resultsIn(t, sum), l.plain)
		return
	}
	expect(t, l.command(args...), unusable)
	state := mustLoad(t, sum)
	mbt.Equal(t, "missing", state.Missing, missing)
	mbt.Equal(t, "tests", testsIn(state), tests)
	checkReports(t, sum, state)
}
