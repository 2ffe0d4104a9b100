package observe

import (
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A test that hangs or ends its process costs a second or so, where others cost microseconds.
// These bound the number of such losses.
const (
	maxMoveLosses       = 2 // of one transition with the same arguments
	maxTransitionLosses = 4
	maxInitialLosses    = 3
	maxLosses           = 15
)

type losses struct {
	lost      int
	hung      bool // a step has had all its time, so the next need not
	byMove    map[lostMove]int
	byAction  map[action]int
	abstained []action // transitions that were left untried somewhere
}

type lostMove struct {
	action
	arguments string
}

func (l *losses) noteLoss(run *Run) {
	if !run.Lost {
		return
	}
	for _, s := range run.Sights {
		l.hung = l.hung || s.Exception != nil && strings.HasPrefix(s.Exception.Class, hang)
	}
	if l.lost++; l.byMove == nil {
		l.byMove, l.byAction = map[lostMove]int{}, map[action]int{}
	}
}

// blame counts the loss of a move.
func (l *losses) blame(move *trace.Step) {
	l.byMove[lostMove{actionOf(move), spell(move.Choices)}]++
	l.byAction[actionOf(move)]++
}

// shuns reports whether a move has been lost too often to be tried in another state.
func (l *losses) shuns(s *state, move *trace.Step) bool {
	a := actionOf(move)
	if l.lost < maxLosses && l.byAction[a] < maxTransitionLosses && l.byMove[lostMove{a, spell(move.Choices)}] < maxMoveLosses {
		return false
	}
	s.refuse(a, "it was not tried, after tests had hung or ended their process")
	l.abstained = appendNew(l.abstained, a)
	return true
}
