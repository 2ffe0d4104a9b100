package observe

import (
	"sync"
	"sync/atomic"

	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A recorder drives one test, and captures the state after each step that the explorer needs.
type recorder struct {
	sample.Tap[string]
	reader *stateReader
	walker atomic.Pointer[walk.Walker]
	// trialIndex is the index of the trial, which is then the only step reported, or 0 to report
	// every step. expected is the snapshot that the previous run had before its trial.
	trialIndex int
	expected   *Snapshot
	rendering  atomic.Bool // the current step will be reported, so its values are needed

	mu    sync.Mutex // guards steps, since a hung test may wake up and write to it
	steps map[int]*recordedStep
}

// A recordedStep is a step whose action has ended. Its capturedState is nil if capturing the state
// failed the test.
type recordedStep struct {
	*sample.Step[string]
	exception *Exception
	*capturedState
}

func newRecorder(reader *stateReader) *recorder {
	w := &recorder{reader: reader, steps: map[int]*recordedStep{}}
	w.Convert, w.OnStep = w.render, w.onStep
	return w
}

// Next implements walk.Driver.
func (r *recorder) Next(walker *walk.Walker) (*walk.Instance, *graph.Edge) {
	r.rendering.Store(false)
	in, e := r.Tap.Next(walker)
	if step := len(walker.Tape.Steps); step == r.trialIndex && r.stepAt(step-1) == nil {
		r.record(walker, nil) // the step before the trial was abandoned
	}
	r.rendering.Store(len(walker.Tape.Steps) >= r.trialIndex)
	return in, e
}

// Begin implements walk.Driver.
func (r *recorder) Begin(walker *walk.Walker) {
	r.walker.Store(walker)
	r.rendering.Store(r.trialIndex == 0)
	r.Tap.Begin(walker)
}

func (r *recorder) render(v any) string {
	if !r.rendering.Load() {
		return ""
	}
	return value.Render(v)
}

func (r *recorder) onStep(walker *walk.Walker, s *sample.Step[string]) bool {
	step := len(walker.Tape.Steps) - 1
	if launch := s.Edge == nil && s.Instance.Parent() != nil; !launch && step >= r.trialIndex-1 {
		r.record(walker, s)
	}
	return r.trialIndex == 0 || step < r.trialIndex
}

func (r *recorder) record(walker *walk.Walker, s *sample.Step[string]) {
	step := len(walker.Tape.Steps) - 1
	recorded := recordedStep{Step: s}
	if s != nil && s.Err != nil {
		recorded.exception = declaredException(s.Err, s.Edge.Transition, int(walker.Tape.Steps[step].Outcome))
	}
	r.store(step, recorded)
	var expected *Snapshot
	if step < r.trialIndex {
		expected = r.expected
	}
	recorded.capturedState = r.reader.capture(walker, expected)
	r.store(step, recorded)
}

func (r *recorder) store(step int, s recordedStep) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps[step] = &s
}

func (r *recorder) stepAt(step int) *recordedStep {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.steps[step]
}

// result returns the run of the finished test, and the states that the run refers to.
func (r *recorder) result(e *walk.TestResult) (run *Run, states []*capturedState) {
	if e.Skip != nil {
		return &Run{Skip: &e.Skip.Message}, nil
	}
	run = &Run{Fatal: e.Hung}
	test, failure := e.Tape.Trace(), e.Failure
	steps := test.Steps[:test.LastStep()+1]
	if before := r.stepAt(r.trialIndex - 1); before != nil && before.capturedState != nil && before.key != "" {
		run.Before, states = before.key, append(states, before.capturedState)
	}
	for i := r.trialIndex; i < len(steps); i++ {
		observed, s := ObservedStep{Step: steps[i]}, r.stepAt(i)
		if s == nil {
			s = &recordedStep{Step: r.Unfinished()}
		}
		if s.capturedState != nil {
			observed.After, observed.Exception, states = s.key, s.exception, append(states, s.capturedState)
		} else if !observed.Abandoned && failure != nil {
			var err error
			if s.Step != nil {
				err = s.Err
			}
			observed.Exception, failure = FailureException(failure, err), nil
		}
		observed.Results, observed.Notes = nil, nil
		if s.Step != nil && !observed.Abandoned {
			annotate(observed.Step, s.Step)
		}
		run.Steps = append(run.Steps, observed)
	}
	if r.trialIndex > 0 && !e.Hung && len(run.Steps) > 0 && run.Steps[0].Abandoned {
		run.FalseRequire = r.walker.Load().FalseRequire()
	}
	if failure != nil {
		run.StrayFailure = FailureException(failure, nil).Message
	}
	return run, states
}

// annotate gives a step its results, and the elements that it picked.
func annotate(step *trace.Step, s *sample.Step[string]) {
	args := s.Args
	for _, v := range trace.Values(step.Choices) {
		if len(args) > 0 && v[0].IsPick() {
			v[0].Text = args[0].Value
		}
		args = args[min(1, len(args)):]
	}
	for _, r := range s.Results {
		step.Results = append(step.Results, trace.Result{Name: r.Name, Text: r.Value})
	}
}
