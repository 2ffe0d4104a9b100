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

// A Crash is the end of a process in the middle of a request.
type Crash struct {
	wire.JournaledTest
	Failure tb.Failure
	Output  string // what the SUT printed before
	// ZeroCounts has the models with every count at zero, since the real counts are lost.
	ZeroCounts *tally.Counts
	// HasSteps says that the journal has the test's steps.
	HasSteps bool
	// Terminated says that a signal came from outside, as when a scheduler ends a job.
	Terminated bool
	// MapRace says that the runtime ended the process for unsynchronised use of a map.
	MapRace bool
}

// Finding returns the crash as the failure of its test.
func (c *Crash) Finding() *runner.Finding {
	c.Trace.Failure = c.Failure.Headline()
	return &runner.Finding{Failure: c.Failure, Trace: c.Trace, Count: 1, Test: c.Test, Found: c.Trace.Taken()}
}

// signalTime is how long mbtrun waits to see whether it gets the signal that ended a worker, too. If
// so, the campaign was interrupted, and the worker did not crash.
const signalTime = 200 * time.Millisecond

// handleExit describes a process that ended during a request. If frozen is not 0, mbtrun killed it
// after that long without a heartbeat.
func (w *Worker) handleExit(ctx context.Context, p *process, journaled bool, frozen time.Duration) (*wire.Reply, *Crash, error) {
	c := &Crash{JournaledTest: wire.ReadJournal(w.Journal, w.Target.Config.Call.Model), ZeroCounts: p.hello.ZeroCounts, HasSteps: journaled}
	c.Trace.Property = c.ZeroCounts.OfProperty()
	c.Terminated = frozen == 0 && child.Terminated(p.cmd.ProcessState)
	if c.Terminated {
		time.Sleep(signalTime)
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	output := p.output.String()
	if frozen > 0 {
		c.Failure = tb.Failure{Identity: tb.Identity{Kind: tb.Timeout}, Hung: true, Message: fmt.Sprintf("hung: the whole process stood still for %v", frozen)}
	} else if report := lastReport(output, p.cmd.ProcessState.ExitCode()); report >= 0 {
		why := causeOf(output[report:])
		c.MapRace = why == mapRace
		c.Failure, output = crashParser{p.hello.Layout, w.Target}.parse(output[report:], why), output[:report]
	} else {
		c.Failure = tb.Failure{Identity: tb.Identity{Kind: tb.Crash}, Message: fmt.Sprintf("the process ended with %v; os.Exit and log.Fatal leave no stack", p.cmd.ProcessState)}
		if c.Terminated {
			c.Failure.Message = fmt.Sprintf("the process was ended (%v); the system does that when memory runs out", p.cmd.ProcessState)
		}
	}
	// The memory may have been used up by earlier steps, so no step is blamed.
	if c.Failure.Kind != tb.Memory {
		c.Failure.Pos = w.Target.Package.PortablePos(cmp.Or(c.Failure.Pos, c.Action))
	}
	c.Output = replayOutput(output)
	return nil, c, nil
}

// makePortable removes this machine's folders from the positions in a reply's failures.
func (w *Worker) makePortable(r *wire.Reply) {
	roots := w.Target.Package.Roots
	move := func(f *tb.Failure) {
		f.Pos, f.Inner, f.Stack = roots.PortablePos(f.Pos), roots.PortablePos(f.Inner), roots.PortableText(f.Stack)
	}
	var findings []*runner.Finding
	if s := r.Searched; s != nil && s.Suspended != nil {
		findings = slices.Concat(s.Sum.Findings, s.Suspended.Sum.Findings)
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
