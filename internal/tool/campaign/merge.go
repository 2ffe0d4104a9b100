package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tally"
)

// Merge adds up the shards in some folders, and writes the sum to another. It is the same
// for any order of the folders. A folder with no campaign in it is returned in empty; the
// shard that belongs there is then missing.
func Merge(ctx context.Context, out string, dirs []string) (merged *State, empty []string, err error) {
	// The folder is made last, so that a merge that is refused leaves nothing behind.
	if _, err := loadMerge(out); err != nil {
		return nil, nil, err
	}
	shards, empty, err := loadShards(dirs, out)
	if err != nil {
		return nil, nil, err
	}
	f, err := openFolder(out)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	old, err := loadMerge(out) // again, since it may have changed before the lock
	if err != nil {
		return nil, nil, err
	}
	merged = sumOf(shards)
	err = f.writeReports(merged)
	if err == nil {
		err = f.removeStale(old)
	}
	if err == nil && old != nil && !old.CodeCoverage.IsZero() && merged.CodeCoverage.IsZero() {
		err = f.remove(profileName)
	}
	if err == nil {
		err = f.writePage(ctx, merged)
	}
	return merged, empty, err
}

func sumOf(shards map[int]*State) (merged *State) {
	if s := shards[0]; s != nil && s.Merged {
		return s
	}
	for _, index := range slices.Sorted(maps.Keys(shards)) {
		merged = merged.plus(shards[index])
	}
	// Only now, since a later shard may bring a failure forward, with all its count.
	for _, r := range merged.Runs {
		r.Sum = *r.Total()
		r.dropReplaced()
	}
	for index := range merged.Shard.Count {
		if s := shards[index]; s == nil || !s.Complete {
			merged.Missing = append(merged.Missing, index)
		}
	}
	merged.Complete = merged.Missing == nil
	return merged
}

// loadMerge returns the merge in a folder that is to get another, or nil if it has none.
func loadMerge(out string) (*State, error) {
	old, err := Load(out)
	if old != nil && !old.Merged {
		return nil, fmt.Errorf("%s holds a campaign, which would be overwritten; choose another --out", out)
	}
	return old, err
}

// loadShards returns the most advanced copy of each shard.
func loadShards(dirs []string, out string) (shards map[int]*State, empty []string, err error) {
	out, err = filepath.Abs(out)
	if err != nil {
		return nil, nil, err
	}
	shards = map[int]*State{}
	var first *State
	var firstDir string
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		if abs, _ := filepath.Abs(dir); abs == out {
			continue // a pattern such as out/* takes in an earlier merge
		}
		s, err := Load(dir)
		switch {
		case err != nil:
			return nil, nil, err
		case s == nil:
			empty = append(empty, dir)
			continue
		case s.Merged && len(dirs) > 1: // alone, it gets its reports written again
			return nil, nil, fmt.Errorf("%s is itself a merge; give the folders of its shards", dir)
		case first == nil:
			first, firstDir = s, dir
		case s.difference(first) != "":
			return nil, nil, fmt.Errorf("%s and %s are shards of different campaigns; the first has %s", dir, firstDir, s.difference(first))
		}
		if known := shards[s.Shard.Index]; known == nil || s.compareProgress(known) > 0 {
			shards[s.Shard.Index] = s
		}
	}
	if first == nil {
		return nil, nil, fmt.Errorf("there is no campaign in %s; give the folders that the shards had as --out", text.List(dirs, 8))
	}
	return shards, empty, nil
}

func (s *State) compareProgress(o *State) int {
	progress := func(s *State) (complete, tests int64) {
		for _, r := range s.Runs {
			tests += r.Total().Tests
		}
		if s.Complete {
			complete = 1
		}
		return complete, tests
	}
	a, x := progress(s)
	b, y := progress(o)
	return cmp.Or(cmp.Compare(a, b), cmp.Compare(x, y))
}

// plus adds a shard to a sum, which may be nil.
func (s *State) plus(shard *State) *State {
	if s == nil {
		s = new(*shard)
		s.Merged, s.Shard.Index, s.Elapsed, s.Runs = true, 0, 0, nil
		for _, r := range shard.Runs {
			s.Runs = append(s.Runs, &Run{Package: r.Package, Call: r.Call, Settings: r.Settings, Scenarios: r.Scenarios, Counts: &tally.Counts{}})
		}
	}
	s.CodeCoverage.Merge(&shard.CodeCoverage)
	s.Elapsed = max(s.Elapsed, shard.Elapsed)
	if shard.Started.Before(s.Started) {
		s.Started = shard.Started
	}
	for i, r := range shard.Runs {
		sum := s.Runs[i]
		sum.Spent, sum.GaveUp = sum.Spent+r.Spent, cmp.Or(sum.GaveUp, r.GaveUp)
		sum.Roots = sum.Plus(r.Roots)
		total := r.Total()
		sum.Sum.Add(total)
		sum.Counts.Add(r.allCounts().Models()...)
		for _, found := range slices.Concat(total.Findings, r.samples(total.Findings)) {
			if f := r.shrunk(found); f != nil {
				sum.keep(f)
			}
		}
	}
	return s
}
