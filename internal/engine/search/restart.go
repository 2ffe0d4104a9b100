package search

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// Restarts are mostShare of the tests until patience of them in a row have made no progress. Their
	// share then falls, to a least one that is greater for a signal with open entries, and for a target.
	mostShare, patience                = 0.75, 48
	leastShare, openShare, targetShare = 1.0 / 16, 0.25, 0.5
	// maxEnumerated is the widest choice whose values restarts try one by one.
	// A wider one gets wideTries random draws.
	maxEnumerated, wideTries = 64, 8
	// From an extreme of a signal, they try one value for every testsPerValue tests of the batch, if that is more.
	testsPerValue, maxEnumeratedAtExtremes = 8, 1 << 12
	// scheduleTries is the least for a step that a scheduler has a say in.
	scheduleTries = 24
)

// A stage says how far a restart has come.
type stage uint8

const (
	free      stage = iota // no restart, or past it
	following              // repeating the steps of the script
	probing                // in the step after them
	// repeatingKey is no part of a restart: the step may take a value from an earlier one; see pacing.
	repeatingKey
)

// A restart is a test that begins with a script made from the corpus, and then continues at random. The
// script is either a mutation of a kept test, or the way to an open entry. After the latter, the restart
// probes: it tries a step that has not been tried from there.
type restart struct {
	stage  stage
	from   *signal // nil if the test is no restart
	entry  int32
	script []keptStep
	next   int // the step of the script that comes next
	// mutation is as signal.Winner.
	mutation int
	// changed, if not nil, is the choice in the script whose value is to be mutated.
	changed *trace.Choice

	probes   bool
	shortcut bool   // the script is the entry's Shortcut
	edges    int    // how many were enabled after the script
	probed   uint32 // selects the value of the probing step's first choice
	tries    int    // how many values of the probing step's first choice are to be tried
}

func (r *Random) beginRestart(w *walk.Walker) {
	s := r.chooseSignal()
	if s == nil || r.rng.float() >= s.share() {
		return
	}
	// Half of the restarts do what has last made progress.
	if r.rng.intN(2) == 0 {
		r.mutation = s.Winner
	} else if r.rng.intN(2) == 0 {
		r.mutation = 1 + r.rng.intN(len(stepMutations))
	}
	r.probes = r.mutation == 0 && len(s.Open) > 0 && !s.isOfOperands() && !w.IsProperty()
	if r.probes || s.isOfOperands() {
		r.mutation = 0
		r.entry = s.Open[len(s.Open)-1]
	} else {
		r.entry = r.chooseEntry(s)
	}
	e := &s.Entries[r.entry]
	if e.test == nil {
		r.probes = false
		return
	}
	r.stage, r.from, r.next = following, s, 1
	if r.rng.intN(4) > 0 {
		w.Faults.Seed = e.test.faultSeed
	}
	switch {
	case e.Substitution != nil:
		r.applySubstitution(e)
	case e.Shortcut != nil:
		for _, step := range e.Shortcut {
			r.script = append(r.script, e.test.steps[step])
		}
		r.shortcut, e.Shortcut = true, nil
	case r.probes:
		r.script = append(r.script, e.test.steps[:e.Cut]...)
	default:
		r.mutate(w, e)
	}
	r.repeated.Reset(r.script[0].choices, 0)
	if r.plan != nil {
		// Half of the mutations also leave the schedule to chance, from some step on.
		scheduled := len(r.script)
		if r.mutation > 0 && r.rng.intN(2) == 0 {
			scheduled = r.rng.intN(scheduled)
		}
		for _, step := range r.script[:scheduled] {
			r.plan.Prefix = append(r.plan.Prefix, step.seed)
		}
	}
}

// share returns the share of the tests that should be restarts, if the signal were the only one.
func (s *signal) share() float64 {
	least := leastShare
	if s.Kind == targetScores {
		least = targetShare
	} else if len(s.Open) > 0 {
		least = openShare
	}
	return max(least, mostShare*patience/float64(max(s.Failures, patience)))
}

// chooseSignal draws a signal, or returns nil. One with few values is more likely to stand for
// progress than one with many.
func (r *Random) chooseSignal() (chosen *signal) {
	total := 0.0
	for _, s := range r.Signals {
		if s.isOfOperands() {
			r.dropUselessSubstitutions(s)
		}
		if len(s.Entries) == 0 || s.isOfOperands() && len(s.Open) == 0 {
			continue
		}
		weight := s.share() * s.share() / math.Sqrt(float64(8+len(s.Entries)))
		if s.isOfOperands() {
			weight = s.share()
		} else if s.Kind == guardResults || s.Unbounded && s.Kind != targetScores {
			weight /= 4
		}
		total += weight
		if r.rng.float()*total < weight {
			chosen = s
		}
	}
	return chosen
}

