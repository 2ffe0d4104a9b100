package walk

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Script is a driver that follows a trace, once. It never takes an edge that
// is not enabled.
type Script struct {
	Trace  *trace.Trace
	Detail Detail
	// Strict makes it a failure if the trace does not fit the model. Otherwise the
	// script skips the steps that cannot be made, and bends values into range.
	Strict bool
	// Disabled is set if a strict script stopped at a disabled transition.
	Disabled string
	// Finished says that the script has nothing left to do. If it is false after a test that has
	// no verdict, the test was stopped.
	Finished bool

	at      int     // the step that is being followed
	used    []bool  // by choice of that step
	onTape  []int32 // by step: where it is on the tape, or -1
	actors  map[trace.Ref]*Instance
	adopted int // how many of the walker's instances are in actors
}

// Begin implements Driver.
func (s *Script) Begin(w *Walker) {
	w.Limit, w.Detail = math.MaxInt, s.Detail
	s.onTape = slices.Repeat([]int32{-1}, len(s.Trace.Steps))
	s.actors = map[trace.Ref]*Instance{}
	s.follow(0, 0)
}

func (s *Script) follow(step, onTape int) {
	s.at, s.onTape[step] = step, int32(onTape)
	s.used = append(s.used[:0], make([]bool, len(s.Trace.Steps[step].Choices))...)
}

// Next implements Driver.
func (s *Script) Next(w *Walker) (*Instance, *graph.Edge) {
	s.adopt(w)
	if s.Strict {
		s.checkModel(w)
		s.checkLastStep(w)
	}
	for i := s.at + 1; i < len(s.Trace.Steps); i++ {
		s.at = i
		if in, e := s.resolve(w, s.Trace.Steps[i]); e != nil {
			s.follow(i, len(w.Tape.Steps))
			return in, e
		} else if s.Disabled != "" {
			s.Finished = true
			return nil, nil
		}
	}
	w.prepareAnyStep()
	s.Finished = true
	return nil, nil
}

// prepareAnyStep calls the guards and variables that a further step could. One that
// panics does so before that step, which is then not in the trace.
func (w *Walker) prepareAnyStep() {
	for {
		canMove := false
		for _, in := range w.awake {
			canMove = w.canMove(in) || canMove
			w.snapshotWithAncestors(in)
		}
		if canMove {
			w.snapshot(nil)
		}
		if canMove || !w.skipRest() {
			return
		}
	}
}

// adopt names the instances that the last step launched as the trace names them.
// The numbers differ from the walker's once a launching step has been skipped.
func (s *Script) adopt(w *Walker) {
	expected := slices.Clone(s.Trace.Steps[s.at].Launched)
	for _, in := range w.instances[s.adopted:] {
		if s.Strict || in.parent == nil {
			s.actors[in.ref] = in
		} else if i := slices.IndexFunc(expected, func(r trace.Ref) bool { return r.Model == in.ref.Model }); i >= 0 {
			s.actors[expected[i]] = in
			expected = slices.Delete(expected, i, i+1)
		}
	}
	s.adopted = len(w.instances)
}

func (s *Script) resolve(w *Walker, step *trace.Step) (*Instance, *graph.Edge) {
	in := s.actors[step.By]
	if step.By == (trace.Ref{}) {
		in = w.instances[0]
	}
	if in == nil || in.monitor {
		s.misfit(w, step.Line, func() string {
			var movers []string
			for _, in := range w.instances[1:] {
				if !in.monitor {
					movers = append(movers, in.ref.String())
				}
			}
			return fmt.Sprintf("there is no child %v to make it (children so far: %s); correct \"by\", or add the step that launches it", step.By, list(movers))
		})
		return nil, nil
	}
	e := in.state.Edge(step.Transition)
	if e == nil {
		s.misfit(w, step.Line, func() string { return w.unknownTransition(in, step.Transition) })
		return nil, nil
	}
	if s.Strict && in.group.IsDisabled(e.Transition) {
		s.Disabled = step.Transition
		return nil, nil
	}
	if !w.giveTurn(in, s.Strict) || !slices.ContainsFunc(w.Evaluate(in).Options, func(o Option) bool { return o.Edge == e }) {
		if s.Detail == Explaining && w.Tape.obstacle == "" {
			w.Tape.obstacle = w.obstacle(in, e)
		}
		s.misfit(w, step.Line, func() string {
			return fmt.Sprintf("%q is not enabled: %s; add the steps that enable it, or remove this one", step.Transition, w.obstacle(in, e))
		})
		return nil, nil
	}
	return in, e
}

// giveTurn lets time pass until an instance is awake. Unless forced, it refuses a turn
// that belongs to another instance after its Catch.
func (w *Walker) giveTurn(in *Instance, force bool) bool {
	if c := w.caught; !force && c != nil && c != in && c.place >= 0 && w.canMove(c) {
		return false
	}
	for in.resting {
		w.skipRest()
	}
	return true
}

func (w *Walker) canMove(in *Instance) bool {
	return len(w.withoutBarred(in, w.Evaluate(in)).Options) > 0
}

// Draw implements Driver. It takes the step's first unused value of that name.
func (s *Script) Draw(w *Walker, c *trace.Choice) {
	c.Simplify()
	c.Name = text.Name(c.Name)
	step := s.Trace.Steps[s.at]
	for i := range step.Choices {
		if given := &step.Choices[i]; !s.used[i] && given.Name == c.Name {
			s.used[i] = true
			s.answer(w, c, given)
			return
		}
	}
	if step.Bold && c.IsInteger() {
		c.Num = c.Hi
	}
	// A saved failure ends where it struck. Once the bug is mended, its last step
	// runs on, perhaps to choices that were never drawn.
	if s.Trace.Failure != "" && s.at == s.Trace.Len() && !slices.Contains(s.used, false) {
		return
	}
	if s.Strict {
		s.refuseMissing(w, step, c)
	}
}

func (s *Script) answer(w *Walker, c, given *trace.Choice) {
	var err error
	switch {
	case given.Kind != c.Kind:
		err = c.Parse(given.Literal())
	case c.IsText():
		c.Text = given.Text
	default:
		c.Num, c.Origin = given.Num, given.Origin
		if given.FromTop {
			c.Num += c.Hi - given.Hi
		}
	}
	if err == nil && c.Kind == trace.Pooled && c.Origin != trace.ByPosition {
		err = s.findInPool(w, c)
	}
	if err == nil && !c.Fits() {
		err = errors.New("it is out of range")
	}
	if err != nil {
		c.Clamp()
		s.misfit(w, given.Line, func() string {
			bounds := c.Bounds()
			*c = trace.Choice{Name: c.Name, Text: given.Literal()} // the report shows what was given
			return fmt.Sprintf("%s: %s: %v; give %s", c.Name, value.Render(c.Text), err, bounds)
		})
	}
}

func (s *Script) findInPool(w *Walker, c *trace.Choice) error {
	if o := c.Origin; int(o.Step) < len(s.onTape) {
		if i := slices.Index(w.Origins, trace.Origin{Step: s.onTape[o.Step], Nth: o.Nth}); i >= 0 {
			c.Num = uint64(i)
			return nil
		}
	}
	var origins []string
	for _, o := range w.Origins {
		origins = append(origins, o.String())
	}
	return fmt.Errorf("the pool holds only elements from %s", list(origins))
}
