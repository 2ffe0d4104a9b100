package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// eachSequence calls visit for each sequence of the best trace. If visit returns true, it has
// changed the trace, and is called again for the sequence that is now in the same place.
func (s *shrinker) eachSequence(visit func(sh *shape, q *sequence) bool) {
	for step := 0; step < len(s.best.Steps) && !s.Spent(); step++ {
		for sh, i := shapeOf(s.best, step), 0; i < len(sh.sequences) && !s.Spent(); {
			if !visit(sh, &sh.sequences[i]) {
				i++
			} else if step < len(s.best.Steps) {
				sh = shapeOf(s.best, step)
			} else {
				return
			}
		}
	}
}

// lengthOf returns the nearest number before a place that equals a length, and so may have been
// drawn as that length. It is in the same step, or in Setup.
func (s *shrinker) lengthOf(before site, length int) (at site, found bool) {
	for _, step := range slices.Compact([]int{before.step, 0}) {
		choices := s.best.Steps[step].Choices
		if step == before.step {
			choices = choices[max(0, before.choice-medium):before.choice]
		}
		for i := len(choices) - 1; i >= 0; i-- {
			if c := &choices[i]; c.IsInteger() && c.Num == uint64(length) {
				if step == before.step {
					i += max(0, before.choice-medium)
				}
				return site{step, i}, true
			}
		}
	}
	return site{}, false
}

// withoutElements returns the best trace without the elements of a sequence from first up to end.
// There may be several candidates or none, since a length that was drawn must be lowered too.
func (s *shrinker) withoutElements(q *sequence, first, end int) (candidates []*trace.Trace) {
	choices, n := s.best.Steps[q.step].Choices, len(q.elements)
	kept := [][]trace.Choice{choices[:q.elements[first].from]}
	for i, e := range q.elements[end:] {
		if q.head < 0 && choices[e.from].Name != choices[q.elements[first+i].from].Name {
			kept = append(kept, movedTo(e.of(choices), &choices[q.elements[first+i].from]))
		} else {
			kept = append(kept, e.of(choices))
		}
	}
	shorter := withChoices(s.best, q.step, append(kept, choices[q.elements[n-1].to:])...)
	if q.head >= 0 && (uint64(n-end+first) >= choices[q.head].Lo || choices[q.head].Kind == trace.Map && uint64(n) > choices[q.head].Hi) {
		return []*trace.Trace{shorter}
	}
	start := site{q.step, q.elements[0].from}
	length, exact := s.lengthOf(start, n)
	if q.head >= 0 && !exact {
		length, exact = s.lengthOf(start, int(choices[q.head].Lo))
	}
	// A loop may also run once more than its number says, or that number may stand just before it for another reason.
	previous := site{q.step, start.choice - 1}
	adjacent := previous.choice >= 0 && previous.in(s.best).IsInteger()
	if !exact && adjacent {
		length = previous
	}
	if exact || adjacent {
		if c := length.in(s.best); c.Holds(c.Num - uint64(end-first)) {
			candidates = append(candidates, edited(shorter, []site{length}, func(c *trace.Choice) { c.Num -= uint64(end - first) }))
		}
	}
	if q.head < 0 && (!exact || length != previous) {
		candidates = append(candidates, shorter)
	}
	return candidates
}

// keepIfShorter is keep for a candidate that was meant to have fewer choices. If it has not, a
// number was wrongly taken for a length, and keeping it would lower that number by one at a time.
func (s *shrinker) keepIfShorter(actual *trace.Trace) bool {
	return actual != nil && (actual.Len() < s.best.Len() || actual.CountChoices() < s.best.CountChoices()) && s.keep(actual)
}

// deleteElements removes all the elements of a list, then halves, quarters, and so on down to
// single ones.
func (s *shrinker) deleteElements() {
	var last site // where the sequence that was last shortened begins
	size, position := 0, 0
	s.eachSequence(func(_ *shape, q *sequence) bool {
		n := len(q.elements)
		if n == 0 {
			return false
		}
		if start := (site{q.step, q.elements[0].from}); start != last || size == 0 {
			last, size, position = start, n, 0
		}
		choices := s.best.Steps[q.step].Choices
		for ; size > 0; size, position = nextSize(min(size, n)), 0 {
			for ; position < n && !s.Spent(); position += size {
				end := min(position+size, n)
				// Removing either of two equal stretches comes to the same.
				if end+size <= n && compareChoices(q.between(position, end).of(choices), q.between(end, end+size).of(choices)) == 0 {
					continue
				}
				fixedLength := false
				for _, candidate := range s.withoutElements(q, position, end) {
					actual := s.replay(candidate)
					if s.keepIfShorter(actual) {
						return true
					}
					fixedLength = actual != nil && end-position == n
				}
				if fixedLength { // its values do not matter, and nothing shortens it
					size = 0
					return false
				}
			}
		}
		return false
	})
}

// nextSize halves a size, and rounds up. After 1 it is 0.
func nextSize(size int) int {
	if size == 1 {
		return 0
	}
	return (size + 1) / 2
}

