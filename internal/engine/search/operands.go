package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// An instrumented SUT reports the operands of its comparisons. If one of them is a value that the test
// has drawn, or a part of one, the test is worth repeating with the other operand in its place. An
// operand may matter only in some state of the SUT, so it is tried anew from each entry that is probed.

const (
	// comparedSteps is how many steps of a test have their comparisons recorded, which is slow.
	comparedSteps = 12
	// searchedChoices is how many of the latest choices an operand is looked for in, beside those of Setup.
	searchedChoices = 48
	// maxAttempts bounds corpus.Attempts.
	maxAttempts = 2 * maxValues
)

// A substitution gives one choice of a kept test another value.
type substitution struct {
	Step   int    `json:"step,omitzero"`
	Choice int    `json:"choice,omitzero"` // among those of the step
	Num    uint64 `json:"num,omitzero"`
	Text   []byte `json:"text,omitempty"`
	attemptKeys
}

// attemptKeys identify a comparison.
type attemptKeys struct {
	Site uint64 `json:"site,omitzero"`
	// Operand is a hash of the site and of what is compared with there.
	Operand uint64 `json:"operand,omitzero"`
	// Context is a hash of the entry that was probed when the comparison was made, or 0.
	Context uint64 `json:"context,omitzero"`
}

func (k attemptKeys) operandInContext() uint64 { return value.Mix(k.Operand, k.Context) }
func (k attemptKeys) siteInContext() uint64    { return value.Mix(k.Site, k.Context) }

// comparing is what a guide knows of the running test's comparisons.
type comparing struct {
	// from is the first step whose comparisons are recorded.
	from int
	// context is that of the comparisons in the step which ends at contextCut.
	context    uint64
	contextCut int32
	// trying, if not nil, is a substitution for a comparison in that step. solved says that it has made the operands equal.
	trying *substitution
	solved bool
}

// rounds scales the limits on attempts. It grows, since a substitution may fail by bad luck.
func (c *corpus) rounds() int { return 1 + bits.Len(uint(c.Begun/256)) }

// isWorthTrying reports whether a comparison may still be solved. At many sites that never works, since
// their operands are not drawn values, and only happen to equal some.
func (c *corpus) isWorthTrying(k attemptKeys) bool {
	return c.Attempts[k.Site] < 8+c.Begun/64 && c.Attempts[k.operandInContext()] < math.MaxInt16
}

// learnOperands reads the comparisons of the last step.
func (g *guide) learnOperands(w *walk.Walker, at place) {
	if g.Attempts == nil {
		g.Attempts = map[uint64]int{}
	}
	for i := range w.Probes.Comparisons {
		c := &w.Probes.Comparisons[i]
		k := attemptKeys{Site: uint64(c.Site), Operand: value.Mix(value.Mix(uint64(c.Site), c.B), value.HashString(c.TextB))}
		if at.Cut == g.comparing.contextCut {
			k.Context = g.comparing.context
		}
		g.learnComparedValue(w, c, at)
		if c.A == c.B && c.TextA == c.TextB {
			g.learnEquality(c, k, at)
			continue
		}
		// A comparison with data, such as a stored key, has new operands without end.
		kind, perSite := otherOperands, 4
		if c.Constant {
			kind, perSite = constantOperands, 256
			g.addConstant(c)
		}
		if k.Context == 0 { // which stands for many states
			perSite *= 2 * g.rounds()
		}
		if g.isWorthTrying(k) && g.Attempts[k.operandInContext()] < g.rounds() && g.Attempts[k.siteInContext()] < perSite &&
			len(g.Attempts) < maxAttempts && g.findSubstitutions(w, c, kind, k, at) {
			g.Attempts[k.operandInContext()]++
			g.Attempts[k.siteInContext()]++
		}
	}
}

// learnComparedValue treats a small number that is compared with a constant as a variable which the SUT had
// before the step. It is often a stage, a count or a length.
func (g *guide) learnComparedValue(w *walk.Walker, c *probe.Comparison, at place) {
	const small = 64
	if !c.Constant || c.Kind != probe.Integer || c.A >= small || at.Cut < 2 {
		return
	}
	isDrawn := func(choice trace.Choice) bool {
		return choice.IsInteger() && choice.Num == c.A || choice.IsText() && (c.Size == 1 || uint64(len(choice.Text)) == c.A)
	}
	if choices := w.Tape.ChoicesOf(int(at.Cut) - 1); !slices.ContainsFunc(choices[:min(len(choices), searchedChoices)], isDrawn) {
		g.note(g.signal(signalName{Kind: comparedValues}), uint64(c.Site)*small+c.A, 0, place{at.Cut - 1, at.Instance})
	}
}

