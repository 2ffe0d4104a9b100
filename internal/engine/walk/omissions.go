package walk

import (
	"sync/atomic"

	"github.com/gombat/gombat/internal/engine/graph"
)

// An analysis credits each change of the state to one step and its arguments. So its tests have one
// client, their calls run one at a time, and no fault fires.

// NotReady is what FalseRequire returns if an analysis has abandoned a step because its call might block.
const NotReady = "(the call is ready)"

// Omissions records which features of a model an analysis has gone without.
type Omissions struct{ faults, calls, notReady atomic.Bool }

// Sentences tells the user of each omission.
func (o *Omissions) Sentences(root *graph.Model) (sentences []string) {
	if o.calls.Load() || root.Clients > 1 {
		sentences = append(sentences, "Only one client acted, and no calls overlapped, since each step is studied by itself; mbtrun run overlaps them. Here, a Call that waits for another step counts as hung.")
	}
	if o.notReady.Load() {
		sentences = append(sentences, "A test ended wherever a CallWhen was not ready, since no other step could have released it.")
	}
	if o.faults.Load() {
		sentences = append(sentences, "No fault fired, since a step is studied by its arguments alone; mbtrun run lets faults fire.")
	}
	return sentences
}

// IsAnalysed reports whether the test is kept to what an analysis can sample.
func (w *Walker) IsAnalysed() bool { return w.cfg.Analysis != nil }

// beginAnalysedCall abandons the step if its call may block, which would look like a hang. The test then
// ends with no further check, since the action may have changed the model for the sake of that call.
func (w *Walker) beginAnalysedCall(op *operation) {
	w.cfg.Analysis.calls.Store(true)
	if op != nil && !op.isReady() {
		w.cfg.Analysis.notReady.Store(true)
		w.rejected, w.require, w.Limit, w.hasEndChecks = true, NotReady, 0, false
		panic(rejection{})
	}
}
