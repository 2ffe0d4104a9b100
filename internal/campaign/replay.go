package campaign

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/console"
	"github.com/gombat/gombat/internal/gotest"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/remote"
	"github.com/gombat/gombat/internal/store"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
	"github.com/gombat/gombat/internal/wire"
)

// A Replayed is how a trace file went.
type Replayed struct {
	Text   string
	Failed bool
	// Adopted is the copy in the package's testdata, if one was asked for.
	Adopted string
	// Present says that the trace was there already, so that nothing was copied.
	Present bool
}

// Replay runs a trace file against the present code. What the options leave open, it takes
// from where the file lies: in a campaign's folder, or in a package's testdata.
func Replay(ctx context.Context, path string, o *Options, adopt bool, log zerolog.Logger) (result *Replayed, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	t, err := trace.Read(path)
	if err != nil {
		return nil, err
	}
	chosen := o.Run != ""
	belongs, err := o.locate(path)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "mbtrun")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	state, err := prepare(ctx, o, scratch, 0, log)
	if errors.Is(err, errNoModel) && !chosen && o.Run != "" {
		return nil, fmt.Errorf("%w\nThat pattern comes from the file's folder; name another Go test with --run", err)
	} else if err != nil {
		return nil, err
	}
	r, err := runOf(t, state.Runs, belongs)
	if err != nil {
		return nil, err
	}
	w := &remote.Worker{Target: r.target, Journal: filepath.Join(scratch, "journal")}
	defer w.Close(ctx)
	done, output, err := replayIn(ctx, w, &wire.Replay{Trace: t, Detail: walk.Explaining, Strict: true}, true)
	if err != nil {
		return nil, err
	}
	if result = describe(done, output); adopt && (done.Failure == nil || done.Failure.Kind != tb.Misfit) {
		dir := filepath.Join(r.target.Package.Dir, store.Dir(r.Test))
		result.Adopted, err = findTrace(dir, t)
		if result.Present = result.Adopted != ""; !result.Present && err == nil {
			result.Adopted, err = adoptFile(path, dir)
		}
	}
	return result, err
}

// locate completes the options, and returns a test for the runs that a file can be for.
func (o *Options) locate(path string) (belongs func(*Run) bool, err error) {
	belongs = func(*Run) bool { return true }
	patterns := []string{"./..."}
	if pkg, below, ok := strings.Cut(path, string(filepath.Separator)+store.Root+string(filepath.Separator)); ok {
		if patterns = []string{pkg}; o.Run == "" {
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
			t.File, t.ModelLine, t.Model, prose.List(models, 8))
	case 1:
		return fitting[0], nil
	}
	return nil, fmt.Errorf("several tests run a model %q: %s; choose one with --run, or by its package", t.Model, prose.List(tests, 8))
}

func describe(done *wire.Replayed, output string) *Replayed {
	if len(done.Sum.Findings) > 0 {
		return &Replayed{Text: (&Failure{*done.Sum.Findings[0], output}).Text(), Failed: true}
	}
	verdict := "passed"
	if done.Disabled != "" {
		verdict = fmt.Sprintf("passed up to %q, which is disabled", done.Disabled)
	} else if done.Sum.Skip != nil {
		verdict = "was skipped: " + done.Sum.Skip.Message
	}
	return &Replayed{Text: prose.Printable(fmt.Sprintf("%s %s:\n%s", done.Trace.Model, verdict, console.Steps(done.Trace)))}
}

// findTrace returns the file in a folder that has a trace, whatever its comments and layout, or "".
func findTrace(dir string, t *trace.Trace) (string, error) {
	paths, err := store.List(dir)
	if err != nil {
		return "", err
	}
	want, err := t.Encode()
	if err != nil {
		return "", err
	}
	for _, path := range paths {
		// A file that cannot be read is for go test to report.
		if other, err := trace.Read(path); err == nil {
			if got, err := other.Encode(); err == nil && bytes.Equal(got, want) {
				return path, nil
			}
		}
	}
	return "", nil
}

// adoptFile copies a file, with its comments, to where go test replays it.
func adoptFile(path, dir string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for n := 1; ; n++ {
		target := filepath.Join(dir, name+".yaml")
		if n > 1 {
			target = filepath.Join(dir, fmt.Sprintf("%s-%d.yaml", name, n))
		}
		if _, err := os.Stat(target); err != nil {
			return target, store.WriteFile(target, data)
		}
	}
}
