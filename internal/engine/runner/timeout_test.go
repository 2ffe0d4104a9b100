package runner

import (
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
)

// The plan is made outside the bubble and run inside it, so that a step can take a minute.
func TestStepTimeoutZeroIsNoLimit(t *testing.T) {
	hangs := func(timeout *time.Duration) (hung bool) {
		b := graph.New("slow", reflect.TypeFor[*int]())
		setup := func(graph.Handle) graph.Subject { return graph.Subject(new(int)) }
		sleep := func(graph.Subject, graph.Handle) { time.Sleep(time.Minute) }
		b.Setup(graph.Wrap(setup, setup))
		b.Transition("sleep").Do(graph.Wrap(sleep, sleep))
		plan, err := NewPlan(b, Settings{Overrides: Overrides{Tests: 1, Steps: 1, StepTimeout: timeout}}, Host{Env: &tb.Env{}})
		if err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			run := plan.Start()
			run.Search(t.Context(), time.Time{})
			hung = len(run.Sum.Findings) > 0
			time.Sleep(time.Minute) // a hung step must end before the bubble does
		})
		return hung
	}
	if withDefault, withZero := hangs(nil), hangs(new(time.Duration(0))); !withDefault || withZero {
		t.Errorf("a step of a minute hung by default: %v; with a StepTimeout of 0: %v", withDefault, withZero)
	}
}
