package shrink

import (
	"slices"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/engine/trace"
)

func simplest(c *trace.Choice) trace.Choice {
	s := *c
	s.Simplify()
	return s
}

// lowerable reports whether a single value is not the simplest that it could be.
func lowerable(c *trace.Choice) bool {
	s := simplest(c)
	return c.Num != s.Num || c.InText() && c.Text != s.Text
}

func simplify(c *trace.Choice) {
	c.Simplify()
	c.ByPosition()
}

// simplifyAll sets all choices to their simplest at once, or else all of one name.
// Most values do not matter, and this finds that out in few replays.
func (s *shrinker) simplifyAll() {
	if s.try(s.edited(sites(s.best, func(_ int, c *trace.Choice) bool { return lowerable(c) }), simplify)) {
		return
	}
	for _, name := range choiceNames(s.best) {
		s.try(s.edited(sites(s.best, func(_ int, c *trace.Choice) bool { return c.Name == name && lowerable(c) }), simplify))
	}
}

// choiceNames returns the first few names of a trace's choices.
func choiceNames(t *trace.Trace) []string {
	var names []string
	for _, at := range sites(t, anyChoice) {
		if name := at.in(t).Name; len(names) < medium && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// loweredTogether lists the relations by which choices are lowered as a group: equal ones, as the
// uses of one key must be; numbers that are close; and last a choice by itself.
var loweredTogether = []func(c, d *trace.Choice) bool{
	func(c, d *trace.Choice) bool { return c.Name == d.Name && sameValue(c, d) },
	sameValue,
	func(c, d *trace.Choice) bool {
		const near = 4
		return c.IsInteger() && c.Kind == d.Kind && c.Num-d.Num+near <= 2*near && c.Hi-c.Lo > medium && lowerable(d)
	},
	func(c, d *trace.Choice) bool { return c == d },
}

// lowerChoices lowers each single value.
func (s *shrinker) lowerChoices() {
	all := sites(s.best, anyChoice)
	for n := 0; n < len(all) && !s.Spent(); n++ {
		for _, together := range loweredTogether {
			if n >= len(all) || !lowerable(all[n].in(s.best)) {
				break
			}
			before, c := s.best, all[n].in(s.best)
			group := sites(s.best, func(_ int, d *trace.Choice) bool { return together(c, d) })
			if !slices.Contains(group, all[n]) {
				continue
			}
			s.lower(*c, group)
			if s.best != before {
				all = sites(s.best, anyChoice)
			}
		}
	}
}

// lower searches for a simpler value of c, and changes a group of choices alike.
// It edits the trace as it was, since a success may move the sites.
func (s *shrinker) lower(c trace.Choice, group []site) {
	base := s.best
	setText := func(text string) *trace.Trace { return edited(base, group, func(d *trace.Choice) { d.Text = text }) }
	tryText := func(text string) bool { return s.try(setText(text)) }
	switch {
	case c.Kind == trace.Time:
		lowerTime(c, tryText)
	case c.Kind == trace.Permutation:
		lowerPermutation(c, s.Spent, tryText)
	case c.IsText():
		// If an earlier number sets the least length, a shorter text lowers that number too.
		least := c.Lo
		length, drawn := s.lengthOf(group[0], int(least))
		if drawn && least > 0 && !length.in(base).IsNegative() {
			c.Lo = simplest(length.in(base)).Num
		}
		lowerText(c, s.Spent, func(text string) bool {
			t, n := setText(text), uint64(len(text))
			if c.Kind != trace.Bytes {
				n = uint64(utf8.RuneCountInString(text))
			}
			if n < least {
				t = edited(t, []site{length}, func(d *trace.Choice) { d.Num = n })
			}
			return s.try(t)
		})
	case c.IsFloat():
		lowerFloat(c, func(v float64) bool { return s.try(edited(base, group, func(d *trace.Choice) { d.SetFloat(v) })) })
	default:
		taken := map[uint64]bool{}
		for _, at := range sites(base, func(_ int, d *trace.Choice) bool { return d.Name == c.Name && d.Kind == c.Kind }) {
			taken[at.in(base).Num] = true
		}
		lowerInteger(c, func(n uint64) bool {
			if taken[n] && s.mustDiffer(c.Name) && n != simplest(&c).Num {
				return false
			}
			kept := s.try(edited(base, group, func(d *trace.Choice) {
				d.Num += n - c.Num
				d.ByPosition()
			}))
			if taken[n] && kept {
				s.failedCollisions[c.Name] = 0
			} else if taken[n] {
				s.failedCollisions[c.Name]++
			}
			return kept
		})
	}
}

// lowerAndDrop lowers a number of Setup by one while it removes a step: a smaller
// capacity takes fewer steps to fill.
func (s *shrinker) lowerAndDrop() {
	for _, at := range sites(s.best, func(step int, c *trace.Choice) bool { return step == 0 && c.IsInteger() && lowerable(c) }) {
		lowered := s.edited([]site{at}, func(c *trace.Choice) {
			direction, _ := towardSimplest(c)
			c.Num += direction
		})
		for i := 1; i < min(s.best.Len(), medium); i++ {
			if s.try(s.without(lowered, span(i, i+1))) {
				return
			}
		}
	}
}

// lowerPairs lowers a number while it moves a later one of the same step by as much: the other way,
// which keeps their sum, or the same way, which keeps their distance.
func (s *shrinker) lowerPairs() {
	const partners = 3
	numbers := sites(s.best, func(_ int, c *trace.Choice) bool { return c.IsInteger() })
	for i, at := range numbers[:min(len(numbers), medium)] {
		if !lowerable(at.in(s.best)) {
			continue
		}
		tried := 0
		for _, partner := range numbers[i+1:] {
			if partner.step != at.step && at.step > 0 || tried == partners || s.Spent() {
				break
			}
			// A part of a value that is at its simplest has likely no bearing on the failure.
			if partner.in(s.best).Kind != at.in(s.best).Kind || !lowerable(partner.in(s.best)) {
				continue
			}
			tried++
			if s.lowerPair(at, partner) {
				return
			}
		}
	}
}

func (s *shrinker) lowerPair(at, partner site) bool {
	base, other := s.best, partner.in(s.best)
	direction, distance := towardSimplest(at.in(base))
	moved := func(amount, partnerDirection uint64) bool {
		t := edited(base, []site{at}, func(c *trace.Choice) { c.Num += direction * amount })
		return s.try(edited(t, []site{partner}, func(c *trace.Choice) {
			c.Num += partnerDirection * amount
			// A range that is all of a sized integer wraps around, as sums of that type do.
			if size := c.Hi - c.Lo + 1; size&(size-1) == 0 && size > medium {
				c.Num = c.Lo + (c.Num-c.Lo)&(size-1)
			}
		}))
	}
	room := other.Hi - other.Num
	if direction == 1 {
		room = other.Num - other.Lo
	}
	if size := other.Hi - other.Lo + 1; room < distance && size&(size-1) == 0 && size > medium && moved(distance, -direction) {
		return true
	}
	if advance(min(distance, room), func(amount uint64) bool { return moved(amount, -direction) }) {
		return true
	}
	// The partner's bounds may depend on the first number, so they set no limit here.
	return advance(distance, func(amount uint64) bool { return moved(amount, direction) })
}

// renumber replaces integers by the smallest ones that keep them apart, all at once: those of each
// name, and then all of them. Keys and other numbers that are only names become 0, 1, 2 in the order
// of their first use. If that is too much, they keep their order among themselves.
func (s *shrinker) renumber() {
	for _, name := range append(choiceNames(s.best), "") {
		numbers := sites(s.best, func(_ int, c *trace.Choice) bool {
			return c.IsInteger() && !c.IsNegative() && (c.Name == name || name == "")
		})
		var distinct []uint64
		var least uint64
		for _, at := range numbers {
			c := at.in(s.best)
			if len(distinct) <= medium && !slices.Contains(distinct, c.Num) {
				distinct = append(distinct, c.Num)
			}
			least = max(least, simplest(c).Num)
		}
		if len(distinct) < 3 || len(distinct) > medium {
			continue
		}
		for _, order := range [][]uint64{distinct, slices.Sorted(slices.Values(distinct))} {
			t := s.edited(numbers, func(c *trace.Choice) { c.Num = least + uint64(slices.Index(order, c.Num)) })
			if compare(t, s.best) < 0 && s.try(t) {
				break
			}
		}
	}
}

// mustDiffer reports whether so many attempts in a row to give a choice the value of another of its
// name have lost the failure, that further ones are not worth a replay.
func (s *shrinker) mustDiffer(name string) bool { return s.failedCollisions[name] >= short }
