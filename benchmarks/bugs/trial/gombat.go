package trial

import (
	"context"
	"errors"
	"time"

	"github.com/gombat/gombat/mbt"
)

// Explore runs a bug's model under Gombat's default search, or as the options say,
// within the meter's budget.
func (b Bug) Explore(seed uint64, m *Meter, more ...mbt.Option) (*mbt.Result, error) {
	opts := append(b.options(), mbt.Seed(seed), mbt.Tests(m.budget.Tests))
	if m.budget.Time > 0 {
		opts = append(opts, mbt.Duration(m.budget.Time))
	}
	if m.budget.NoShrinking {
		opts = append(opts, mbt.ShrinkTime(time.Nanosecond))
	}
	return mbt.Explore(context.Background(), b.Model(m), append(opts, more...)...)
}

// options returns what every search of the bug's model shares.
func (b Bug) options() []mbt.Option {
	opts := []mbt.Option{mbt.Steps(TestSteps)}
	if len(b.Disabled) > 0 {
		opts = append(opts, mbt.Disable(b.Disabled...))
	}
	return opts
}

func searchWithGombat(opts ...mbt.Option) func(Bug, uint64, *Meter) error {
	return func(b Bug, seed uint64, m *Meter) error {
		result, err := b.Explore(seed, m, opts...)
		if err != nil {
			return err
		}
		failed := len(result.Failures) > 0
		m.outcome.Capped = !failed && result.Tests < int64(m.budget.Tests)
		return m.confirm(failed, result.Failures)
	}
}

// Model returns the subject as a Gombat model, with a transition for each edge.
func (spec *Spec[S]) Model(meter *Meter) mbt.Runnable {
	m := mbt.New[S](spec.Name)
	m.Setup(func(t *mbt.T) S {
		var v Values
		for i, arg := range spec.SetupArgs {
			v[i] = t.Int(arg.Name, arg.Lo, arg.Hi)
		}
		s := spec.begin(meter, v).subject
		if spec.Close != nil {
			t.Cleanup(func() { spec.Close(s) })
		}
		return s
	})
	if spec.Initial != "" {
		m.Initial(spec.Initial)
	}
	for _, v := range spec.Variables {
		mbt.Observe(m, v.Name, v.Value)
	}
	for _, a := range spec.Actions {
		if len(a.Edges) == 0 {
			spec.declare(m, meter, &a)
		}
		for _, e := range a.Edges {
			spec.declare(m, meter, &a).From(e.From).To(e.To)
		}
	}
	return m
}

func (spec *Spec[S]) declare(m *mbt.Model[S], meter *Meter, a *Action[S]) *mbt.Transition[S] {
	tr := m.Transition(a.Name)
	if a.When != nil {
		tr.When("can "+a.Name, a.When)
	}
	return tr.Try(func(s S, t *mbt.T) error {
		var v Values
		for i := range a.Args {
			if arg := &a.Args[i]; arg.Among != nil {
				v[i] = mbt.Pick(t, arg.Name, arg.Among(s))
			} else {
				v[i] = t.Int(arg.Name, arg.Lo, arg.hi(s))
			}
		}
		return spec.step(meter, s, a, v)
	})
}

var errFailed = errors.New("the test failed")

// Metered attaches a meter to a model that knows nothing of it, and returns the model.
// Each Setup must return a new pointer, and each failure must come from a step.
func Metered[S any](m *mbt.Model[*S], meter *Meter) mbt.Runnable {
	var current *S
	// As the last invariant, this runs after Setup and after each step that passed.
	m.Invariant("meter", func(s *S, t *mbt.T) {
		if s == current {
			_ = meter.Step(nil)
			return
		}
		current = s
		meter.Setup()
		t.Cleanup(func() {
			if t.Failed() {
				_ = meter.Step(errFailed)
			}
		})
	})
	return m
}
