package observe

import (
	"context"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// Allowances for each state of Limits.States. They are counted, not timed, so that the
// result does not depend on the machine.
const (
	triesPerState = 50
	workPerState  = 30_000
)

// Augment tries every enabled transition in each concrete state, within the limits.
func (x *Explorer) Augment(ctx context.Context) error {
	x.work = 0 // what the suite took is not held against it
	for s := x.next(); s != nil; s = x.next() {
		switch {
		case x.Explored >= x.States:
			x.stopped = "The limit of --max-states was reached"
		case x.Tries/triesPerState >= x.States:
			x.stopped = "Each state has many steps to try, which used up the allowance of --max-states"
		case x.work/workPerState >= x.States:
			x.stopped = "The states are large, which used up the allowance of --max-states"
		case x.lost >= maxLosses:
			x.stopped = "Too many tests hung or ended their process"
		}
		if x.stopped != "" {
			x.proved = min(x.proved, s.depth())
			break
		}
		if err := x.explore(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// A trial is the moves that one instance tries of one transition, in one state.
type trial struct {
	asked map[string]bool
	left  int
}

type mover struct {
	by         trace.Ref
	transition string
}

// An agenda is the moves that are still to be tried in a state.
type agenda struct {
	*Explorer
	moves  []Case
	trials map[mover]*trial
}

func (a *agenda) add(m mover, choices []trace.Choice) {
	if a.trials[m] == nil {
		a.trials[m] = &trial{asked: map[string]bool{}, left: a.Args}
	}
	switch t, key := a.trials[m], spell(choices); {
	case t.asked[key]:
	case t.left == 0:
		a.argumentsOf(action{m.by.Model, m.transition}).cut = true
	default:
		t.asked[key], t.left = true, t.left-1
		a.moves = append(a.moves, Case{Move: &trace.Step{By: m.by, Transition: m.transition, Choices: choices}})
	}
}

func (x *Explorer) explore(ctx context.Context, s *state) error {
	x.markExplored(s)
	a := &agenda{Explorer: x, trials: map[mover]*trial{}}
	for _, in := range s.Instances {
		for _, o := range in.Offers {
			if o.Obstacle == "" {
				for _, choices := range x.argumentsOf(action{in.Ref.Model, o.Transition}).choose(x.Args) {
					a.add(mover{in.Ref, o.Transition}, choices)
				}
			}
		}
	}
	for prefix := s.path; ; {
		if a.moves = slices.DeleteFunc(a.moves, func(c Case) bool { return x.shuns(s, c.Move) }); len(a.moves) == 0 {
			return nil
		}
		runs, err := x.probe(ctx, Request{Prefix: prefix, Cases: a.moves})
		if err != nil {
			return err
		}
		from := s
		for i, run := range runs {
			if run.Before != "" {
				from = x.identify(run.Before, s, prefix)
			}
			a.judge(from, prefix, a.moves[i].Move, run)
		}
		a.moves, x.Tries = a.moves[len(runs):], x.Tries+len(runs)
	}
}

// identify returns the state that a replay of the way to s has reached. If only what no
// variable shows is different, that passes for s.
func (x *Explorer) identify(key Key, s *state, prefix []*trace.Step) *state {
	if x.byKey[key] == s {
		return s
	}
	if x.unsteady = true; x.snapshots[key].looksLike(s.Snapshot) {
		return s
	}
	x.astray = true
	return x.reach(key, prefix)
}

// judge takes in the run of a move.
func (a *agenda) judge(from *state, prefix []*trace.Step, move *trace.Step, run *Run) {
	if a.noteAside(run); run.Lost {
		a.blame(move)
	}
	if len(run.Sights) == 0 {
		a.astray = true
		return
	}
	made, m := run.Sights[0], mover{move.By, move.Transition}
	// The replay may have bent the values into range, or supplied them.
	a.trials[m].asked[spell(made.Choices)] = true
	for _, choices := range variants(move.Choices, made.Choices, a.Args) {
		a.add(m, choices)
	}
	if made.Abandoned {
		from.refuse(actionOf(move), fmt.Sprintf("%s%q was false", falseRequire, run.Require))
	} else {
		a.Explorer.add(from, made, append(slices.Clip(prefix), made.Step))
	}
}

func (s *state) refuse(a action, reason string) {
	if s.refused == nil {
		s.refused = map[action][]string{}
	}
	s.refused[a] = appendNew(s.refused[a], reason)
}
