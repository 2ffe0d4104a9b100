package observe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// Check returns an error if a reply decoded from JSON is not a valid answer to the request. It also
// rebuilds the models' tables, which JSON does not carry.
func (r *Reply) Check(asked *Request) error {
	if len(r.Runs) > len(asked.Cases) || len(r.Runs) == 0 && len(asked.Cases) > 0 || slices.Contains(r.Runs, nil) {
		return errors.New("it has other tests than were asked for")
	}
	for i, run := range r.Runs {
		if err := run.check(asked.Cases[i]); err != nil {
			return err
		}
	}
	for _, s := range r.States {
		if s == nil || len(s.Instances) == 0 {
			return errors.New("a state has no instance")
		}
		for i, in := range s.Instances {
			if in.Parent >= i || in.Parent < min(i-1, 0) {
				return fmt.Errorf("instance %v has no parent", in.Ref)
			}
		}
	}
	for _, m := range r.Models {
		if m == nil || m.Graph == nil {
			return errors.New("a model is missing")
		}
		if err := m.Graph.Restore(m.Counters); err != nil {
			return fmt.Errorf("model %q: %w", m.Graph.Name, err)
		}
	}
	return nil
}

func (run *Run) check(c Case) error {
	steps := stepsOf(run)
	if c.Trial != nil || len(steps) == 0 {
		steps = slices.Insert(steps, 0, &trace.Step{}) // in place of Setup
	}
	return (&trace.Trace{Steps: steps}).Check()
}

// checkReferences returns an error if a reply refers to a state or a model that neither it nor an
// earlier reply has described.
func (x *Explorer) checkReferences(r *Reply) error {
	known := len(x.Models) > 0
	for _, s := range r.States {
		known = known && !slices.ContainsFunc(s.Instances, func(in Instance) bool { return x.model(in.Ref.Model) == nil })
	}
	described := func(key Key) bool { return key == "" || x.snapshots[key] != nil }
	for _, run := range r.Runs {
		known = known && described(run.Before) && !slices.ContainsFunc(run.Steps, func(s ObservedStep) bool { return !described(s.After) })
	}
	if !known {
		return errors.New("a worker's reply makes no sense: it refers to a state or a model that it has not described")
	}
	return nil
}
