package observe

import (
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A fatal test is one that hangs or ends its process. It costs about a second, where other tests
// cost microseconds, so their number is limited.
const (
	maxFatalPerCall       = 2 // of one transition with the same arguments
	maxFatalPerTransition = 4
	maxFatalInSuite       = 3
	maxFatalTests         = 15
)

type fatalTests struct {
	fatalCount   int
	sawHang      bool // one step has used the full timeout, so later ones get a short one
	byCall       map[call]int
	byTransition map[transitionID]int
	skipped      []transitionID // transitions that were left untried somewhere
}

type call struct {
	transitionID
	arguments string
}

func (f *fatalTests) countFatal(run *Run) {
	if !run.Fatal {
		return
	}
	for _, s := range run.Steps {
		f.sawHang = f.sawHang || s.Exception != nil && s.Exception.Kind == tb.Timeout
	}
	f.fatalCount++
	if f.byCall == nil {
		f.byCall, f.byTransition = map[call]int{}, map[transitionID]int{}
	}
}

// countFatalStep counts a fatal test against the step that it was trying.
func (f *fatalTests) countFatalStep(trial *trace.Step) {
	f.byCall[call{transitionOf(trial), argumentsKey(trial.Choices)}]++
	f.byTransition[transitionOf(trial)]++
}

// skipIfFatal reports whether a step has been fatal too often to be tried again. If so, it records
// that the step was skipped in s.
func (f *fatalTests) skipIfFatal(s *state, trial *trace.Step) bool {
	a := transitionOf(trial)
	if f.fatalCount < maxFatalTests && f.byTransition[a] < maxFatalPerTransition && f.byCall[call{a, argumentsKey(trial.Choices)}] < maxFatalPerCall {
		return false
	}
	s.noteNoStep(a, reason{skippedAsFatal, "it was not tried, after tests had hung or ended their process"})
	f.skipped = appendNew(f.skipped, a)
	return true
}
