package walk

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// This file finds guards and variables that change the state. It compares digests of the state's
// memory around some of their calls. A function that changes nothing is never called more often
// than it would be otherwise.

const (
	// watchesPerTest is how many calls of one function are watched in a test, and
	// totalWatchesPerTest how many of all functions together.
	watchesPerTest, totalWatchesPerTest = 16, 128
	// changesToReport is how often a function must be seen to change the state before it is
	// reported. A single change might come from a timer that fired during the call.
	changesToReport = 2
	// repeats is how often a function is called again to see whether its result changes.
	repeats = 8
)

// purity is a walker's record of the functions that it watches.
type purity struct {
	checksPurity bool
	watched      map[tally.Flaw]*watchCount // keyed by the flaw that would be reported for the function
	watchedTest  *Test
	watches      int // in watchedTest
}

type watchCount struct {
	test    *Test
	calls   int // in test
	changes int
}

// watchGuards wraps each guard in a call of watch. The group must have its own copy of the model.
func (w *Walker) watchGuards(group *modelGroup) {
	stateType := group.effective.Type
	for _, s := range group.effective.States {
		s.UseChecks = true // so that the guards are taken from Checks
		checks := s.Checks
		for _, e := range s.Open {
			for i, g := range e.Transition.Guards {
				flaw := tally.Flaw{Kind: tally.SideEffect, Transition: e.Transition.Name, Guard: g.Name, Pos: g.Pos}
				checks[i].Holds = func(state graph.Subject) (held bool) {
					w.watch(group, flaw, stateType, state, func() { held = g.Holds(state) }, func() bool { return g.Holds(state) != held })
					return held
				}
			}
			checks = checks[len(e.Transition.Guards):]
		}
	}
}

// snapshotWatched is Instance.snapshotCells for a test that checks purity.
func (w *Walker) snapshotWatched(in *Instance) {
	for i, c := range in.cells {
		v := in.model.Variables[i]
		flaw := tally.Flaw{Kind: tally.SideEffect, Guard: v.Name, Pos: v.Pos}
		w.watch(in.group, flaw, in.model.Type, in.value, func() { c.Snapshot(in.value) }, func() bool { return c.Changed(in.value) })
	}
}

// watch runs call, and records the flaw if the call changes the state. A type with its own API may
// keep caches and statistics, so a change inside such a type counts only if the function then
// gives a different result. differs calls the function again, and reports whether it does.
func (w *Walker) watch(group *modelGroup, flaw tally.Flaw, stateType reflect.Type, state unsafe.Pointer, call func(), differs func() bool) {
	test, count := w.test, w.countWatch(flaw)
	if count == nil || state == nil || w.calls != nil && len(w.calls.inFlight) > 0 {
		call()
		return
	}
	if stateType.Kind() == reflect.Pointer {
		stateType = stateType.Elem()
	}
	digest := func() value.Digest {
		defer w.showProgress() // a state with many guards takes many digests, which is not the step's time
		return value.DigestOf(stateType, state)
	}
	before := digest()
	call()
	test.exitIfEnded() // the call may have outlasted the StepTimeout
	after := digest()
	changed := after.Open != before.Open
	for i := 0; i < repeats && !changed && after != before; i++ {
		changed = !returnsNormally(func() { changed = differs() }) || changed
	}
	test.exitIfEnded()
	if !changed {
		return
	}
	count.changes++
	// If the test has goroutines of its own, one of those may have made the change.
	if count.changes != changesToReport || len(descendantStacks(source.Goroutines(), int(w.goroutine.Load()), "")) > 0 {
		return
	}
	flaw.Message = fmt.Sprintf("guard %q of %q changes the state", flaw.Guard, flaw.Transition)
	if flaw.Transition == "" {
		flaw.Message = fmt.Sprintf("variable %q changes the state", flaw.Guard)
	}
	flaw.Message += "\nIt is called more often in a search than in a replay, so a failure may not repeat. Make the change in an action."
	group.Flaws = append(group.Flaws, flaw)
	w.publish()
}

// countWatch returns the record of a function whose next call is to be watched, or nil.
func (w *Walker) countWatch(flaw tally.Flaw) *watchCount {
	if w.watchedTest != w.test {
		w.watchedTest, w.watches = w.test, 0
	}
	if w.watched == nil {
		w.watched = map[tally.Flaw]*watchCount{}
	}
	count := w.watched[flaw]
	if count == nil {
		count = &watchCount{}
		w.watched[flaw] = count
	}
	if count.test != w.test {
		count.test, count.calls = w.test, 0
	}
	// Every function gets its first calls watched, however many functions there are.
	if count.changes >= changesToReport || count.calls >= watchesPerTest || count.calls >= changesToReport && w.watches >= totalWatchesPerTest {
		return nil
	}
	count.calls++
	w.watches++
	return count
}
