// Package replay runs trace files against the present code, and copies them to where go test
// replays them.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/remote"
)

// A Result is the outcome of replaying a trace file.
type Result struct {
	Text   string
	Failed bool
	// Adopted is the copy in the package's testdata, if one was asked for.
	Adopted string
	// Present says that the trace was there already, so that nothing was copied.
	Present bool

	// Update says whether the file was rewritten, if that was asked for.
	Update string

	misfit bool
	// replayed is the test as it went in run, unless it was skipped or met a disabled transition.
	replayed *trace.Trace
	run      *campaign.Run
}

// A Replayer runs trace files against the present code. It builds a package once for all
// of its files.
type Replayer struct {
	Options *campaign.Options
	// Adopt asks for a copy of each file in its package's testdata.
	Adopt bool
	// Update asks for each file to be rewritten to fit the present model.
	Update bool
	Log    zerolog.Logger
	// Workspace holds what is built.
	Workspace *campaign.Workspace
}

// Replay runs a file. What the options leave open, it takes from where the file lies: in a
// campaign's folder, or in a package's testdata.
func (p *Replayer) Replay(ctx context.Context, path string) (*Result, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	t, err := trace.Read(path)
	if err != nil {
		return nil, err
	}
	runs, err := p.runsFor(ctx, t)
	if err != nil {
		return nil, err
	}
	result, err := p.replayInAll(ctx, t, runs)
	if err != nil {
		return nil, err
	}
	if p.Update {
		result.Update, err = p.update(ctx, t, result)
	}
	if p.Adopt && !result.misfit {
		dir := store.Dir(p.Workspace.Worker(runs[0]).Target.Package.Dir, runs[0].Test)
		result.Adopted, err = findTrace(dir, t)
		result.Present = result.Adopted != ""
		if !result.Present && err == nil {
			result.Adopted, err = adoptFile(path, dir)
		}
	}
	return result, err
}

// replayInAll runs a trace against each call of a Go test with its model, as go test does. It
// returns the first failure, if there is one.
func (p *Replayer) replayInAll(ctx context.Context, t *trace.Trace, runs []*campaign.Run) (*Result, error) {
	var passed, misfit *Result
	for _, r := range runs {
		result, err := p.replayIn(ctx, t, r)
		if err != nil {
			return nil, err
		}
		if len(runs) > 1 && result.Failed {
			result.Text = fmt.Sprintf("in call %d of %s with this model:\n%s", r.Nth+1, text.Line(r.Test), result.Text)
		}
		switch {
		case result.misfit:
			misfit = cmp.Or(misfit, result)
		case result.Failed:
			return result, nil
		default:
			passed = cmp.Or(passed, result)
		}
	}
	// A campaign's failure was found in one call, and need not fit the others.
	if passed == nil || misfit != nil && !campaign.IsFailureFile(t.File) {
		return misfit, nil
	}
	if len(runs) == 1 || misfit != nil {
		return passed, nil
	}
	output, err := p.Workspace.Worker(runs[0]).Target.RunDirect(ctx, wire.Direct{File: t.File}, runner.Overrides{})
	if output != "" {
		return goTestFailure(remote.FailedDirectly, output), err
	}
	return passed, err
}

func (p *Replayer) replayIn(ctx context.Context, t *trace.Trace, r *campaign.Run) (*Result, error) {
	var afterRun string
	w := p.Workspace.Worker(r)
	w.Target.Failed = func(output string) { afterRun = output }
	done, output, err := w.Replay(ctx, &wire.Replay{Trace: t, Detail: walk.Explaining, Strict: true}, true)
	w.Close(ctx)
	if err != nil {
		return nil, err
	}
	if done.Failure == nil && afterRun != "" {
		return goTestFailure(remote.FailedAfterRun, afterRun), nil
	}
	result := describe(done, output)
	if done.Schedule != "" {
		result.Text += "\nnote: " + text.Line(done.Schedule) + "\n"
	}
	if done.Disabled == "" && done.Sum.Skip == nil {
		result.replayed, result.run = done.Trace, r
	}
	return result, nil
}

func goTestFailure(message, output string) *Result {
	return &Result{Text: text.Printable(message + "\n\noutput:\n  " + text.Hang(output, "  ") + "\n"), Failed: true}
}

// runsFor returns the runs that a file belongs to.
func (p *Replayer) runsFor(ctx context.Context, t *trace.Trace) ([]*campaign.Run, error) {
	o := new(*p.Options)
	belongs, err := locate(o, t.File)
	if err != nil {
		return nil, err
	}
	if o.Build.Instrument == nil {
		o.Build.Instrument, o.Build.InstrumentDir = t.Instrumented, o.Build.Dir
	}
	built, err := p.Workspace.Build(ctx, o)
	if err != nil && o.Built == "" && p.Options.Build.Patterns == nil {
		return nil, fmt.Errorf("%w\nIf the source is not here, run this within its module, or give the folder from mbtrun build with --built", err)
	} else if err != nil {
		return nil, err
	}
	s, err := p.Workspace.List(ctx, o, built, p.Log)
	if errors.Is(err, campaign.ErrNoModel) && o.Run != p.Options.Run {
		return nil, fmt.Errorf("%w\nThat pattern comes from the file's folder; name another Go test with --run", err)
	} else if err != nil {
		return nil, err
	}
	if _, origin, _ := campaign.Origin(t.File); origin != nil && origin.Env != nil && !slices.Equal(origin.Env, s.Env) {
		p.Log.Warn().Str("then", origin.EnvBeyond(s.Env)).Str("now", s.EnvBeyond(origin.Env)).Msg("the campaign was built with other settings of the go command")
	}
	return runsOf(t, s.Runs, belongs)
}

// Files returns the trace files that a path stands for: a file itself, those in a folder, or a
// campaign's failures. Only a campaign may have none.
func Files(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // reading it will tell what is wrong
	}
	if campaign.IsFolder(path) {
		return campaign.FailureFiles(path)
	}
	files, err := store.List(path)
	if files == nil && err == nil {
		err = fmt.Errorf("there is no trace file in %s", path)
	}
	return files, err
}

func describe(done *wire.Replayed, output string) *Result {
	if len(done.Sum.Findings) > 0 {
		return &Result{Text: (&campaign.Failure{Finding: *done.Sum.Findings[0], Output: output}).Text(), Failed: true, misfit: done.Sum.Findings[0].Kind == tb.Misfit}
	}
	verdict := "passed"
	if done.Disabled != "" {
		verdict = fmt.Sprintf("passed up to %q, which is disabled", done.Disabled)
	} else if done.Sum.Skip != nil {
		verdict = "was skipped: " + done.Sum.Skip.Message
	}
	return &Result{Text: text.Printable(fmt.Sprintf("%s %s:\n%s", done.Trace.Model, verdict, console.Steps(done.Trace)))}
}
