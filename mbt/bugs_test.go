package mbt_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// twoBugsAtOneCheck has a frequent bug in rename and a rare one in compact. Either write leads to them.
func twoBugsAtOneCheck() mbt.Runnable {
	type store struct{ got, want int }
	m := zeroed[store]("store")
	for _, name := range []string{"put", "replace"} {
		m.Transition(name).Do(func(s *store, t *mbt.T) { s.want = t.Int("v", 0, 99); s.got = s.want })
	}
	m.Transition("rename").Do(func(s *store, _ *mbt.T) { s.got %= 90 })
	m.Transition("compact").Do(func(s *store, _ *mbt.T) {
		if s.got == 7 {
			s.got = 0
		}
	})
	m.Transition("get").Do(func(s *store, t *mbt.T) { mbt.Equal(t, "value", s.got, s.want) })
	return m
}

// waysOf returns the transitions of each way to reach a bug, sorted.
func waysOf(f mbt.Failure) (ways []string) {
	for _, way := range append(f.Others, f.Trace) {
		var names []string
		for _, s := range way.Steps {
			names = append(names, s.Transition)
		}
		ways = append(ways, strings.Join(names, " "))
	}
	slices.Sort(ways)
	return ways
}

func TestTwoBugsThatOneCheckSeesAreTwoFailures(t *testing.T) {
	one := explore(t, twoBugsAtOneCheck(), mbt.MaxFailures(9), mbt.Tests(3000))
	var got []string
	for _, f := range one.Failures {
		got = append(got, strings.Join(waysOf(f), ", "))
		if !strings.Contains(f.String(), "one of several bugs behind") {
			t.Errorf("the failure does not say that it shares its tests:\n%v", f)
		}
	}
	slices.Sort(got)
	if want := []string{"put compact get, replace compact get", "put rename get, replace rename get"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	many := explore(t, twoBugsAtOneCheck(), mbt.MaxFailures(9), mbt.Tests(3000), mbt.Workers(5))
	if a, b := fmt.Sprint(one.Failures), fmt.Sprint(many.Failures); a != b {
		t.Errorf("one worker reports\n%s\nand five\n%s", a, b)
	}
}

func TestOneBugThatAnyTransitionBringsToLightIsOneFailure(t *testing.T) {
	m := zeroed[int]("bounded")
	for _, name := range []string{"add", "insert", "replace"} {
		m.Transition(name).Do(func(n *int, _ *mbt.T) { *n++ })
	}
	m.Invariant("bounded", func(n *int, t *mbt.T) { mbt.Equal(t, "too many", *n > 2, false) })
	f := soleFailure(t, m, mbt.MaxFailures(9), mbt.Tests(300))
	if ways := waysOf(f); f.Count != 300 || !slices.Contains(ways, "add add add") || !slices.Contains(ways, "replace replace replace") {
		t.Errorf("%d tests failed, by %q; want 300, and a way for each transition", f.Count, ways)
	}
}

func TestWorkersShareAShortRunAndItsShrinking(t *testing.T) {
	var running, mostInSearch, mostInAll atomic.Int32
	var failures atomic.Int32
	m := mbt.New[*int]("slow")
	m.Setup(func(t *mbt.T) *int {
		n := running.Add(1)
		t.Cleanup(func() { running.Add(-1) })
		if failures.Load() == 0 {
			mostInSearch.Store(max(n, mostInSearch.Load()))
		} else if failures.Load() > 4 { // the search has ended by then
			mostInAll.Store(max(n, mostInAll.Load()))
		}
		time.Sleep(5 * time.Millisecond)
		return new(int)
	})
	m.Transition("add").Do(func(n *int, t *mbt.T) { *n += t.Int("n", 0, 9) })
	m.Transition("check").Do(func(n *int, t *mbt.T) {
		if *n > 20 {
			failures.Add(1)
			t.Fatal("too much")
		}
	})
	many := soleFailure(t, m, mbt.Tests(8), mbt.Workers(4))
	if mostInSearch.Load() < 2 || mostInAll.Load() < 2 || running.Load() != 0 {
		t.Errorf("at most %d tests and %d replays ran at once, and %d still run", mostInSearch.Load(), mostInAll.Load(), running.Load())
	}
	if one := soleFailure(t, m, mbt.Tests(8)); one.String() != many.String() {
		t.Errorf("one worker reports\n%v\nand four\n%v", one, many)
	}
}