// chooseEntry draws one of a signal's extremes, or else any entry that still has its test.
func (r *Random) chooseEntry(s *signal) int32 {
	const candidates = 6
	switch way := r.rng.intN(8); {
	case s.Least == s.Greatest:
	case way < 3, way < 7 && s.Kind == targetScores:
		return s.Greatest
	case way < 4:
		return s.Least
	}
	for range candidates {
		if i := r.rng.intN(len(s.Entries)); s.Entries[i].test != nil {
			return int32(i)
		}
	}
	return int32(len(s.Entries) - 1)
}

func (r *Random) nextOfRestart(w *walk.Walker) (in *walk.Instance, e *graph.Edge, decided bool) {
	if r.stage == probing || r.next == len(r.script) && !r.probes {
		r.stage = free
		return nil, nil, false
	}
	entry := &r.from.Entries[min(int(r.entry), len(r.from.Entries)-1)] // the signal may have become unbounded
	wanted := entry.Instance
	if r.next < len(r.script) {
		wanted = r.script[r.next].instance
	}
	if w.SeveralAwake() {
		r.preferred = w.Instance(wanted)
	}
	in, enabled := w.Mover(r)
	if in == nil {
		return nil, nil, true
	}
	if r.next == len(r.script) {
		if entry.Salt == 0 {
			entry.Salt = uint32(r.rng.Uint64())>>8 | 1<<24
		}
		r.stage, r.edges, r.probed = probing, len(enabled.Options), entry.Salt>>8+entry.Choice
		return in, enabled.Options[int(entry.Salt+entry.Edge)%len(enabled.Options)].Edge, true
	}
	return in, r.follow(in, enabled), true
}

// follow returns the edge of the script's next step. After a mutation, that may not be enabled. The
// script then goes on with the instance's next step that is.
func (r *Random) follow(in *walk.Instance, enabled *walk.EnabledSet) *graph.Edge {
	for r.next < len(r.script) {
		step := &r.script[r.next]
		r.next++
		if step.instance != in.ID() {
			break
		}
		for _, o := range enabled.Options {
			if o.Edge.ID == int(step.edge) {
				r.repeated.Reset(step.choices, 0)
				return o.Edge
			}
		}
	}
	r.repeated.Reset(nil, 0)
	return r.choose(enabled)
}

// drawOfRestart answers a draw if the restart has a value for it.
func (r *Random) drawOfRestart(c *trace.Choice) bool {
	if r.stage == following {
		given := repeat(&r.repeated, c)
		return given != nil && (given != r.changed || r.rng.intN(4) == 0 && r.tryConstant(c) || r.mutateValue(c))
	}
	if r.stage == repeatingKey {
		return r.repeatKey(c)
	}
	wide := wideTries
	if r.from.Kind >= branchCounts { // one look at a step's comparisons says what to draw
		wide = 3
	}
	if r.tries > 0 {
		r.tries = max(r.tries, wide)
		return false
	}
	// A longer batch can afford to try more values from the extremes, where progress is most likely.
	widest := uint64(maxEnumerated)
	if s := r.from; s.Least != s.Greatest && (r.entry == s.Least || r.entry == s.Greatest) {
		widest = max(widest, min(uint64(BatchLength(BatchOf(r.number))/testsPerValue), maxEnumeratedAtExtremes))
	}
	// A Bool keeps its odds, which the model may rely on.
	if !c.IsInteger() && !c.IsPick() || c.Hi-c.Lo >= widest {
		r.tries = wide
		return r.rng.intN(2) == 0 && r.tryConstant(c)
	}
	r.tries = int(c.Hi-c.Lo) + 1
	c.Num = c.Lo + uint64(r.probed)%uint64(r.tries)
	return true
}

// endRestart notes whether the restart has made progress. If it has probed, it moves the entry on to its
// next untried step, or closes it if there is none.
func (r *Random) endRestart() {
	s := r.from
	if s == nil {
		return
	}
	r.endComparing()
	s.Failures++
	if r.progressed || r.comparing.solved {
		s.Failures, s.Winner = 0, r.mutation
	}
	// A shortcut that has not reached the entry's value has not tried a step from there.
	if !r.probes || int(r.entry) >= len(s.Entries) || r.shortcut && !slices.Contains(s.pointed, r.entry) {
		return
	}
	e := &s.Entries[r.entry]
	if e.Salt != 0 {
		e.Choice++
		if int(e.Choice) >= r.tries {
			e.Edge, e.Choice = e.Edge+1, 0
		}
	}
	if r.edges > 0 && (e.Salt == 0 || int(e.Edge) < r.edges) {
		return
	}
	for i, open := range slices.Backward(s.Open) { // it is near the top
		if open == r.entry {
			s.Open, e.IsOpen = slices.Delete(s.Open, i, i+1), false
			break
		}
	}
}
