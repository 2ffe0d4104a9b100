package search

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A mutation changes the script of a restart. cut is the number of its steps, Setup included, that
// have led to the entry.
type mutation func(r *Random, cut int)

// stepMutations is a mix: a mutation that is listed more often is used more often.
var stepMutations = []mutation{
	(*Random).extend, (*Random).extend, (*Random).extend,
	(*Random).splice,
	(*Random).repeatSpan, (*Random).repeatSpan,
	(*Random).changeChoice, (*Random).changeChoice,
}

// mutate makes the restart's script from the test of an entry.
func (r *Random) mutate(w *walk.Walker, e *entry) {
	r.script = append(r.script, e.test.steps...)
	if w.IsProperty() {
		r.changeChoice(len(r.script))
		return
	}
	if r.mutation == 0 { // there was nothing to probe
		r.mutation = 1 + r.rng.intN(len(stepMutations))
	}
	stepMutations[r.mutation-1](r, int(e.Cut))
	r.script = r.script[:min(len(r.script), w.Limit+1)]
}

// extend leaves all after the entry to chance.
func (r *Random) extend(cut int) { r.script = r.script[:cut] }

// splice goes on from the entry as another test has from one of its own steps.
func (r *Random) splice(cut int) {
	r.script = r.script[:cut]
	s := r.chooseSignal()
	if other := &s.Entries[r.chooseEntry(s)]; other.test != nil {
		r.script = append(r.script, other.test.steps[1+r.rng.intN(int(other.Cut)):]...)
	}
}

// span draws some of the steps before the cut, without Setup: mostly few, and often the last.
func (r *Random) span(cut int) (from, to int) {
	to = cut
	if cut > 1 && r.rng.intN(2) == 0 {
		to -= r.rng.intN(cut - 1)
	}
	return max(1, to-1-r.rng.intN(1<<r.rng.intN(4))), to
}

// repeatSpan makes some steps several times: with the same values, with new ones, or with their first
// numbers counting up or down.
func (r *Random) repeatSpan(cut int) {
	const mostDoublings = 7
	from, to := r.span(cut)
	copies := slices.Repeat(r.script[from:to], 1+r.rng.intN(1<<r.rng.intN(mostDoublings)))
	way, stride := r.rng.intN(3), r.rng.Uint64()&2-1
	for i := range copies {
		if step := &copies[i]; way == 0 {
			step.choices = nil
		} else if way == 1 && len(step.choices) > 0 && step.choices[0].IsInteger() {
			step.choices = slices.Clone(step.choices)
			step.choices[0].Num += stride * uint64(1+i/(to-from))
		}
	}
	r.script = slices.Insert(r.script, to, copies...)
}

// changeChoice changes one value or one element before the cut, and often in the last step.
func (r *Random) changeChoice(cut int) {
	at := cut - 1
	if r.rng.intN(3) > 0 {
		at = r.rng.intN(cut)
	}
	for n := 0; len(r.script[at].choices) == 0; n++ {
		if n == cut {
			r.extend(cut)
			return
		}
		at = (at + cut - 1) % cut
	}
	// The copy gives the choice an address of its own, by which the draw will know it.
	choices := slices.Clone(r.script[at].choices)
	i := r.rng.intN(len(choices))
	switch c := &choices[i]; {
	case c.Kind == trace.List, c.Kind == trace.Map:
		choices = r.changeElements(choices, i)
	case c.Kind == trace.Group && c.Name == "" && r.rng.intN(4) > 0: // an element
		list := i
		for choices[list].Depth >= c.Depth && list > 0 {
			list--
		}
		choices = r.changeElements(choices, list)
	case c.HasParts(): // without its parts, it is drawn anew
		choices = slices.Delete(choices, i+1, trace.End(choices, i))
	default:
		r.changed = c
	}
	r.script[at].choices = choices
}

