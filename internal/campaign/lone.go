package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/remote"
	"github.com/gombat/gombat/internal/runner"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
	"github.com/gombat/gombat/internal/wire"
)

// A Lone is one run outside a campaign, for a command that studies a single model.
type Lone struct {
	*Run
	Worker *remote.Worker
	// Files are the test's trace files for the model.
	Files []*trace.Trace
	// Scratch is a folder that lasts until Close.
	Scratch string
}

// OpenLone builds the tests, and returns the one run that the options select. If they
// select several, a model's name can tell those apart. The options must have a seed.
func OpenLone(ctx context.Context, o *Options, model string, log zerolog.Logger) (l *Lone, err error) {
	scratch, err := os.MkdirTemp("", "mbtrun")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(scratch))
		}
	}()
	state, err := prepare(ctx, o, scratch, *o.Seed, log)
	if err != nil {
		return nil, err
	}
	r, err := onlyRun(state.Runs, model)
	if err == nil {
		err = state.readTraceFiles()
	}
	if err != nil {
		return nil, err
	}
	return &Lone{r, &remote.Worker{Target: r.target, Journal: filepath.Join(scratch, "journal")}, r.files, scratch}, nil
}

func onlyRun(all []*Run, model string) (*Run, error) {
	// Several calls with one model in one test differ only in their options.
	runs := slices.DeleteFunc(slices.Clone(all), func(r *Run) bool { return r.Nth > 0 || model != "" && r.Model != model })
	switch len(runs) {
	case 0:
		return nil, fmt.Errorf("no model found: none is named %q; there are:%s", model, listRuns(all))
	case 1:
		return runs[0], nil
	}
	return nil, severalModels(runs)
}

// Close ends the worker, and removes the scratch folder.
func (l *Lone) Close(ctx context.Context) error {
	l.Worker.Close(ctx)
	return os.RemoveAll(l.Scratch)
}

// Minimize shrinks a failure that hangs or ends its process, with a fresh one for each replay.
func (l *Lone) Minimize(ctx context.Context, f *runner.Finding) error {
	var problem error
	runner.Minimize(f, func(t *trace.Trace, detail walk.Detail, hasty bool) (*tb.Failure, *trace.Trace) {
		l.Worker.Close(ctx)
		done, _, err := replayIn(ctx, l.Worker, &wire.Replay{Trace: t, Detail: detail, Hasty: hasty}, true)
		if problem = cmp.Or(problem, err); err != nil {
			return nil, nil
		}
		return done.Failure, done.Trace
	}, nil, func() bool { return problem != nil || ctx.Err() != nil })
	return cmp.Or(problem, ctx.Err())
}
