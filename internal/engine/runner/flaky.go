package runner

import (
	"context"
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// divergence names the first step at which a replay differed from the original. It is not
// informative if all that is known is that the last step passed.
func divergence(original, replayed *trace.Trace, failure *tb.Failure) (description string, informative bool) {
	a, b := original.Completed().Steps, replayed.Completed().Steps
	at := func(i int, how string) string {
		if original.Property {
			return "in the replay, " + strings.Replace(how, "it was not enabled", "a Require was false", 1)
		}
		return fmt.Sprintf("the replay first differed at step %d, %s: %s", i, a[i].Call(), how)
	}
	for i := range a {
		last := i == len(a)-1
		if i == len(b) && failure != nil {
			return at(i-1, "it failed in another way: "+failure.Headline()), true
		}
		if i == len(b) && a[i].AtEnd { // a check that passes leaves no entry, unless it draws
			break
		}
		if i == len(b) || a[i].Transition != b[i].Transition || a[i].By != b[i].By {
			return at(i, strings.TrimSuffix("it was not enabled: "+replayed.Obstacle, ": ")), true
		}
		if how := choiceDivergence(a[i], b[i], last); how != "" {
			return at(i, how), true
		}
		if !last && (a[i].To != b[i].To || a[i].Outcome != b[i].Outcome) {
			return at(i, fmt.Sprintf("it had another outcome, and led to %q", b[i].To)), true
		}
	}
	if failure != nil {
		return at(len(a)-1, "it failed in another way: "+failure.Headline()), true
	}
	return at(len(a)-1, "it passed"), false
}

// choiceDivergence says how a replayed step's choices differed from the original's, or is "". The
// step that failed may have ended before it drew them all.
func choiceDivergence(original, replayed *trace.Step, failed bool) string {
	for i := range min(len(original.Choices), len(replayed.Choices)) {
		was, is := &original.Choices[i], &replayed.Choices[i]
		if was.Name != is.Name {
			return fmt.Sprintf("it drew %q in place of %q", is.Name, was.Name)
		}
		if was.Lo != is.Lo || was.Hi != is.Hi {
			return fmt.Sprintf("the range of %q had been %s, and was now %s", was.Name, rangeOf(was), rangeOf(is))
		}
	}
	if len(original.Choices) != len(replayed.Choices) && !failed {
		return "it made other choices: " + replayed.Call()
	}
	return ""
}

func rangeOf(c *trace.Choice) string {
	if c.IsPick() {
		return "one of " + text.Count(int64(c.Hi)+1, "element")
	}
	return c.Bounds()
}

// leakedState is the cause of a failure that depends on the tests before it.
const leakedState = "something is left over from one test to the next, in a global or a variable that the tests share"

// onlyAfterOthers describes a finding whose shrunk trace passed in a new process.
const onlyAfterOthers = "it repeats after other tests, but not in a new process; " + leakedState

// checkLeakedState looks for state that leaks between tests. If a test that passed before now fails
// like the finding, then every replay fails, and the shrunk trace is not the cause. The finding is
// then restored to how it was found.
func (r *Run) checkLeakedState(ctx context.Context, f, found *Finding, late func() bool) {
	passed, driver := "test 1", r.firstTest
	switch {
	case found.Test > 0:
	case found.During == tb.InAction && found.Trace.Len() > 1: // a guard or a cleanup may not have run on the way
		half := &trace.Trace{Steps: found.Trace.Steps[:1+found.Trace.Len()/2]}
		passed, driver = "the first half of this test", func() walk.Driver { return &walk.Script{Trace: half} }
	default:
		return
	}
	for range confirmations { // fewer might be bad luck with a failure that is merely frequent
		if late() {
			f.LeakUnchecked = true
			return
		}
		one, _, _ := r.RunOne(ctx, driver(), false)
		if ctx.Err() != nil { // the context's end may have caused a failure, or prevented one
			f.LeakUnchecked = true
			return
		}
		if again := one.Finding(f.Identity); again == nil || found.Test <= 0 && again.During != tb.InAction {
			return
		}
	}
	*f = *found
	f.Trace, f.Flaky = f.Trace.Completed(), passed+" passed before, and fails now; "+leakedState
}

// firstTest returns the driver of the search's first test.
func (p *Plan) firstTest() walk.Driver {
	s := p.NewSearcher()
	s.Begin(search.FirstBatch)
	return s.Next()
}
