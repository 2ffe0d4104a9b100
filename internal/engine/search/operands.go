package search

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// An instrumented SUT reports the operands of its comparisons. If one of them is a value that the test
// has drawn, or a part of one, the test is worth repeating with the other operand in its place.

const (
	// comparedSteps is how many steps of a test have their comparisons recorded, which is slow.
	comparedSteps = 12
	// searchedChoices is how many of the latest choices an operand is looked for in, beside those of Setup.
	searchedChoices = 48
	maxConstants    = 256
	// maxAttempts bounds corpus.Attempts.
	maxAttempts = 2 * maxValues
)

// A substitution gives one choice of a kept test another value.
type substitution struct {
	Step   int    `json:"step,omitzero"`
	Choice int    `json:"choice,omitzero"` // among those of the step
	Num    uint64 `json:"num,omitzero"`
	Text   []byte `json:"text,omitempty"`
	// Site and Stage are the keys of its comparison in corpus.Attempts.
	Site  uint64 `json:"site,omitzero"`
	Stage uint64 `json:"stage,omitzero"`
}

// attempts counts the substitutions for a site of the code, for an operand there, or for a stage of that.
type attempts struct {
	// Comparisons counts those that have led to substitutions.
	Comparisons int `json:"n,omitzero"`
	// Failures, for a site, counts the substitutions since one last worked.
	Failures int `json:"failures,omitzero"`
	// Solved, for a stage, says that its operands have been equal.
	Solved bool `json:"solved,omitzero"`
}

// rounds scales the limits on attempts. It grows, since a substitution may fail by bad luck.
func (c *corpus) rounds() int { return 1 + bits.Len(uint(c.Tests/256)) }

// isWorthTrying reports whether a comparison may still be solved. At most sites that never works, since
// their operands are not drawn values, and only happen to equal some.
func (c *corpus) isWorthTrying(site, stage uint64) bool {
	return !c.Attempts[stage].Solved && c.Attempts[site].Failures < 8*c.rounds()
}

func (c *corpus) update(key uint64, change func(*attempts)) {
	a := c.Attempts[key]
	change(&a)
	c.Attempts[key] = a
}

// A constant is an operand from the source, which any choice may try.
type constant struct {
	Kind probe.Kind `json:"kind,omitzero"`
	Num  uint64     `json:"num,omitzero"`
	Text []byte     `json:"text,omitempty"`
}

// learnOperands finds substitutions for the comparisons of the last step.
func (g *guide) learnOperands(w *walk.Walker, at place) {
	if g.Attempts == nil {
		g.Attempts = map[uint64]attempts{}
	}
	if g.satisfiedAt < at.Cut-1 {
		g.satisfied = [2]uint64{}
	}
	for i := range w.Probes.Comparisons {
		c := &w.Probes.Comparisons[i]
		site := uint64(c.Site)
		operand := value.Mix(value.Mix(site, c.B), value.HashString(c.TextB))
		// One operand may be needed at several stages of a protocol, which differ by what was satisfied before.
		stage := value.Mix(value.Mix(operand, g.satisfied[0]), g.satisfied[1])
		if c.A == c.B && c.TextA == c.TextB {
			g.learnEquality(c, operand, stage, at)
			continue
		}
		// A comparison with data, such as a stored key, has new operands without end.
		kind, perSite := otherOperands, 48
		if c.Constant {
			kind, perSite = constantOperands, 256
			g.addConstant(c)
		}
		limits := map[uint64]int{site: perSite, operand: 24, stage: 2}
		allowed := g.isWorthTrying(site, stage) && len(g.Attempts) < maxAttempts
		for key, limit := range limits {
			allowed = allowed && g.Attempts[key].Comparisons < limit*g.rounds()
		}
		if allowed && g.findSubstitutions(w, c, kind, stage, at) {
			for key := range limits {
				g.update(key, func(a *attempts) { a.Comparisons++ })
			}
		}
	}
}

func (g *guide) learnEquality(c *probe.Comparison, operand, stage uint64, at place) {
	if c.Constant {
		g.note(g.signal(signalName{Kind: satisfiedOperands}), operand, 0, at)
	}
	if g.Attempts[operand].Comparisons == 0 {
		return
	}
	g.satisfied, g.satisfiedAt = [2]uint64{operand, g.satisfied[0]}, at.Cut
	if g.Attempts[stage].Comparisons > 0 {
		g.note(g.signal(signalName{Kind: satisfiedOperands}), stage, 0, at)
		g.update(stage, func(a *attempts) { a.Solved = true })
	}
}

