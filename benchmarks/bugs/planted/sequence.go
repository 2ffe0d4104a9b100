package planted

import "github.com/gombat/gombat/benchmarks/bugs/trial"

// A tripwire watches its inputs for one unbroken sequence. The first input of the
// sequence occurs in it only once, so a mismatch leaves a progress of 0 or 1.
type tripwire struct {
	buggy    bool
	sequence []int
	progress int
}

// feed fails if the input completes the sequence, and the bug is there.
func (w *tripwire) feed(input int) error {
	switch {
	case w.progress < len(w.sequence) && input == w.sequence[w.progress]:
		w.progress++
	case input == w.sequence[0]:
		w.progress = 1
	default:
		w.progress = 0
	}
	return trial.Expect("tripped", w.buggy && w.progress == len(w.sequence), false)
}

// lockBug: a lock opens to a 10-digit combination that should have been revoked. How
// many digits are right so far is a variable.
//
// Shortest, 10: a step enters one digit.
func lockBug(buggy bool) trial.Bug {
	combination := []int{7, 2, 9, 4, 4, 0, 6, 1, 8, 3}
	spec := &trial.Spec[*tripwire]{
		Name:      "lock",
		Setup:     func(trial.Values) *tripwire { return &tripwire{buggy: buggy, sequence: combination} },
		Variables: []trial.Variable[*tripwire]{{Name: "progress", Value: func(w *tripwire) int { return w.progress }}},
		Actions: []trial.Action[*tripwire]{{
			Name: "press",
			Args: []trial.Arg[*tripwire]{{Name: "digit", Hi: 9}},
			Do:   func(w *tripwire, v trial.Values) error { return w.feed(v[0]) },
		}},
	}
	return spec.Bug(len(combination))
}

// sixInOrderBug: all six actions must come in one order, with nothing in between. No
// state, guard or variable shows the progress, and a test that leaves out any one
// action cannot fail.
//
// Shortest, 6: each action once.
func sixInOrderBug(buggy bool) trial.Bug {
	order := []int{3, 0, 5, 1, 4, 2}
	spec := &trial.Spec[*tripwire]{
		Name:  "six-in-order",
		Setup: func(trial.Values) *tripwire { return &tripwire{buggy: buggy, sequence: order} },
	}
	for i, name := range []string{"append", "compact", "flush", "load", "rotate", "snapshot"} {
		spec.Actions = append(spec.Actions, trial.Action[*tripwire]{
			Name: name,
			Do:   func(w *tripwire, _ trial.Values) error { return w.feed(i) },
		})
	}
	return spec.Bug(len(order))
}