// changeElements adds, repeats, moves or removes an element of the list or map at an index.
func (r *Random) changeElements(choices []trace.Choice, list int) []trace.Choice {
	bounds := []int{list + 1}
	for end := trace.End(choices, list); bounds[len(bounds)-1] < end; {
		bounds = append(bounds, trace.End(choices, bounds[len(bounds)-1]))
	}
	length, c := len(bounds)-1, choices[list]
	room := int(min(c.Hi-min(c.Hi, uint64(length)), longest))
	added := min(room, 1+r.rng.intN(1<<r.rng.intN(4)))
	where := bounds[r.rng.intN(length+1)]
	way := r.rng.intN(4)
	if length == 0 || way == 0 && room > 0 {
		return slices.Insert(choices, where, slices.Repeat([]trace.Choice{{Kind: trace.Group, Depth: c.Depth + 1}}, added)...)
	}
	n := r.rng.intN(length)
	from, to := bounds[n], bounds[n+1]
	element := slices.Clone(choices[from:to])
	switch {
	case way == 1 && room > 0:
		return slices.Insert(choices, where, slices.Repeat(element, added)...)
	case way == 2 && uint64(length) > c.Lo:
		return slices.Delete(choices, from, to)
	case where > from:
		where -= len(element)
	}
	return slices.Insert(slices.Delete(choices, from, to), where, element...)
}

// mutateValue changes the value of a choice a little. It returns false if the value should be drawn anew.
func (v *values) mutateValue(c *trace.Choice) bool {
	v.start()
	switch {
	case v.rng.intN(4) == 0:
	case c.IsInteger():
		// A distance of any order of magnitude lets a score be climbed quickly at first, and exactly at last.
		distance := 1 + v.rng.upTo(math.MaxUint64>>(64-v.rng.intN(bits.Len64(c.Hi-c.Lo)+1)))
		if v.rng.intN(2) == 0 {
			c.Num += min(distance, c.Hi-c.Num)
		} else {
			c.Num -= min(distance, c.Num-c.Lo)
		}
		return true
	case c.IsFloat():
		const mostHalvings = 24
		f, lo, hi := c.Float()
		scale := hi/2 - lo/2
		if math.IsInf(scale, 1) || v.rng.intN(4) == 0 {
			scale = 2 * math.Abs(f)
		}
		c.SetFloat(min(max(f+math.Ldexp(scale*(2*v.rng.float()-1), -v.rng.intN(mostHalvings)), lo), hi))
		if changed, _, _ := c.Float(); !math.IsNaN(changed) && c.Fits() {
			return true
		}
	case c.IsText() && c.Kind != trace.Matching:
		v.mutateText(c)
		if c.Fits() {
			return true
		}
	case c.Kind == trace.Permutation && c.Hi > 0:
		positions := c.Positions()
		i, k := v.rng.intN(len(positions)), v.rng.intN(len(positions))
		positions[i], positions[k] = positions[k], positions[i]
		c.SetPositions(positions)
		return true
	}
	c.Num, c.Text = 0, ""
	return false
}

// mutateText inserts, replaces or removes a letter, or repeats some.
func (v *values) mutateText(c *trace.Choice) {
	from, to := v.rng.intN(len(c.Text)+1), 0
	for c.Kind != trace.Bytes && from < len(c.Text) && !utf8.RuneStart(c.Text[from]) {
		from++
	}
	if _, to = utf8.DecodeRuneInString(c.Text[from:]); c.Kind == trace.Bytes {
		to = min(to, 1)
	}
	before, letter, after := c.Text[:from], c.Text[from:from+to], c.Text[from+to:]
	drawn := string(v.appendLetter(nil, c, 2))
	switch way := v.rng.intN(8); {
	case way < 4 || c.Lo == c.Hi:
		c.Text = before + drawn + after
	case way < 6:
		c.Text = before + drawn + letter + after
	case way < 7:
		c.Text = before + after
	default:
		c.Text = before + before + letter + after
	}
}