func (g *guide) addConstant(c *probe.Comparison) {
	const drawnAnyway = 2 // and any lesser number
	same := func(k constant) bool { return k.Kind == c.Kind && k.Num == c.B && string(k.Text) == c.TextB }
	if c.B <= drawnAnyway && c.TextB == "" || slices.ContainsFunc(g.Constants, same) {
		return
	}
	if len(g.Constants) == maxConstants {
		g.Constants = slices.Delete(g.Constants, 0, 1)
	}
	g.Constants = append(g.Constants, constant{c.Kind, c.B, []byte(c.TextB)})
}

// findSubstitutions adds entries for the latest step whose choices have one of a comparison's operands. Failing
// that, it guesses that the last step's have been turned into one. It reports whether it has added any.
func (g *guide) findSubstitutions(w *walk.Walker, c *probe.Comparison, kind signalKind, stage uint64, at place) bool {
	const most = 8
	reversed := *c
	reversed.A, reversed.B, reversed.TextA, reversed.TextB = c.B, c.A, c.TextB, c.TextA
	added, searched := 0, 0
	search := func(step int, c *probe.Comparison, guess bool) {
		choices := w.Tape.ChoicesOf(step)
		for i := len(choices) - 1; i >= max(0, len(choices)-maxValues) && added < most; i-- {
			searched++
			for _, changed := range substitute(&choices[i], c, guess) {
				if s := g.signal(signalName{Kind: kind}); len(s.Entries) < maxValues {
					g.note(s, uint64(len(s.Entries)), 0, at)
					s.Entries[len(s.Entries)-1].Substitution = &substitution{step, i, changed.Num, []byte(changed.Text), uint64(c.Site), stage}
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

// substitute returns a choice with the values that might make operand A equal to B, or order them the
// other way. If guess is set, it supposes that A is not in the choice, but has been computed from it.
func substitute(choice *trace.Choice, c *probe.Comparison, guess bool) (changed []trace.Choice) {
	try := func(num uint64, text string) bool {
		other := *choice
		other.Num, other.Text = num, text
		fits := other.Fits() && (num != choice.Num || text != choice.Text)
		if fits {
			changed = append(changed, other)
		}
		return fits
	}
	switch {
	case guess && choice.IsText() && c.Kind == probe.Text:
		tryInAnyCase(c.TextB, func(text string) bool { return try(choice.Num, text) })
	case guess && choice.IsText() && c.Kind == probe.Integer:
		if bits.Len64(c.B) > 8 {
			try(choice.Num, strconv.FormatInt(int64(c.B), 10))
		}
		// A may be the length of the text, or of a part of it.
		if n := uint64(len(choice.Text)); c.Size == 8 && c.A <= n && c.B < longest && (c.A == n || c.Ordered) {
			try(choice.Num, (choice.Text + strings.Repeat(choice.PlainestLetter(), int(max(c.A, c.B)-c.A)))[:n+c.B-c.A])
		}
	case guess && !choice.IsInteger():
	case choice.IsInteger() && c.Kind == probe.Integer:
		substituteInteger(choice.Num, c, guess, func(n uint64) bool { return try(n, "") })
	case choice.IsFloat() && c.Kind == probe.Float && choice.Num == c.A && !math.IsNaN(math.Float64frombits(c.B)):
		a, b, other := math.Float64frombits(c.A), math.Float64frombits(c.B), *choice
		other.SetFloat(b)
		try(other.Num, "")
		if beyond := b + math.Copysign(max(math.Abs(b), 1)/(1<<20), b-a); c.Ordered && !math.IsNaN(beyond) {
			other.SetFloat(beyond)
			try(other.Num, "")
		}
	case choice.IsText():
		for _, pair := range spellings(c, choice.Kind) {
			substituteText(choice.Text, pair[0], pair[1], func(text string) bool { return try(choice.Num, text) })
		}
	}
	return changed
}

func substituteInteger(n uint64, c *probe.Comparison, guess bool, try func(uint64) bool) {
	mask := uint64(math.MaxUint64) >> (64 - 8*c.Size)
	switch same := (n^c.A)&mask == 0; {
	case same && !guess:
		// The choice may have been converted to a type of another size or sign.
		_ = try(c.B) || try(c.B&mask) || try(c.B|^mask) || try(n&^mask|c.B&mask)
		if c.Ordered && int64(c.B-c.A) > 0 {
			try(c.B + 1)
		} else if c.Ordered {
			try(c.B - 1)
		}
	case guess && !same && c.Constant && bits.Len64(c.B&mask) > 8:
		_ = try(n+c.B-c.A) || try((n+c.B-c.A)&mask)
		try(n ^ (c.A^c.B)&mask)
		// A may be some of its bits.
		if shift := bits.Len64(n) - bits.Len64(c.A); shift > 0 && n>>shift == c.A {
			try(c.B<<shift | n&(1<<shift-1))
		}
	}
}

// spellings lists the ways in which a text of some kind may hold the two operands.
func spellings(c *probe.Comparison, kind trace.Kind) (pairs [][2]string) {
	switch {
	case c.Kind == probe.Text:
		return [][2]string{{c.TextA, c.TextB}}
	case c.Kind == probe.Float:
		return nil
	case kind != trace.Bytes && c.A|c.B <= 0x1fffff && c.Size <= 4:
		pairs = append(pairs, [2]string{string(rune(c.A)), string(rune(c.B))})
	case kind == trace.Bytes:
		size := int(c.Size)
		for size > 1 && (c.A|c.B)>>(4*size) == 0 { // both may have been converted from a smaller type
			size /= 2
		}
		little := func(n uint64) string { return string(binary.LittleEndian.AppendUint64(nil, n)[:size]) }
		big := func(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)[8-size:]) }
		pairs = append(pairs, [2]string{little(c.A), little(c.B)})
		if size > 1 {
			pairs = append(pairs, [2]string{big(c.A), big(c.B)})
		}
	}
	if c.Size > 1 {
		pairs = append(pairs, [2]string{strconv.FormatInt(int64(c.A), 10), strconv.FormatInt(int64(c.B), 10)})
	}
	return pairs
}

// substituteText tries b in the first few places where a text has a, in any case of its letters.
func substituteText(text, a, b string, try func(string) bool) {
	const mostPlaces = 4
	replace := func(at int) {
		before, after := text[:at], text[at+len(a):]
		fits := tryInAnyCase(b, func(b string) bool { return try(before + b + after) })
		if len(b) < len(a) { // it may have to be a prefix or a suffix of a
			try(before + b + text[at+len(b):])
		}
		if len(b) < len(a) && !fits {
			try(before + a[:len(a)-len(b)] + b + after)
		}
	}
	if a == "" {
		replace(len(text))
		return
	}
	for at, places := 0, 0; at+len(a) <= min(len(text), longest) && places < mostPlaces; at++ {
		if part := text[at : at+len(a)]; part == a || strings.EqualFold(part, a) && len(a) > 1 && utf8.ValidString(a) {
			replace(at)
			places++
		}
	}
}

// tryInAnyCase is for an alphabet that has only one case of each letter.
func tryInAnyCase(text string, try func(string) bool) bool {
	return try(text) || utf8.ValidString(text) && (try(strings.ToLower(text)) || try(strings.ToUpper(text)))
}

// dropUselessSubstitutions closes the newest entries of a signal of operands, as far as they are not worth trying.
func (c *corpus) dropUselessSubstitutions(s *signal) {
	for ; len(s.Open) > 0; s.Open = s.Open[:len(s.Open)-1] {
		e := &s.Entries[s.Open[len(s.Open)-1]]
		if change := e.Substitution; change != nil && c.isWorthTrying(change.Site, change.Stage) {
			return
		}
		e.test, e.Substitution = nil, nil
	}
}

// endSubstitution notes whether a substitution has worked.
func (c *corpus) endSubstitution(change *substitution) {
	c.update(change.Site, func(a *attempts) {
		a.Failures++
		if c.Attempts[change.Stage].Solved || c.progressed {
			a.Failures = 0
		}
	})
}

// applySubstitution makes the restart's script from an entry that has one. That uses the entry up.
func (r *Random) applySubstitution(e *entry) {
	change := e.Substitution
	r.substitution = change
	r.script = append(r.script, e.test.steps[:e.Cut]...)
	choices := slices.Clone(r.script[change.Step].choices)
	choices[change.Choice].Num, choices[change.Choice].Text = change.Num, string(change.Text)
	r.script[change.Step].choices = choices
	e.test, e.Substitution = nil, nil
	r.from.Open = r.from.Open[:len(r.from.Open)-1]
}

// tryConstant answers a draw with a constant of the SUT, preferably a recent one, if that fits. A text
// may also get it within what it has.
func (r *Random) tryConstant(c *trace.Choice) bool {
	n, before := len(r.Constants), *c
	if n == 0 {
		return false
	}
	switch k := r.Constants[n-1-r.rng.intN(min(n, 4<<r.rng.intN(7)))]; {
	case c.IsInteger() && k.Kind == probe.Integer:
		c.Num = k.Num
	case c.IsFloat() && k.Kind == probe.Float:
		c.SetFloat(math.Float64frombits(k.Num))
	case c.IsText() && k.Kind == probe.Text:
		at := r.rng.intN(len(c.Text) + 1)
		c.Text = [...]string{string(k.Text), c.Text[:at] + string(k.Text) + c.Text[at:], c.Text[:at] + string(k.Text) + c.Text[min(at+len(k.Text), len(c.Text)):]}[r.rng.intN(3)]
	default:
		return false
	}
	if !c.Fits() {
		*c = before
		return false
	}
	return true
}
