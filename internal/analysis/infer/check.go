package infer

import (
	"errors"
	"fmt"
	"slices"
)

// Check returns an error if a report decoded from JSON is inconsistent.
func (r *Report) Check() error {
	if r.Hung != nil {
		return r.Hung.Check()
	}
	tests := slices.Clone(r.Suite)
	for _, s := range r.Selected {
		tests = append(tests, s.Trace)
	}
	for _, t := range tests {
		if err := t.Check(); err != nil {
			return err
		}
	}
	for _, s := range r.Sections {
		if err := s.check(len(r.Selected)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Section) check(selected int) error {
	if s.Transition == "" && !s.Start && !slices.ContainsFunc(s.Values, Value.IsVariable) {
		return errors.New("a model has invariants, and no variable")
	}
	outside := func(indices []int, length int) bool {
		return slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= length })
	}
	for _, p := range s.Properties {
		if p.Stage > Postcondition || outside(p.Uses, len(s.Values)) || outside(p.ViolatedBy, selected) {
			return fmt.Errorf("property %q refers to something that is not there", p.Text)
		}
	}
	return nil
}
