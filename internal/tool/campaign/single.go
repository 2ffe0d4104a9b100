package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/tool/remote"
)

// A SingleRun is one run outside a campaign, for a command that studies a single model.
type SingleRun struct {
	*Run
	Worker *remote.Worker
	// Files are the test's trace files for the model.
	Files []*trace.Trace
	// Scratch is a folder that lasts until Close.
	Scratch string
}

// OpenSingleRun builds the tests, and returns the one run that the options select. If they
// select several, a model's name can tell those apart. The options must have a seed.
func OpenSingleRun(ctx context.Context, o *Options, model string, log zerolog.Logger) (*SingleRun, error) {
	space, s, err := openWorkspace(ctx, o, log)
	if err != nil {
		return nil, err
	}
	r, err := onlyRun(s.Runs, model)
	if err == nil {
		err = s.readTraceFiles()
	}
	if err != nil {
		return nil, errors.Join(err, space.Close())
	}
	single := &SingleRun{Run: r, Worker: space.Worker(r), Scratch: space.Dir}
	for _, file := range r.scripts {
		single.Files = append(single.Files, file.Trace)
	}
	return single, nil
}

// Close ends the worker, and removes the scratch folder.
func (l *SingleRun) Close(ctx context.Context) error {
	l.Worker.Close(ctx)
	return os.RemoveAll(l.Scratch)
}

// Minimize shrinks a finding, as a campaign would.
func (l *SingleRun) Minimize(ctx context.Context, found *runner.Finding) (*Failure, error) {
	return minimize(ctx, l.Worker, found, nil, nil)
}

func onlyRun(all []*Run, model string) (*Run, error) {
	// Several calls with one model in one test differ only in their options.
	all = Searches(all)
	runs := slices.DeleteFunc(slices.CompactFunc(slices.Clone(all), (*Run).SameCall), func(r *Run) bool { return model != "" && r.Model != model })
	switch len(runs) {
	case 0:
		return nil, fmt.Errorf("no model found: none is named %q; there are:%s", model, listRuns(all))
	case 1:
		return runs[0], nil
	}
	return nil, severalModels(runs)
}
