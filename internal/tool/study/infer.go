// Package study is mbtrun's side of the commands that study one model without an oracle:
// infer and observe. It has a worker run the tests, and writes the folder of results.
package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/remote"
)

// maxFatalSteps is how many tests may hang or crash a worker before inference gives up.
const maxFatalSteps = 8

// An inference is the result of mbtrun infer.
type inference struct {
	*infer.Report
	single  *campaign.SingleRun
	request infer.Request
	// leftOut is a sentence on the trace files that cannot be in the suite, or "".
	leftOut string
}

// Infer infers properties, selects tests, and writes both into a folder. It returns a summary.
func Infer(ctx context.Context, single *campaign.SingleRun, request infer.Request, dir string, log zerolog.Logger) (string, error) {
	request.Suite = single.Files
	in := &inference{single: single, request: request}
	if request.Technique != infer.Structural {
		in.request.Suite, in.leftOut = sequentialFiles(single.Files)
	}
	if err := in.run(ctx, log); err != nil {
		return "", err
	}
	if err := in.write(dir); err != nil {
		return "", err
	}
	return in.summary(dir), nil
}

// run asks a worker for the report. A test that hangs or crashes the worker is selected, and the
// next worker avoids its last step.
func (in *inference) run(ctx context.Context, log zerolog.Logger) error {
	var fatal []infer.Selected
	for {
		f, err := in.attempt(ctx)
		if err != nil {
			return err
		} else if f == nil {
			break
		}
		if f.Trace.Property { // it has no part that the next worker could avoid
			return fmt.Errorf("nothing can be inferred, since a test ends its process; fix this failure:\n\n%s", f.Text())
		}
		last := f.Trace.Steps[f.Trace.LastStep()]
		step := infer.FatalStep{Model: last.By.Model, Transition: last.Transition, From: f.Trace.Taken()}
		if f.Trace.LastStep() == 0 || len(in.request.Avoid) == maxFatalSteps || slices.Contains(in.request.Avoid, step) {
			return fmt.Errorf("nothing can be inferred, since the tests keep ending their process; fix this failure, or Disable its transition:\n\n%s", f.Text())
		}
		log.Warn().Str("kind", string(f.Kind)).Str("transition", last.Transition).Msg(text.Line(f.Headline()) + "; starting again, and keeping away from that")
		in.request.Avoid = append(in.request.Avoid, step)
		if !slices.ContainsFunc(fatal, func(s infer.Selected) bool { return s.Failure.Identity == f.Identity }) {
			fatal = append(fatal, infer.Selected{Trace: f.Trace, Round: 1, Failure: &f.Failure})
		}
	}
	if in.request.Technique == infer.Structural {
		if err := in.selectByBlock(ctx); err != nil {
			return err
		}
	}
	for _, section := range in.Sections {
		for _, p := range section.Properties {
			for i := range p.ViolatedBy {
				p.ViolatedBy[i] += len(fatal)
			}
		}
	}
	in.Selected = append(fatal, in.Selected...)
	return nil
}

// attempt runs the request once and stores the report. If a test hangs or crashes the worker, it
// returns that test, shrunk.
func (in *inference) attempt(ctx context.Context) (*campaign.Failure, error) {
	report, crash, err := remote.Analyse(ctx, in.single.Worker, wire.Infer, &in.request, false, (*infer.Report).Check)
	switch {
	case err != nil:
		return nil, err
	case report == nil:
		return in.single.Minimize(ctx, crash.Finding())
	case report.Hung != nil:
		hung := report.Hung
		hung.Pos = in.single.PortablePos(hung.Pos)
		return in.single.Minimize(ctx, hung)
	}
	in.Report = report
	return nil, nil
}
