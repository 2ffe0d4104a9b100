package mbt_test

import (
	"sync"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

type disk struct {
	fails  func(name string) bool
	faults int
}

func diskModel(action func(*disk, *mbt.T)) *mbt.Model[*disk] {
	m := mbt.New[*disk]("disk")
	m.Setup(func(t *mbt.T) *disk { return &disk{fails: t.Fault} })
	m.Transition("save").Do(action)
	return m
}

func TestManyTestsHaveNoFaultAndMostOthersOneOrTwo(t *testing.T) {
	m := diskModel(func(d *disk, _ *mbt.T) {
		if d.fails("write") {
			d.faults++
		}
	})
	var tests [4]int
	var fired int64
	m.AtEnd("count", func(d *disk, _ *mbt.T) { tests[min(d.faults, 3)]++; fired += int64(d.faults) })
	res := passingRun(t, m, mbt.Tests(400))
	if tests[0] < 100 || tests[1]+tests[2] < 2*tests[3] || tests[3] == 0 {
		t.Errorf("tests by their number of faults: %v", tests)
	}
	items := res.Coverage.Items(coverage.Faults)
	if len(items) != 1 || items[0].Fault != "write" || items[0].Count != fired {
		t.Errorf("%d have fired, but coverage has %v", fired, items)
	}
}

func TestATraceHasOnlyTheFaultThatMattersAndOutlivesOtherOperations(t *testing.T) {
	model := func(otherOperations int) mbt.Runnable {
		return diskModel(func(d *disk, t *mbt.T) {
			for range otherOperations {
				d.fails("read")
			}
			d.fails("write")
			var second bool
			var other sync.WaitGroup
			other.Go(func() { second = d.fails("write") })
			other.Wait()
			if second {
				t.Error("the second write has failed")
			}
		})
	}
	f := soleFailure(t, model(1))
	mustBe(t, "route", routeOf(f), "save")
	mustBe(t, "faults", f.Trace.Steps[0].Faults, map[string][]int{"write": {2}})
	mustMention(t, f.String(), `fault "write", the 2nd time`)
	for _, operations := range []int{0, 5} {
		mustFailAs(t, explore(t, model(operations), mbt.Replay(f.Trace)), "assertion", "the second write")
	}
}

func TestAScenarioWhoseFaultDoesNotFireDoesNotFit(t *testing.T) {
	scenario := mbt.Trace{Steps: []mbt.Step{{Transition: "save", Faults: map[string][]int{"wirte": {1}}}}}
	mustFailAs(t, explore(t, diskModel(func(d *disk, _ *mbt.T) { d.fails("write") }), mbt.Replay(scenario)), "misfit", "wirte")
}

func TestNoFaultFiresInSetupAtEndOrACleanup(t *testing.T) {
	never := func(t *mbt.T) { mbt.Equal(t, "fired", t.Fault("sync"), false) }
	m := mbt.New[*gauge]("quiet")
	m.Setup(func(t *mbt.T) *gauge {
		never(t)
		t.Cleanup(func() { never(t) })
		return &gauge{}
	})
	m.Transition("raise").Do((*gauge).raise)
	m.AtEnd("end", func(_ *gauge, t *mbt.T) { never(t) })
	mustBe(t, "warned", hasWarning(passingRun(t, m, mbt.Tests(100)), coverage.NeverFired), true)
}

func TestAFaultAmongOverlappingCallsShrinksToOneClient(t *testing.T) {
	var mu sync.Mutex
	m := diskModel(func(d *disk, t *mbt.T) {
		var torn bool
		t.Call(func() {
			mu.Lock()
			defer mu.Unlock()
			torn = !d.fails("write") && d.fails("write")
		})
		mbt.Equal(t, "torn", torn, false)
	})
	m.Clients(3)
	for seed := range uint64(10) {
		f := soleFailure(t, m, mbt.Seed(seed))
		if routeOf(f) != "save" || f.Flaky {
			t.Errorf("seed %d:\n%v", seed, f)
		}
	}
}
