package remote

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/child"
	"github.com/gombat/gombat/internal/runner"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/wire"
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
	if d.Terminated = frozen == 0 && child.Terminated(p.cmd.ProcessState); d.Terminated {
		time.Sleep(signalTime)
	}
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	output := p.output.String()
	if frozen > 0 {
		d.Failure = tb.Failure{Identity: tb.Identity{Kind: tb.Timeout}, Stuck: true, Message: fmt.Sprintf("hung: the whole process stood still for %v", frozen)}
	} else if report := lastReport(output, p.cmd.ProcessState.ExitCode()); report >= 0 {
		d.Failure, output = autopsy{p.hello, w.Target}.read(output[report:]), output[:report]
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

// An autopsy reads the runtime's report on a worker.
type autopsy struct {
	wire.Hello
	target *Target
}

func (a autopsy) read(report string) tb.Failure {
	headline, _, _ := strings.Cut(report, "\n")
	if strings.HasPrefix(headline, "WARNING") {
		return a.race(report)
	}
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Crash}, Message: headline}
	goroutines := source.ParseDump(report)
	if headline == wire.OverLimit {
		f.Kind, f.Message = tb.Memory, fmt.Sprintf("the process passed its memory limit of %s", humanize.IBytes(a.target.Orders.MemoryLimit))
	} else {
		goroutines = goroutines[:min(1, len(goroutines))] // the one that crashed comes first
	}
	for _, g := range goroutines {
		stack, own := a.users(g.Stack)
		if len(own) == 0 || f.Kind == tb.Memory && slices.ContainsFunc(stack, isTestRunner) {
			continue
		}
		if f.Stack = a.show(stack); f.Kind == tb.Crash {
			f.Pos = own[0]
		}
		if strings.Contains(headline, "stack overflow") {
			f.Pos = recurring(own)
		}
		break
	}
	return f
}

func isTestRunner(f source.Frame) bool { return strings.HasPrefix(f.Function, "testing.") }

// users returns a stack without the engine's frames, and the positions in it that are
// not in the standard library.
func (a autopsy) users(stack source.Stack) (shown source.Stack, own []source.Pos) {
	for _, f := range stack {
		rest, ours := strings.CutPrefix(string(f.Pos), a.ModuleRoot)
		if ours && source.InEngine(rest) {
			continue
		}
		if shown = append(shown, f); a.StandardRoot == "" || !strings.HasPrefix(string(f.Pos), a.StandardRoot) {
			own = append(own, f.Pos)
		}
	}
	return shown, own
}

func (a autopsy) show(stack source.Stack) string {
	for i := range stack {
		stack[i].Pos = a.target.Package.Roots.Pos(stack[i].Pos)
	}
	return stack.String()
}

// recurring returns the same position for an endless recursion, wherever in its cycle
// the stack happened to run out.
func recurring(positions []source.Pos) source.Pos {
	sorted := slices.Sorted(slices.Values(positions))
	for i := 2; i < len(sorted); i++ {
		if sorted[i] == sorted[i-2] {
			return sorted[i]
		}
	}
	return positions[0]
}

var (
	raceAccess = regexp.MustCompile(`(?m)^((?:Previous )?(?i:atomic )?(?i:read|write)) at .*:\n((?:  .*\n)+)`)
	raceFrame  = regexp.MustCompile(`(?m)^  (\S.*)\(\)\n +(.*:\d+)`)
)

// race reads the race detector's report. A race is known by the lesser of its two lines,
// since either access may come first.
func (a autopsy) race(report string) tb.Failure {
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Race}, Message: "data race"}
	var stacks []string
	for _, access := range raceAccess.FindAllStringSubmatch(report, 2) {
		var stack source.Stack
		for _, frame := range raceFrame.FindAllStringSubmatch(access[2], -1) {
			if !strings.HasPrefix(frame[1], "runtime.") {
				stack = append(stack, source.Frame{Function: frame[1], Pos: source.Pos(frame[2])})
			}
		}
		shown, own := a.users(stack)
		if len(own) > 0 {
			f.Pos = min(cmp.Or(f.Pos, own[0]), own[0])
		}
		stacks = append(stacks, strings.ToLower(access[1])+":\n"+a.show(shown))
	}
	f.Stack = strings.Join(stacks, "\n\n")
	return f
}

// relocate makes the positions of a reply's failures portable.
func (w *Worker) relocate(r *wire.Reply) {
	roots := w.Target.Package.Roots
	move := func(f *tb.Failure) { f.Pos, f.Stack = roots.Pos(f.Pos), roots.Text(f.Stack) }
	var findings []*runner.Finding
	if s := r.Searched; s != nil && s.Open != nil {
		findings = slices.Concat(s.Sum.Findings, s.Open.Sum.Findings)
	} else if s != nil {
		findings = s.Sum.Findings
	} else if r.Replayed == nil {
		return
	} else if findings = r.Replayed.Sum.Findings; r.Replayed.Failure != nil {
		move(r.Replayed.Failure)
	}
	for _, f := range findings {
		move(&f.Failure)
	}
}
