package search

import (
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/walk"
)

// faultBudgets has the most faults of a test, one for each. Tests without any reach the states that
// faults would cut off.
var faultBudgets = [...]int{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 12}

// randomFaults plans the faults of a test, without knowing how many chances there will be. The odds for a
// name fall with its count. So a rare operation is hit as often as a frequent one, and early calls
// as often as late ones.
func randomFaults(seed uint64) walk.FaultPlan {
	r := rng{value.Mix(seed, 1)}
	budget := faultBudgets[r.intN(len(faultBudgets))]
	delay := [...]int{1, 1, 4, 16, 48}[r.intN(5)]
	if budget > 3 {
		delay = 1
	}
	again := false // the next operation fails too, as a retry or a rollback may
	return func(_ string, nth int) bool {
		if budget == 0 || !again && r.intN(delay+min(nth, 256/budget)) > 0 {
			return false
		}
		budget, again = budget-1, r.intN(4) == 0
		return true
	}
}
