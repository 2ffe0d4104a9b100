package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
	"github.com/gombat/gombat/internal/tool/suite"
)

// ErrNoModel says that the options select no call of mbt.Run.
var ErrNoModel = errors.New("no model found")

// build builds the tests into a scratch folder, and returns a campaign that has not begun.
func build(ctx context.Context, o *Options, scratch string, seed uint64, log zerolog.Logger) (*State, error) {
	built, err := o.suite(ctx, scratch)
	if err != nil {
		return nil, err
	}
	s, err := prepare(ctx, o, built, scratch, seed, log)
	if err == nil && o.Run == "" {
		s.warnOfOrphans(built, log)
	}
	return s, err
}

// prepare is build for tests that have been built: it lists their runs.
func prepare(ctx context.Context, o *Options, built *suite.Suite, scratch string, seed uint64, log zerolog.Logger) (*State, error) {
	s := &State{
		Code: built.Code, Race: built.Race, Tags: built.Tags, Env: built.Env, Instrumented: built.Instrumented, Seed: seed,
		Started: time.Now().UTC().Truncate(time.Second), Commit: built.Commit, Conditions: built.Conditions,
		Duration: o.Duration, MemoryLimit: *cmp.Or(o.MemoryLimit, new(defaultMemoryLimit)), Shard: *cmp.Or(o.Shard, &Shard{Count: 1}),
	}
	for _, note := range built.Notes {
		log.Warn().Msg(text.Line(note))
	}
	var models, tests, unscheduled []string
	var malformed []error
	for _, pkg := range built.Packages {
		listings, failed, err := remote.List(ctx, pkg, o.Run, filepath.Join(scratch, "listing"), log)
		for _, l := range listings {
			if l.Err != "" {
				malformed = append(malformed, fmt.Errorf("%s %s: %s", pkg.ImportPath, l.Call.Test, l.Err))
			}
		}
		tests = append(tests, pkg.Tests...)
		if err != nil {
			return nil, errors.Join(append(malformed, err)...)
		} else if malformed != nil {
			continue // to name those of the other packages too
		} else if failed != "" {
			log.Warn().Str("package", pkg.ImportPath).Str("output", failed).Msg("a test failed after mbt.Run, whose Result is empty under mbtrun; any later call in it is missed")
		}
		for _, l := range listings {
			if err := s.CodeCoverage.AddFiles(l.Files); err != nil {
				return nil, fmt.Errorf("%s describes its instrumented code in a way that makes no sense: %w", pkg.ImportPath, err)
			}
			r := &Run{Package: pkg.ImportPath, Call: l.Call, Roots: pkg.Roots, Scenarios: len(l.Scenarios), Counts: &tally.Counts{}}
			r.scenarios, r.changedDir = l.Scenarios, l.ChangedDir
			config := wire.Config{Call: l.Call, MemoryLimit: s.MemoryLimit}
			r.Settings, config.Disable = o.settingsFor(l.Call.Model, l.Settings, seed)
			if r.Scenarios > 0 { // the campaign's gates are meant for searches
				r.Settings.Gates = l.Settings.AllGates()
			}
			r.issueUpTo(s.Shard.round(search.FirstBatch), s.Shard)
			config.Overrides = o.workerOverrides(r)
			r.target = &remote.Target{Package: pkg, Config: config, Log: log, FailsWhenIdle: failed != "", Scenarios: r.Scenarios}
			s.Runs, models = append(s.Runs, r), append(models, r.Model)
			if s.Instrumented != nil && !l.Settings.Synctest {
				unscheduled = append(unscheduled, r.Test)
			}
			if l.Settings.Exhaustive {
				log.Warn().Str("test", r.Test).Msg("a campaign uses the default search in place of Exhaustive")
			}
		}
	}
	if malformed != nil {
		return nil, errors.Join(malformed...)
	} else if s.Runs == nil && o.Run == "" {
		return nil, fmt.Errorf("%w: no test got to a call of mbt.Run or mbt.Check; are they all skipped?", ErrNoModel)
	} else if s.Runs == nil {
		slices.Sort(tests)
		return nil, fmt.Errorf("%w: no test that matches --run %q calls mbt.Run or mbt.Check; the Go tests that do: %s", ErrNoModel, o.Run, text.List(slices.Compact(tests), maxChoices))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Models)) {
		if !slices.Contains(models, name) && !o.Narrowed {
			return nil, fmt.Errorf("%s: no test runs a model %q%s", o.Models[name].Pos, name, text.Hint(name, models))
		}
	}
	if unscheduled != nil {
		log.Info().Msg("the scheduler needs the option mbt.Synctest(), so Go orders any goroutines of " + text.List(slices.Compact(unscheduled), maxChoices))
	}
	return s, nil
}

// warnOfOrphans names the folders of trace files that no run replays, as after a Go test has
// been renamed. Those of mbt.Fuzz are for go test alone.
func (s *State) warnOfOrphans(built *suite.Suite, log zerolog.Logger) {
	for _, pkg := range built.Packages {
		for _, dir := range store.Dirs(pkg.Dir) {
			owned := slices.ContainsFunc(s.Runs, func(r *Run) bool { return r.Package == pkg.ImportPath && r.owns(dir) })
			dir, _ = filepath.Rel(pkg.Dir, dir)
			if !owned && !store.OfFuzzTest(dir) {
				log.Warn().Str("package", pkg.ImportPath).Str("folder", dir).
					Msg("these trace files are not replayed, since no Go test of that name called mbt.Run or mbt.Check; if it was renamed, rename the folder")
			}
		}
	}
}

// owns reports whether a run replays the trace files in a folder.
func (r *Run) owns(dir string) bool {
	return r.Scenarios == 0 && slices.Contains(store.TestDirs(r.target.Package.Dir, r.Test), dir)
}

func (o *Options) suite(ctx context.Context, scratch string) (*suite.Suite, error) {
	if o.Built == "" {
		return suite.Build(ctx, o.Build, scratch)
	}
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return nil, err
	}
	return suite.Open(o.Built)
}

// readTraceFiles gives each run its scenarios, or else the files of its Go test, as far as they have
// not been replayed.
func (s *State) readTraceFiles() error {
	for _, r := range s.Runs {
		for i, t := range r.scenarios {
			r.addScript(fmt.Sprint("scenario ", i+1), t)
		}
		if r.Scenarios > 0 {
			continue
		}
		paths, err := store.Files(r.target.Package.Dir, r.Test)
		if err == nil && r.changedDir != "" { // the first release saved files there
			var more []string
			more, err = store.Files(r.changedDir, r.Test)
			paths = append(paths, more...)
		}
		if err != nil {
			return err
		}
		for _, path := range paths {
			t, err := trace.Read(path)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(s.Runs, func(o *Run) bool {
				return o.Package == r.Package && o.Test == r.Test && o.Model == t.Model && o.Scenarios == 0
			}) {
				return store.Unclaimed(t, r.Test)
			}
			if t.Model == r.Model {
				r.addScript(filepath.Base(path), t)
			}
		}
	}
	return nil
}

func (r *Run) addScript(name string, t *trace.Trace) {
	if !slices.Contains(r.Replayed, name) {
		r.scripts = append(r.scripts, script{name, t})
	}
}
