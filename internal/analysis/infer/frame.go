package infer

import (
	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/graph"
)

// A frame is the values at one point, in one step.
type frame struct {
	setup, args, results []sample.Named[datum]
	before, after        []datum
	err, state           datum
	// step is where the step was, also in a frame of its model.
	step place
	// inputs are all the arguments of the test so far.
	inputs []scalar
}

// A framer makes the frames of one test's steps.
type framer struct {
	setup   []sample.Named[datum]
	inputs  []scalar
	current frame
}

// A visitor is given a frame, which is valid during the call.
type visitor func(at place, m *graph.Model, variables []*graph.Variable, f *frame)

// visit visits the point of a step, and then that of each model whose variables it can use.
func (fr *framer) visit(s *sample.Step[datum], visit visitor) {
	for _, a := range s.Args {
		fr.inputs = append(fr.inputs, a.Value.scalar)
		if a.Value.listed() {
			fr.inputs = append(fr.inputs, a.Value.elements...)
		}
	}
	f := fr.frame(s)
	f.step = placeOf(s)
	visit(f.step, s.Instance.Model(), s.Variables, f)
	if s.Instance.ID() == 0 && s.Edge == nil {
		fr.setup = s.Args
	}
	first := 0
	for in := s.Instance; in != nil; in = in.Observer() {
		m := in.Model()
		end := first + len(m.Variables)
		*f = frame{setup: fr.setup, args: s.Args, after: s.After[first:end], step: f.step, inputs: fr.inputs}
		if s.Before != nil {
			f.before = s.Before[first:end]
		}
		first = end
		if len(m.States) > 1 {
			f.state = datum{scalar{s: in.State().Name}, text, stringParts}
		}
		if len(m.Variables) > 0 {
			visit(place{m.Name, anyTime}, m, m.Variables, f)
		}
	}
}

// frame returns that of a step, which need not have ended.
func (fr *framer) frame(s *sample.Step[datum]) *frame {
	f := &fr.current
	*f = frame{setup: fr.setup, args: s.Args, results: s.Results, before: s.Before, after: s.After, inputs: fr.inputs}
	if s.Err != nil {
		f.err = someError
	} else if s.Edge != nil && s.Edge.Transition.Try != nil {
		f.err.kind = null
	}
	return f
}

func placeOf(s *sample.Step[datum]) place {
	if s.Edge == nil {
		return place{s.Instance.Model().Name, beginning}
	}
	return place{s.Instance.Model().Name, s.Edge.Transition.ID}
}
