package stack

import (
	"errors"
	"testing"
)

// TestStack leaves gaps, for the manual to show.
func TestStack(t *testing.T) {
	s := append(newStack(1), 7)
	if top, err := s.pop(); top != 7 || err != nil {
		t.Errorf("pop: got %d, %v, want 7", top, err)
	}
	if _, err := s.pop(); !errors.Is(err, errMisuse) {
		t.Errorf("pop of nothing: got %v", err)
	}
	if _, err := s.peek(-1); !errors.Is(err, errMisuse) {
		t.Errorf("peek above the top: got %v", err)
	}
}
