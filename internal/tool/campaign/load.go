package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/host/store"
)

// Load reads the checkpoint in a folder. If there is none, it returns nil. It refuses an
// inconsistent checkpoint, so that the code which uses a state can trust it.
func Load(dir string) (*State, error) {
	var s State
	path := filepath.Join(dir, checkpointName)
	if err := store.ReadJSON(path, newestStateVersion, &s); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, store.Damaged(path, err)
	}
	return &s, nil
}

func (s *State) check() error {
	noShard := func(index int) bool { return index < 0 || index >= s.Shard.Count }
	switch {
	case len(s.Runs) == 0 || slices.Contains(s.Runs, nil):
		return errors.New("runs are missing")
	case noShard(s.Shard.Index) || s.Shard.Count > maxShards:
		return fmt.Errorf("there is no shard %v", s.Shard)
	case slices.ContainsFunc(s.Missing, noShard):
		return fmt.Errorf("it misses a shard that is not among its %d", s.Shard.Count)
	case s.Elapsed < 0 || s.Duration < 0:
		return errors.New("a time is negative")
	}
	for _, r := range s.Runs {
		if err := r.check(s.Shard); err != nil {
			return fmt.Errorf("run %q: %w", r.Name(), err)
		}
	}
	return s.CodeCoverage.Check()
}

func (r *Run) check(shard Shard) error {
	switch set := &r.Settings; {
	case set.Seed == nil || set.StepTimeout == nil:
		return errors.New("its seed or its step timeout is missing")
	case set.Tests < 0 || set.Steps < 1 || min(set.Duration, *set.StepTimeout, r.Spent) < 0:
		return errors.New("a budget or a time is out of range")
	case r.Issued < shard.round(search.FirstBatch) || r.Issued > max(r.endRound(shard), 1, r.endRoundOfVersion1(shard)):
		return fmt.Errorf("it has begun %d of its %d batches", r.Issued, r.endRound(shard))
	case r.Counts == nil || slices.Contains(r.Pending, nil) || slices.Contains(slices.Concat(r.Shrunk, r.ShrunkSamples), nil):
		return errors.New("its counts, a batch or a failure is missing")
	case len(r.Sum.Findings) > maxFailures:
		return fmt.Errorf("it has over %d failures", maxFailures)
	}
	errs := []error{r.Sum.Check(), r.checkPending(shard)}
	for _, goal := range r.Settings.MinCoverage {
		errs = append(errs, goal.Check())
	}
	for _, f := range slices.Concat(r.Shrunk, r.ShrunkSamples) {
		errs = append(errs, f.Check())
	}
	for _, l := range r.ShrinkLogs {
		errs = append(errs, l.check())
	}
	return cmp.Or(errs...)
}

// endRoundOfVersion1 is endRound for the first release, whose batches all had one length.
func (r *Run) endRoundOfVersion1(shard Shard) int64 {
	return shard.round((cmp.Or(r.Settings.Tests, math.MaxInt64)-1)/search.BatchUnit + 1)
}

// checkResumable checks what only resuming needs of the checkpoint in a folder. It must be known by
// then that the same code wrote the checkpoint.
func (s *State) checkResumable(dir string) error {
	for _, r := range s.Runs {
		for _, pending := range r.Pending {
			err := pending.CheckResumable()
			if err == nil && r.Settings.Tests > 0 && pending.next() >= r.Settings.Tests {
				err = errors.New("it goes on after the run's last test")
			}
			if err == nil && pending.Suspended != nil {
				err = pending.Suspended.CheckMemory()
			}
			if err != nil {
				return store.Damaged(filepath.Join(dir, checkpointName), fmt.Errorf("run %q: batch %d: %w", r.Name(), pending.First, err))
			}
		}
	}
	return nil
}

// checkPending makes sure that the spans are the shard's, have been issued, and do not
// overlap, which would count their tests twice.
func (r *Run) checkPending(shard Shard) error {
	from := shard.round(search.FirstBatch)
	for _, s := range r.Pending {
		if err := s.Check(); err != nil {
			return err
		}
		nth := shard.round(s.First)
		if s.Stride != int64(shard.Count) || s.First != nth*s.Stride+int64(shard.Index) || nth < from || nth+s.Count > r.Issued {
			return fmt.Errorf("the batches from number %d on are not among those that it has begun", s.First)
		}
		from = nth + s.Count
		if r.Settings.Tests > 0 && s.Suspended != nil && s.Suspended.Next >= r.Settings.Tests {
			return fmt.Errorf("batch %d goes on after the run's last test", s.First)
		}
	}
	return nil
}