func (g *guide) learnEquality(c *probe.Comparison, k attemptKeys, at place) {
	tried := g.comparing.trying
	solves := tried != nil && tried.attemptKeys == k && at.Cut == g.comparing.contextCut
	if c.Constant || solves {
		g.note(g.signal(signalName{Kind: equalOperands}), k.Operand, 0, at)
	}
	if solves {
		g.comparing.solved, g.Attempts[k.operandInContext()] = true, math.MaxInt16
	}
}

// findSubstitutions adds entries for the latest step whose choices have one of a comparison's operands. Failing
// that, it guesses that the last step's have been turned into one. It reports whether it has added any.
func (g *guide) findSubstitutions(w *walk.Walker, c *probe.Comparison, kind signalKind, keys attemptKeys, at place) bool {
	const most = 8
	reversed := *c
	reversed.A, reversed.B, reversed.TextA, reversed.TextB = c.B, c.A, c.TextB, c.TextA
	added, searched := 0, 0
	search := func(step int, c *probe.Comparison, guess bool) {
		choices := w.Tape.ChoicesOf(step)
		for i := len(choices) - 1; i >= max(0, len(choices)-maxValues) && added < most; i-- {
			searched++
			for _, changed := range slices.Backward(substitute(&choices[i], c, guess)) { // the newest entry is tried first
				if s := g.signal(signalName{Kind: kind}); len(s.Entries) < maxValues {
					g.note(s, uint64(len(s.Entries)), 0, at)
					s.Entries[len(s.Entries)-1].Substitution = &substitution{step, i, changed.Num, []byte(changed.Text), keys}
					added++
				}
			}
		}
	}
	last := int(at.Cut) - 1
	for step := last; step >= 0 && added == 0; step-- {
		if searched > searchedChoices {
			step = 0
		}
		search(step, c, false)
		if added == 0 && !c.Constant {
			search(step, &reversed, false)
		}
	}
	if added < 2 {
		search(last, c, true)
	}
	return added > 0
}

// dropUselessSubstitutions closes the newest entries of a signal of operands, as far as they are not worth trying.
func (c *corpus) dropUselessSubstitutions(s *signal) {
	for ; len(s.Open) > 0; s.Open = s.Open[:len(s.Open)-1] {
		e := &s.Entries[s.Open[len(s.Open)-1]]
		if e.Substitution != nil && c.isWorthTrying(e.Substitution.attemptKeys) {
			return
		}
		e.test, e.Substitution = nil, nil
	}
}

// applySubstitution makes the restart's script from an entry that has one. That uses the entry up.
func (r *Random) applySubstitution(e *entry) {
	change := e.Substitution
	r.comparing = comparing{context: change.Context, contextCut: e.Cut, trying: change}
	r.script = append(r.script, e.test.steps[:e.Cut]...)
	choices := slices.Clone(r.script[change.Step].choices)
	choices[change.Choice].Num, choices[change.Choice].Text = change.Num, string(change.Text)
	r.script[change.Step].choices = choices
	e.test, e.Substitution = nil, nil
	r.from.Open = r.from.Open[:len(r.from.Open)-1]
}

// beginComparing chooses the steps whose comparisons are recorded: in a restart those from its entry on, and
// in some other tests the first or any.
func (r *Random) beginComparing(w *walk.Walker) {
	switch way := r.rng.intN(16); {
	case r.from != nil:
		r.comparing.from = max(0, min(int(r.from.Entries[r.entry].Cut), len(r.script))-1)
	case way < 2:
		r.comparing.from = way * r.rng.intN(w.Limit)
	default:
		r.comparing.from = math.MaxInt
	}
	if r.probes {
		r.comparing.context, r.comparing.contextCut = value.Mix(uint64(r.from.Kind), r.from.Entries[r.entry].Value), int32(len(r.script)+1)
	}
	w.Probes.Comparing = r.comparesIn(0)
}

func (g *guide) comparesIn(step int) bool { return uint(step-g.comparing.from) < comparedSteps }

// endComparing counts a substitution that has not worked against its site.
func (g *guide) endComparing() {
	if tried := g.comparing.trying; tried != nil && (g.comparing.solved || g.progressed) {
		delete(g.Attempts, tried.Site)
	} else if tried != nil {
		g.Attempts[tried.Site]++
	}
}
