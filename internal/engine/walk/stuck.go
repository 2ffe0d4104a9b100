package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
)

// reportStuck fails the test for some calls, or a cleanup, that have not returned, unless it has failed
// already. why says why one of them should have.
func (w *Walker) reportStuck(stuck []*call, why func(*call) string) {
	t, c := w.test, w.calls
	c.foundStuck = true
	if t.Failed() {
		return
	}
	// A dump takes longer than many tests in a bubble, so there only the last replay makes one.
	var all []source.Goroutine
	if c.waiter.timedOut() || w.Detail == Explaining {
		all = source.Goroutines()
	}
	f := w.stuckFailure(stuck, c.inFlight, all, why)
	if w.scheduler != nil {
		reports, _ := w.scheduler.Reports()
		f.Message = strings.TrimPrefix(verdictOn(reports)+": "+f.Headline(), ": ")
		w.describeGoroutines(f, reports, all, func(n schedule.Name) string {
			if i := slices.IndexFunc(stuck, func(k *call) bool { return n.IsCall() && k.step == n.Step }); i >= 0 {
				return why(stuck[i])
			}
			return ""
		})
	}
	f.TimedOut = c.waiter.timedOut()
	if w.scheduler != nil {
		noteGivingUp(f)
	}
	w.hung = w.hung || f.Spinning
	t.Report(*f)
	t.Locate(func(f *tb.Failure) {
		if w.phase == cleaningUp && stuck[0].in == nil {
			f.During = tb.InCleanup
		}
		w.markFailedStep(f, firstDeclared(stuck).step)
	})
}

// firstDeclared returns the call that gives a failure its identity. The order of the steps would not do,
// since shrinking changes it.
func firstDeclared(calls []*call) *call {
	return slices.MinFunc(calls, func(a, b *call) int { return a.transition.ID - b.transition.ID })
}

// stuckFailure describes the stuck calls, and then the others that are in flight.
func (w *Walker) stuckFailure(stuck, inFlight []*call, all []source.Goroutine, why func(*call) string) *tb.Failure {
	const mostShown = 8
	f := &tb.Failure{Identity: tb.Identity{Kind: tb.Stuck, Pos: w.cfg.Model.Pos}}
	lines := []string{"a cleanup stays blocked"}
	if first := firstDeclared(stuck); first.in != nil {
		f.Pos, f.Transition = first.transition.ActionPos, first.transition.Name
		lines[0] = fmt.Sprintf("the call of %q stays blocked, although it must return", f.Transition)
	}
	others := slices.DeleteFunc(slices.Clone(inFlight), func(k *call) bool { return slices.Contains(stuck, k) })
	var stacks []string
	for n, k := range slices.Concat(stuck, others)[:min(len(stuck)+len(others), mostShown)] {
		label, state := "the cleanup", "is blocked"
		if k.in != nil {
			label = w.labelOf(k.step)
		}
		if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return int64(g.ID) == k.thread.id }); i >= 0 {
			g := all[i]
			if strings.HasPrefix(g.Status, "runn") {
				state, f.Spinning = "is still running", w.cfg.Bubble == nil
			}
			state += fmt.Sprintf(" at %s [%s]", cmp.Or(g.Stack.Innermost(), f.Pos).Short(), g.Status)
			stacks = append(stacks, stackOf(g, label))
		}
		lines = append(lines, label+" "+state)
		if n < len(stuck) && why(k) != "" {
			lines = append(lines, "  "+why(k))
		}
	}
	f.Message, f.Stack = strings.Join(lines, "\n"), strings.Join(stacks, "\n\n")
	return f
}

// labelOf names a step of the tape, as in "step 3, put(k=1),".
func (w *Walker) labelOf(step int) string {
	switch s := w.Tape.step(step); {
	case step == 0:
		return "a call in Setup"
	case s.AtEnd:
		return fmt.Sprintf("a call in AtEnd %q", s.Transition)
	default:
		return fmt.Sprintf("step %d, %s,", step, s.Call())
	}
}

func (w *Walker) whyDue(k *call) string {
	ref := k.op.reference
	if k.op.ready == nil {
		return fmt.Sprintf("a call on %q is always ready; if it may wait for another step, use CallWhen", ref.name)
	}
	return fmt.Sprintf("it is ready in every order of the calls so far, as in the one that leaves %s = %s", ref.name, ref.spec.Render(ref.history.State(0)))
}

// stalledFailure returns the failure of a walk that has waited for calls in a bubble, where some goroutine
// neither ran to its end nor blocked in a way that synctest knows of. It returns nil for any other walk.
func (w *Walker) stalledFailure(t *Test, why string) *tb.Failure {
	c := t.calls.Load()
	if c == nil || c.inWait.Load() == nil {
		return nil
	}
	calls := slices.DeleteFunc(slices.Clone(*c.inWait.Load()), (*call).returned)
	if len(calls) == 0 {
		return nil
	}
	all := source.Goroutines()
	f := w.stuckFailure(calls, nil, all, func(*call) string { return "" })
	f.Message += "\n" + why
	if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return int64(g.ID) == calls[0].thread.id }); i >= 0 {
		f.Message += bubbleAdvice(all, all[i].Bubble)
		f.Spinning = strings.HasPrefix(all[i].Status, "runn")
	}
	return f
}
