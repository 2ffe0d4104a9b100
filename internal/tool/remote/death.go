package remote

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/child"
)

// A Death is the end of a process in the middle of a request.
type Death struct {
	wire.Testament
	Failure tb.Failure
	Output  string // what the SUT printed before
	// NoCounts has the models, and nothing of what the process had counted.
	NoCounts *tally.Counts
	// Witnessed says that the journal has the test's steps.
	Witnessed bool
	// Terminated says that a signal came from outside, as when a scheduler ends a job.
	Terminated bool
	// MapRace says that the runtime ended the process for unsynchronised use of a map.
	MapRace bool
}

// Finding returns the death as the failure of its test.
func (d *Death) Finding() *runner.Finding {
	d.Trace.Failure = d.Failure.Headline()
	return &runner.Finding{Failure: d.Failure, Trace: d.Trace, Count: 1, Test: d.Test, Found: d.Trace.Completed().Len()}
}

// signalTime is how long mbtrun waits for its own copy of a signal that ended a worker.
const signalTime = 200 * time.Millisecond

// mourn describes the end of a process: its own, or a kill after it had been frozen for a time.
func (w *Worker) mourn(ctx context.Context, p *process, careful bool, frozen time.Duration) (*wire.Reply, *Death, error) {
	d := &Death{Testament: wire.ReadJournal(w.Journal, w.Target.Orders.Call.Model), NoCounts: p.hello.NoCounts, Witnessed: careful}
	d.Terminated = frozen == 0 && child.Terminated(p.cmd.ProcessState)
	if d.Terminated {
		time.Sleep(signalTime)
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	output := p.output.String()
	if frozen > 0 {
		d.Failure = tb.Failure{Identity: tb.Identity{Kind: tb.Timeout}, Stuck: true, Message: fmt.Sprintf("hung: the whole process stood still for %v", frozen)}
	} else if report := lastReport(output, p.cmd.ProcessState.ExitCode()); report >= 0 {
		why := causeOf(output[report:])
		d.MapRace = why == mapRace
		d.Failure, output = crashParser{p.hello.Layout, w.Target}.parse(output[report:], why), output[:report]
	} else {
		d.Failure = tb.Failure{Identity: tb.Identity{Kind: tb.Crash}, Message: fmt.Sprintf("the process ended with %v; os.Exit and log.Fatal leave no stack", p.cmd.ProcessState)}
		if d.Terminated {
			d.Failure.Message = fmt.Sprintf("the process was ended (%v); the system does that when memory runs out", p.cmd.ProcessState)
		}
	}
	// Any step may be the last straw for the memory, so none is blamed.
	if d.Failure.Kind != tb.Memory {
		d.Failure.Pos = w.Target.Package.Roots.Pos(cmp.Or(d.Failure.Pos, d.Action))
	}
	d.Output = replayOutput(output)
	return nil, d, nil
}

// relocate makes the positions of a reply's failures portable.
func (w *Worker) relocate(r *wire.Reply) {
	roots := w.Target.Package.Roots
	move := func(f *tb.Failure) {
		f.Pos, f.Inner, f.Stack = roots.Pos(f.Pos), roots.Pos(f.Inner), roots.Text(f.Stack)
	}
	var findings []*runner.Finding
	if s := r.Searched; s != nil && s.Open != nil {
		findings = slices.Concat(s.Sum.Findings, s.Open.Sum.Findings)
	} else if s != nil {
		findings = s.Sum.Findings
	} else if r.Replayed == nil {
		return
	} else {
		findings = r.Replayed.Sum.Findings
		if r.Replayed.Failure != nil {
			move(r.Replayed.Failure)
		}
	}
	for _, f := range findings {
		move(&f.Failure)
	}
}
