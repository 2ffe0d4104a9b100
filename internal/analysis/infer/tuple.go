package infer

import (
	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/graph"
)

// A valueTuple is one sample: the values at one program point in one step.
type valueTuple struct {
	setup, args, results []sample.Named[datum]
	before, after        []datum
	err, state           datum
	// step is the point of the step itself, even in a tuple for betweenSteps.
	step pointID
	// inputs are all the arguments of the test so far.
	inputs []scalar
}

// A tupleBuilder turns the steps of one test into value tuples.
type tupleBuilder struct {
	setup   []sample.Named[datum]
	inputs  []scalar
	current valueTuple
}

// A visitor is called with each sample. The tuple is valid only during the call.
type visitor func(at pointID, m *graph.Model, variables []*graph.Variable, vt *valueTuple)

// visit calls the visitor for the step's own point, and then for the betweenSteps point of each
// model whose variables the step can use.
func (b *tupleBuilder) visit(s *sample.Step[datum], visit visitor) {
	for _, a := range s.Args {
		b.inputs = append(b.inputs, a.Value.scalar)
		if a.Value.elementsKnown() {
			b.inputs = append(b.inputs, a.Value.elements...)
		}
	}
	vt := b.tupleOf(s)
	vt.step = pointOf(s)
	visit(vt.step, s.Instance.Model(), s.Variables, vt)
	if s.Instance.ID() == 0 && s.Edge == nil {
		b.setup = s.Args
	}
	first := 0
	for in := s.Instance; in != nil; in = in.ObservedAncestor() {
		m := in.Model()
		end := first + len(m.Variables)
		*vt = valueTuple{setup: b.setup, args: s.Args, after: s.After[first:end], step: vt.step, inputs: b.inputs}
		if s.Before != nil {
			vt.before = s.Before[first:end]
		}
		first = end
		if len(m.States) > 1 {
			vt.state = datum{scalar{s: in.State().Name}, text, stringDetails}
		}
		if len(m.Variables) > 0 {
			visit(pointID{m.Name, betweenSteps}, m, m.Variables, vt)
		}
	}
}

// tupleOf returns the tuple of a step, which may be unfinished. It is valid until the next call.
func (b *tupleBuilder) tupleOf(s *sample.Step[datum]) *valueTuple {
	vt := &b.current
	*vt = valueTuple{setup: b.setup, args: s.Args, results: s.Results, before: s.Before, after: s.After, inputs: b.inputs}
	if s.Err != nil {
		vt.err = someError
	} else if s.Edge != nil && s.Edge.Transition.Try != nil {
		vt.err.kind = null
	}
	return vt
}

func pointOf(s *sample.Step[datum]) pointID {
	if s.Edge == nil {
		return pointID{s.Instance.Model().Name, atStart}
	}
	return pointID{s.Instance.Model().Name, s.Edge.Transition.ID}
}