// deleteAndReindex removes an element, and lowers the step's greater numbers by one, in case they
// are positions in the list.
func (s *shrinker) deleteAndReindex() {
	s.eachSequence(func(_ *shape, q *sequence) bool {
		n := len(q.elements)
		for i := 0; i < n-1 && n <= 2*short; i++ {
			for _, t := range s.withoutElements(q, i, i+1) {
				later := sites(t, func(step int, c *trace.Choice) bool {
					return step == q.step && (c.IsInteger() || c.Kind == trace.Pick) && uint64(i) < c.Num && c.Num < uint64(n)
				})
				later = slices.DeleteFunc(later, func(at site) bool { return at.choice < q.elements[0].from })
				if len(later) > 0 && s.keepIfShorter(s.replay(edited(t, later, func(c *trace.Choice) { c.Num-- }))) {
					return true
				}
			}
		}
		return false
	})
}

// joinLists moves the elements of a list to the front of the next one like it, as far as that has
// room. A list that is left empty can then go.
func (s *shrinker) joinLists() {
	s.eachSequence(func(sh *shape, q *sequence) bool {
		choices := s.best.Steps[q.step].Choices
		if len(q.elements) == 0 || q.head >= 0 && choices[q.head].Kind == trace.Optional {
			return false
		}
		end := q.elements[len(q.elements)-1].to
		for i := range sh.sequences {
			next := &sh.sequences[i]
			if len(next.elements) == 0 || next.elements[0].from < end || next.label != q.label || (next.head < 0) != (q.head < 0) {
				continue
			}
			if q.head < 0 || sortOf(choices[q.head:end]) == sortOf(choices[next.head:next.elements[0].to]) {
				return s.moveElements(q, next)
			}
		}
		return false
	})
}

func (s *shrinker) moveElements(from, to *sequence) bool {
	// A plain list has its length in the draw just before it.
	length := func(q *sequence) (at site, ok bool) {
		at = site{q.step, q.elements[0].from - 1}
		return at, at.choice >= 0 && at.in(s.best).Num == uint64(len(q.elements)) && (q.head >= 0 || at.in(s.best).IsInteger())
	}
	source, okSource := length(from)
	target, okTarget := length(to)
	if !okSource || !okTarget {
		return false
	}
	giver, taker := source.in(s.best), target.in(s.best)
	count := int(min(uint64(len(from.elements)), taker.Hi-taker.Num))
	if count == 0 {
		return false
	}
	t := s.edited([]site{source}, func(c *trace.Choice) { c.Num -= uint64(count) })
	t = edited(t, []site{target}, func(c *trace.Choice) { c.Num += uint64(count) })
	choices, n := t.Steps[from.step].Choices, len(from.elements)
	moved, at := from.between(n-count, n), to.elements[0].from
	t = withChoices(t, from.step, choices[:moved.from], choices[moved.to:at], movedTo(moved.of(choices), &choices[at]), choices[at:])
	if count < n || giver.Lo == 0 {
		return s.try(t)
	}
	// A list that may not be empty must go at once, with the element of the outer list that it is.
	before := s.best
	s.adopt(t)
	var candidates []*trace.Trace
	for _, outer := range shapeOf(t, from.step).sequences {
		if i := slices.IndexFunc(outer.elements, func(e extent) bool { return e.from <= source.choice && e.to == source.choice+1 }); i >= 0 {
			candidates = s.withoutElements(&outer, i, i+1)
		}
	}
	s.adopt(before)
	return slices.ContainsFunc(candidates, s.try)
}

// sortSiblings puts the elements of a list in order, or else swaps two neighbours. It also swaps
// neighbouring parts of a value that are alike, such as the two branches of a tree.
func (s *shrinker) sortSiblings() {
	s.eachSequence(func(_ *shape, q *sequence) bool { return s.sort(q.step, q.elements) })
	for step := 0; step < len(s.best.Steps) && !s.Spent(); step++ {
		choices := s.best.Steps[step].Choices
		for i := range choices {
			next := trace.End(choices, i)
			if next == len(choices) || choices[i].Name == choices[next].Name {
				continue
			}
			a, b := &choices[i], &choices[next]
			if a.Depth == b.Depth && a.Kind == b.Kind && a.Lo == b.Lo && a.Hi == b.Hi && s.sort(step, []extent{{i, next}, {next, trace.End(choices, next)}}) {
				return
			}
		}
	}
}

func (s *shrinker) sort(step int, elements []extent) bool {
	choices := s.best.Steps[step].Choices
	order := func(a, b extent) int { return compareChoices(a.of(choices), b.of(choices)) }
	arranged := func(places, contents []extent) bool {
		parts := [][]trace.Choice{choices[:places[0].from]}
		for i, e := range contents {
			parts = append(parts, movedTo(e.of(choices), &choices[places[i].from]))
		}
		return s.try(withChoices(s.best, step, append(parts, choices[places[len(places)-1].to:])...))
	}
	if slices.IsSortedFunc(elements, order) {
		return false
	}
	if arranged(elements, slices.SortedStableFunc(slices.Values(elements), order)) {
		return true
	}
	for i := 0; i+1 < len(elements) && i < medium; i++ {
		if a, b := elements[i], elements[i+1]; order(a, b) > 0 && arranged(elements[i:i+2], []extent{b, a}) {
			return true
		}
	}
	return false
}
