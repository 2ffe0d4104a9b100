package campaign

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/gotest"
	"github.com/gombat/gombat/internal/host/store"
)

// locate completes the options, and returns a test for the runs that a file can be for.
func (o *Options) locate(path string) (belongs func(*Run) bool, err error) {
	belongs = func(*Run) bool { return true }
	patterns := []string{"./..."}
	if pkg, below, ok := strings.Cut(path, string(filepath.Separator)+store.Root+string(filepath.Separator)); ok {
		// A fuzz test's file is replayed by whichever Go test runs its model.
		if patterns = []string{pkg}; o.Run == "" && !ofFuzzTest(filepath.Join(store.Root, below)) {
			belongs = func(r *Run) bool { return filepath.Join(pkg, store.Dir(r.Test), filepath.Base(below)) == path }
			o.Run = ownerPattern(filepath.Dir(below))
		}
		if o.Build.Patterns == nil {
			o.Build.Dir = pkg
		}
	} else if origin, state, err := originOf(path); err != nil {
		return nil, err
	} else if origin != nil {
		if patterns = []string{origin.Package}; o.Run == "" {
			o.Run = gotest.Pattern(origin.Test)
			belongs = func(r *Run) bool { return r.Name() == origin.Name() }
		}
		if o.Build.Race = o.Build.Race || state.Race; o.Build.Tags == nil {
			o.Build.Tags = state.Tags
		}
		o.MemoryLimit, o.All.StepTimeout = cmp.Or(o.MemoryLimit, &state.MemoryLimit), &origin.Settings.StepTimeout
	}
	if o.Build.Patterns == nil {
		o.Build.Patterns = patterns
	}
	return belongs, nil
}

// ownerPattern selects the Go test that has a folder below store.Root, so that what is wrong
// with other tests does not matter. A name that was cut short, and all below it, is left open.
func ownerPattern(dir string) string {
	var levels []string
	for name := range strings.SplitSeq(dir, string(filepath.Separator)) {
		level, err := url.PathUnescape(name)
		if err != nil || store.Name(level) != name {
			break
		}
		levels = append(levels, level)
	}
	if levels == nil {
		return ""
	}
	return gotest.Pattern(strings.Join(levels, "/"))
}

// originOf returns the run of a campaign that wrote a file, or nil.
func originOf(path string) (*Run, *State, error) {
	dir := filepath.Dir(filepath.Dir(path))
	if filepath.Base(filepath.Dir(path)) != failuresName {
		return nil, nil, nil
	}
	state, err := Load(dir)
	if state == nil {
		return nil, nil, err
	}
	for _, r := range state.Runs {
		if slices.ContainsFunc(r.Failures(), func(f *Failure) bool { return filepath.Join(dir, f.File) == path }) {
			return r, state, nil
		}
	}
	return nil, nil, nil
}

func runOf(t *trace.Trace, runs []*Run, belongs func(*Run) bool) (*Run, error) {
	var fitting []*Run
	var models, tests []string
	for _, r := range runs {
		if models = append(models, r.Model); r.Model == t.Model && belongs(r) {
			fitting, tests = append(fitting, r), append(tests, r.Package+" "+r.Test)
		}
	}
	switch tests = slices.Compact(tests); len(tests) {
	case 0:
		return nil, fmt.Errorf("%s:%d: no test that the file can belong to runs a model %q (found: %s); name its package after the file, and its test with --run",
			t.File, t.ModelLine, t.Model, text.List(models, 8))
	case 1:
		return fitting[0], nil
	}
	return nil, fmt.Errorf("several tests run a model %q: %s; choose one with --run, or by its package", t.Model, text.List(tests, 8))
}
