//go:build demo

package collections

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

// TestAllFlaws runs the model of a list and its iterators with three flaws at once, for
// benchmarks/campaign/curves: a guard established in Setup, one checked by the caller, and
// one that is too strong.
func TestAllFlaws(t *testing.T) {
	m := failFastModel(newVersionedList)
	m.Transition("measure").When("has a list", func(l *failFast) bool { return l.sut != nil })
	m.Transition("checked remove").When("not empty", (*failFast).notEmpty).Do(func(l *failFast, t *mbt.T) {
		t.Require("not empty", l.notEmpty())
		l.removeAt(t)
	})
	m.Transition("clear under a crowd").
		When("crowded", func(l *failFast) bool { return l.iterators.active() > maxChildren }).
		Do((*failFast).clear)
	mbt.Run(t, m)
}
