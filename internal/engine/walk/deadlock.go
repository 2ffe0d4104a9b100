package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
)

// This file describes the goroutines that a scheduler finds blocked, spinning or leaked.

// reportBlockedWalk fails a test whose Setup, action, check or property can never go on.
func (w *Walker) reportBlockedWalk(t *Test) {
	reports, gaveUp := w.scheduler.Reports()
	if t.Failed() {
		return
	}
	var all []source.Goroutine
	if w.Detail == Explaining {
		all = source.Goroutines()
	}
	f := w.blockedWalkFailure(reports, all)
	f.TimedOut = gaveUp
	noteGivingUp(f)
	t.Report(*f)
}

func noteGivingUp(f *tb.Failure) {
	if f.TimedOut && !strings.HasPrefix(f.Message, "livelock") {
		f.Message += "\ntimers were still firing, but the scheduler has given up after 100,000 of them"
	}
}

func (w *Walker) blockedWalkFailure(reports []schedule.Report, all []source.Goroutine) *tb.Failure {
	f := &tb.Failure{Identity: tb.Identity{Kind: tb.Stuck}}
	f.Message = cmp.Or(verdictOn(reports), "deadlock or lost wake-up") + ": " + w.nameOf(schedule.Name{}) + " never ends"
	for i := range reports {
		if reports[i].Name == (schedule.Name{}) {
			reports[i].ID, f.Pos = int(w.goroutine.Load()), reports[i].Site.Pos()
		}
	}
	w.describeGoroutines(f, reports, all, func(schedule.Name) string { return "" })
	return f
}

// verdictOn returns "livelock" if a goroutine spins, "deadlock" if one waits for a lock, and otherwise "".
func verdictOn(reports []schedule.Report) string {
	switch {
	case slices.ContainsFunc(reports, func(r schedule.Report) bool { return r.Spinning }):
		return "livelock"
	case slices.ContainsFunc(reports, func(r schedule.Report) bool { return len(r.Holders) > 0 }):
		return "deadlock"
	}
	return ""
}

func (w *Walker) leakFailure(left []schedule.Report) *tb.Failure {
	first := slices.MinFunc(left, func(a, b schedule.Report) int { return cmp.Compare(a.StartedAt.Pos(), b.StartedAt.Pos()) })
	f := &tb.Failure{
		Identity: tb.Identity{Kind: tb.Timeout, Pos: cmp.Or(first.StartedAt.Pos(), w.cfg.Model.Pos)},
		Message:  "goroutines outlive the test: they have leaked, unless a Cleanup should stop them", During: tb.InCleanup,
	}
	w.describeGoroutines(f, left, nil, func(schedule.Name) string { return "" })
	return f
}

// describeGoroutines adds to a failure where each goroutine is, and who holds what it waits for. A dump
// gives their stacks, and may be nil. why may say why a call should have returned.
func (w *Walker) describeGoroutines(f *tb.Failure, reports []schedule.Report, all []source.Goroutine, why func(schedule.Name) string) {
	const mostShown = 16
	var lines, stacks []string
	for _, r := range reports[:min(len(reports), mostShown)] {
		name, doing := w.nameOf(r.Name), cmp.Or(r.Doing, "waits in code that is not instrumented")
		if r.IsCleanup {
			name = "the cleanup"
		} else if r.StartedAt != "" {
			name += ", started at " + r.StartedAt.Line() + ","
		}
		if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return g.ID == r.ID }); i >= 0 {
			if r.Doing == "" {
				doing += ", at " + all[i].Stack.Innermost().Short()
			}
			stack := all[i].Stack
			for len(stack) > 1 && stack[0].Package() == "reflect" { // the hook for select uses it
				stack = stack[1:]
			}
			stacks = append(stacks, strings.TrimSuffix(name, ",")+"\n"+stack.String())
		}
		lines = append(lines, name+" "+doing)
		for _, h := range r.Holders[:min(len(r.Holders), mostShown)] {
			line := fmt.Sprintf("  %s holds that lock, since %v", w.nameOf(h.Name), h.Site)
			if h.Ended {
				line += ", and has ended without unlocking"
			}
			lines = append(lines, line)
		}
		if r.Behind != nil {
			lines = append(lines, fmt.Sprintf("  %s waits to write, and goes before any new reader", w.nameOf(*r.Behind)))
		}
		if reason := why(r.Name); reason != "" {
			lines = append(lines, "  "+reason)
		}
	}
	if more := len(reports) - mostShown; more > 0 {
		lines = append(lines, "and "+text.Count(more, "more goroutine"))
	}
	f.Message, f.Stack = strings.Join(append([]string{f.Message}, lines...), "\n"), strings.Join(stacks, "\n\n")
}

func (w *Walker) nameOf(n schedule.Name) string {
	switch {
	case n.IsCall():
		return w.labelOf(n.Step)
	case n.Nth > 0:
		return n.Goroutine(w.cfg.Model.Property)
	case w.cfg.Model.Property:
		return "the property"
	case w.phase == acting:
		return w.labelOf(w.Tape.running())
	case w.phase == settingUp:
		return "Setup"
	}
	return "the model"
}
