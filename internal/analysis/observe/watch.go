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

// A watch is the driver of one test, which takes a picture after each step that matters.
type watch struct {
	sample.Tap[string]
	camera *camera
	walker atomic.Pointer[walk.Walker]
	// move is the number of the only step that matters, or 0 if all do. expected is what the
	// last run showed before that step.
	move     int
	expected *Snapshot
	looking  atomic.Bool // values are worth rendering

	mu    sync.Mutex // a hung test may wake
	shots map[int]*shot
}

// A shot is a step whose action is over. It has no picture if taking that failed the test.
type shot struct {
	*sample.Step[string]
	exception *Exception
	*picture
}

func newWatch(c *camera) *watch {
	w := &watch{camera: c, shots: map[int]*shot{}}
	w.Convert, w.See = w.render, w.see
	return w
}

// Next implements walk.Driver.
func (w *watch) Next(walker *walk.Walker) (*walk.Instance, *graph.Edge) {
	w.looking.Store(false)
	in, e := w.Tap.Next(walker)
	if step := len(walker.Tape.Steps); step == w.move && w.shot(step-1) == nil {
		w.shoot(walker, nil) // the step before the move was abandoned
	}
	w.looking.Store(len(walker.Tape.Steps) >= w.move)
	return in, e
}

// Begin implements walk.Driver.
func (w *watch) Begin(walker *walk.Walker) {
	w.walker.Store(walker)
	w.looking.Store(w.move == 0)
	w.Tap.Begin(walker)
}

func (w *watch) render(v any) string {
	if !w.looking.Load() {
		return ""
	}
	return value.Render(v)
}

func (w *watch) see(walker *walk.Walker, s *sample.Step[string]) bool {
	step := len(walker.Tape.Steps) - 1
	if launch := s.Edge == nil && s.Instance.Parent() != nil; !launch && step >= w.move-1 {
		w.shoot(walker, s)
	}
	return w.move == 0 || step < w.move
}

func (w *watch) shoot(walker *walk.Walker, s *sample.Step[string]) {
	step := len(walker.Tape.Steps) - 1
	taken := shot{Step: s}
	if s != nil && s.Err != nil {
		taken.exception = returned(s.Err, s.Edge.Transition, int(walker.Tape.Steps[step].Outcome))
	}
	w.keep(step, taken)
	var expected *Snapshot
	if step < w.move {
		expected = w.expected
	}
	taken.picture = w.camera.take(walker, expected)
	w.keep(step, taken)
}

func (w *watch) keep(step int, s shot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.shots[step] = &s
}

func (w *watch) shot(step int) *shot {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.shots[step]
}

// end returns the run, and the pictures that it refers to.
func (w *watch) end(e *walk.Ending) (run *Run, pictures []*picture) {
	run = &Run{Lost: e.Lost}
	steps, failure := e.Tape.Trace().Steps, e.Failure
	if before := w.shot(w.move - 1); before != nil && before.picture != nil && before.key != "" {
		run.Before, pictures = before.key, append(pictures, before.picture)
	}
	for i := w.move; i < len(steps); i++ {
		sight, s := Sight{Step: steps[i]}, w.shot(i)
		if s == nil {
			s = &shot{Step: w.Unfinished()}
		}
		if s.picture != nil {
			sight.After, sight.Exception, pictures = s.key, s.exception, append(pictures, s.picture)
		} else if !sight.Abandoned && failure != nil {
			var err error
			if s.Step != nil {
				err = s.Err
			}
			sight.Exception, failure = Failed(failure, err), nil
		}
		sight.Results, sight.Notes = nil, nil
		if s.Step != nil && !sight.Abandoned {
			annotate(sight.Step, s.Step)
		}
		run.Sights = append(run.Sights, sight)
	}
	if w.move > 0 && !e.Lost && len(run.Sights) > 0 && run.Sights[0].Abandoned {
		run.Require = w.walker.Load().FalseRequire()
	}
	if failure != nil {
		run.Aside = Failed(failure, nil).Message
	}
	return run, pictures
}

// annotate gives a step its results, and the elements that it picked.
func annotate(step *trace.Step, s *sample.Step[string]) {
	for i, arg := range s.Args[:min(len(s.Args), len(step.Choices))] {
		if c := &step.Choices[i]; c.IsPick() {
			c.Text = arg.Value
		}
	}
	for _, r := range s.Results {
		step.Results = append(step.Results, trace.Result{Name: r.Name, Text: r.Value})
	}
}
