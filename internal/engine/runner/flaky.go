package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// divergence names the first step at which a replay differed from the original.
func divergence(original, replayed *trace.Trace, failure *tb.Failure) string {
	a, b := original.Completed().Steps, replayed.Completed().Steps
	i, how := 0, "it passed"
	for ; i < len(a); i++ {
		if i == len(b) && failure != nil {
			i--
			break
		}
		if i == len(b) || a[i].Transition != b[i].Transition || a[i].By != b[i].By {
			how, failure = "it was not enabled", nil
			break
		}
		if !slices.EqualFunc(a[i].Choices, b[i].Choices, sameRequest) && i < len(a)-1 {
			how, failure = fmt.Sprintf("it made other choices, or had other ranges: %s", b[i].Call()), nil
			break
		}
		if i == len(a)-1 {
			break
		}
		if a[i].To != b[i].To || a[i].Outcome != b[i].Outcome {
			how, failure = fmt.Sprintf("it had another outcome, and led to %q", b[i].To), nil
			break
		}
	}
	if failure != nil {
		how = "it failed in another way: " + failure.Headline()
	}
	return fmt.Sprintf("the replay first differed at step %d, %s: %s", i, a[i].Call(), how)
}

func sameRequest(a, b trace.Choice) bool { return a.Name == b.Name && a.Lo == b.Lo && a.Hi == b.Hi }

// leftovers is the cause of a failure that depends on the tests before it.
const leftovers = "state is left over from one test to the next, in a global or a variable that is captured from outside Setup"

// OnlyAfterOthers is the flakiness of a finding whose shrunk trace passed in a new process.
const OnlyAfterOthers = "it repeats after other tests, but not in a new process; " + leftovers

// checkLeftovers puts a shrunk finding back as it was found, if what had passed before it now
// fails in the same way. Every replay then fails, and the shrunk trace is not the cause.
func (r *Run) checkLeftovers(ctx context.Context, f, found *Finding, late func() bool) {
	passed, driver := "test 1", r.firstTest
	switch {
	case found.Test > 0:
	case found.During == "" && found.Trace.Len() > 1: // a guard or a cleanup may not have run on the way
		half := &trace.Trace{Steps: found.Trace.Steps[:1+found.Trace.Len()/2]}
		passed, driver = "the first half of this test", func() walk.Driver { return &walk.Script{Trace: half} }
	default:
		return
	}
	for range confirmations { // fewer might be bad luck with a failure that is merely frequent
		one, _, _ := r.RunOne(ctx, driver(), false, false)
		if again := one.Finding(f.Identity); again == nil || late() || found.Test <= 0 && again.During != "" {
			return
		}
	}
	*f = *found
	f.Trace, f.Flaky = f.Trace.Completed(), passed+" passed before, and fails now; "+leftovers
}

// firstTest returns the driver of the search's first test.
func (p *Plan) firstTest() walk.Driver {
	s := p.NewSearcher()
	s.Begin(0)
	return s.Next()
}
