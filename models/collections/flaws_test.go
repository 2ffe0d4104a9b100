package collections

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// Each test here adds one flaw to a model that has no warning. The first three are
// the causes in Table III of Artho, Gros and Rousset, "Precondition Coverage in
// Software Testing".

func TestGuardEstablishedInSetup(t *testing.T) {
	m := ringModel(stdRing())
	m.Transition("peek").When("has a ring", func(r *ringState) bool { return r.at != nil })

	checkOnlyWarning(t, m, "established in Setup", coverage.Warning{
		Kind: coverage.AlwaysTrue, Model: "ring", State: "main", Transition: "peek", Guard: "has a ring",
	})
}

func TestGuardCheckedByCaller(t *testing.T) {
	checkedPop := func(h *heapState, t *mbt.T) {
		t.Require("not empty", h.notEmpty())
		h.pop(t)
	}
	m := heapModel(stdHeap())
	m.Transition("checked pop").From("ordered").When("not empty", (*heapState).notEmpty).Do(checkedPop)

	checkOnlyWarning(t, m, "checked earlier in the same transition", coverage.Warning{
		Kind: coverage.AlwaysTrue, Model: "heap", State: "ordered", Transition: "checked pop", Guard: "not empty",
	})
}

func TestGuardCheckedByPrecedingTransition(t *testing.T) {
	m := heapModel(stdHeap())
	m.Transition("peek").From("ordered").To("peeked").When("not empty", (*heapState).notEmpty)
	m.Transition("take").From("peeked").To("ordered").When("not empty", (*heapState).notEmpty).Do((*heapState).pop)

	checkOnlyWarning(t, m, `every transition that enters the state: "peek"`, coverage.Warning{
		Kind: coverage.AlwaysTrue, Model: "heap", State: "peeked", Transition: "take", Guard: "not empty",
	})
}

func TestGuardTooStrong(t *testing.T) {
	m := failFastModel(newVersionedList)
	m.Transition("clear under a crowd").
		When("crowded", func(l *failFast) bool { return l.iterators.active() > maxChildren }).
		When("not empty", (*failFast).notEmpty).
		Do((*failFast).clear)

	checkOnlyWarning(t, m, `never evaluated: "not empty"`, coverage.Warning{
		Kind: coverage.AlwaysFalse, Model: "fail-fast list", State: "main", Transition: "clear under a crowd", Guard: "crowded",
	})
}

func TestDeadEnd(t *testing.T) {
	m := heapModel(stdHeap())
	m.Transition("start draining").From("ordered").To("draining")
	m.Transition("drain").From("draining").When("not empty", (*heapState).notEmpty).Do((*heapState).pop)

	checkOnlyWarning(t, m, "not empty", coverage.Warning{Kind: coverage.DeadEnd, Model: "heap", State: "draining"})
}

func TestStateWithNoWayIn(t *testing.T) {
	m := heapModel(stdHeap())
	m.Transition("take").From("peeked").To("ordered").When("not empty", (*heapState).notEmpty).Do((*heapState).pop)

	checkOnlyWarning(t, m, "peeked", coverage.Warning{
		Kind: coverage.NeverEvaluated, Model: "heap", State: "peeked", Transition: "take", Guard: "not empty",
	})
}

func TestChildNeverLaunched(t *testing.T) {
	m := ringModel(stdRing())
	m.Children(cursorModel())

	checkOnlyWarning(t, m, "cursor", coverage.Warning{Kind: coverage.NeverLaunched, Model: "cursor"})
}

// checkOnlyWarning checks that a model passes with one warning, whose message gives the cause.
func checkOnlyWarning(t *testing.T, m mbt.Runnable, cause string, want coverage.Warning) {
	t.Helper()
	result := explore(t, m)
	warnings := result.Coverage.Warnings()
	if len(result.Failures) > 0 || len(warnings) != 1 {
		t.Fatalf("want no failure and one warning; got %v and %v", result.Failures, warnings)
	}
	subject := func(w coverage.Warning) [5]string {
		return [...]string{string(w.Kind), w.Model, w.State, w.Transition, w.Guard}
	}
	if got := warnings[0]; subject(got) != subject(want) || !strings.Contains(got.Message, cause) {
		t.Errorf("want %q because of %q; got %q:\n%v", subject(want), cause, subject(got), got)
	}
}
