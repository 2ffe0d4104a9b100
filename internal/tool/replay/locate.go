package replay

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/tool/campaign"
)

// locate completes the options from where a file lies. It returns a function that reports whether
// the file can belong to a run.
func locate(o *campaign.Options, path string) (belongs func(*campaign.Run) bool, err error) {
	belongs = func(*campaign.Run) bool { return true }
	patterns := []string{"./..."}
	if pkg, below, ok := strings.Cut(path, string(filepath.Separator)+store.Root+string(filepath.Separator)); ok {
		// A fuzz test's file is replayed by whichever Go test runs its model.
		patterns = []string{pkg}
		if o.Run == "" && !store.OfFuzzTest(filepath.Join(store.Root, below)) {
			belongs = func(r *campaign.Run) bool { return slices.Contains(store.TestDirs(pkg, r.Test), filepath.Dir(path)) }
			// Only that Go test is run, so that what is wrong with other tests does not matter.
			if test := store.TestOf(filepath.Dir(below)); test != "" {
				o.Run = text.RunPattern(test)
			}
		}
		if o.Build.Patterns == nil {
			o.Build.Dir = pkg
		}
	} else if origin, state, err := campaign.Origin(path); err != nil {
		return nil, err
	} else if origin != nil {
		patterns = []string{origin.Package}
		if o.Run == "" {
			o.Run = text.RunPattern(origin.Test)
			belongs = func(r *campaign.Run) bool { return r.SameCall(origin) && (r.Scenarios > 0) == (origin.Scenarios > 0) }
		}
		o.Build.Race = o.Build.Race || state.Race
		if o.Build.Tags == nil {
			o.Build.Tags = state.Tags
		}
		if o.Build.Instrument == nil {
			o.Build.Instrument = state.Instrumented
		}
		o.MemoryLimit, o.All.StepTimeout = cmp.Or(o.MemoryLimit, &state.MemoryLimit), origin.Settings.StepTimeout
	}
	if o.Build.Patterns == nil {
		o.Build.Patterns = patterns
	}
	return belongs, nil
}

// runsOf returns the runs that a trace file is for. They are all the calls of one Go test with its model.
func runsOf(t *trace.Trace, runs []*campaign.Run, belongs func(*campaign.Run) bool) ([]*campaign.Run, error) {
	var models, tests []string
	for _, r := range runs {
		models = append(models, r.Model)
	}
	fitting := campaign.Searches(slices.DeleteFunc(slices.Clone(runs), func(r *campaign.Run) bool { return r.Model != t.Model || !belongs(r) }))
	for _, r := range fitting {
		tests = append(tests, r.Package+" "+r.Test)
	}
	tests = slices.Compact(tests)
	switch len(tests) {
	case 0:
		return nil, fmt.Errorf("%s:%d: no test that the file can belong to runs a model %q (found: %s); name its package after the file, and its test with --run",
			t.File, t.ModelLine, t.Model, text.List(models, 8))
	case 1:
		return fitting, nil
	}
	return nil, fmt.Errorf("several tests run a model %q: %s; choose one with --run, or by its package", t.Model, text.List(tests, 8))
}
