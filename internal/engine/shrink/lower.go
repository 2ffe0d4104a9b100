package shrink

import (
	"math"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

func simplest(c *trace.Choice) trace.Choice {
	s := *c
	s.Simplify()
	return s
}

func lowerable(c *trace.Choice) bool {
	s := simplest(c)
	return c.Num != s.Num || c.IsText() && c.Text != s.Text
}

// simplify is Choice.Simplify, and makes a pooled pick go by its position.
func simplify(c *trace.Choice) {
	c.Simplify()
	if c.Kind == trace.Pooled {
		c.Origin = trace.ByPosition
	}
}

// simplifyAll sets all choices to their simplest at once, or else all of one name.
// Most values do not matter, and this finds out in few replays.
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
		if name := at.in(t).Name; !slices.Contains(names, name) && len(names) < medium {
			names = append(names, name)
		}
	}
	return names
}

// lowerChoices lowers each choice: together with those that equal it, as a key
// must be; together with those that are close; and alone.
func (s *shrinker) lowerChoices() {
	const near = 4
	companies := []func(c, d *trace.Choice) bool{
		func(c, d *trace.Choice) bool { return c.Name == d.Name && sameValue(c, d) },
		sameValue,
		func(c, d *trace.Choice) bool {
			return c.IsInteger() && c.Kind == d.Kind && c.Num-d.Num+near <= 2*near && c.Hi-c.Lo > medium && lowerable(d)
		},
		func(c, d *trace.Choice) bool { return c == d },
	}
	all := sites(s.best, anyChoice)
	for n := 0; n < len(all) && !s.Spent(); n++ {
		for _, together := range companies {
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
	switch {
	case c.IsText():
		lowerText(c, s.Spent, func(text string) bool {
			return s.try(edited(base, group, func(d *trace.Choice) { d.Text = text }))
		})
	case c.Kind == trace.Float:
		lowerFloat(c, func(v float64) bool {
			return s.try(edited(base, group, func(d *trace.Choice) { d.Num = math.Float64bits(v) }))
		})
	default:
		lowerInteger(c, func(n uint64) bool {
			return s.try(edited(base, group, func(d *trace.Choice) {
				d.Num += n - c.Num
				if d.Kind == trace.Pooled {
					d.Origin = trace.ByPosition
				}
			}))
		})
	}
}

func lowerInteger(c trace.Choice, try func(uint64) bool) {
	target := simplest(&c).Num
	direction, distance := uint64(1), c.Num-target
	if c.Kind == trace.Int && int64(c.Num) < int64(target) {
		if c.Holds(-c.Num) && try(-c.Num) {
			return
		}
		direction, distance = math.MaxUint64, target-c.Num
	}
	descend(distance, func(d uint64) bool { return try(target + direction*d) })
	// The other side of zero may fail sooner. If so, the next round descends there.
	if opposite := -direction * (distance - 1); c.Kind == trace.Int && target == 0 && c.Holds(opposite) {
		try(opposite)
	}
}

// descend looks for the least distance that works, given one that does. Small
// ones come first. If a step or two down fails, the value is probably exact, and
// only roots of it are tried in place of a binary search.
func descend(distance uint64, works func(uint64) bool) {
	const small = 8
	for d := range min(distance, small) {
		if works(d) {
			return
		}
	}
	if distance <= small {
		return
	}
	moved := false
	for _, d := range []uint64{distance / 2, distance - 1, distance - 2, distance & -distance, distance & (distance - 1)} {
		moved = d < distance && works(d)
		if moved {
			distance = d
			break
		}
	}
	for low := uint64(small - 1); moved && low+1 < distance; {
		if middle := low + (distance-low)/2; works(middle) {
			distance = middle
		} else {
			low = middle
		}
	}
}

func lowerFloat(c trace.Choice, try func(float64) bool) {
	v, lo, hi := c.Float()
	within := func(f float64) bool { return lo <= f && f <= hi && try(f) }
	plain := simplest(&c)
	if target, _, _ := plain.Float(); try(target) {
		return
	}
	if v < 0 && within(-v) {
		v = -v
	}
	magnitude := math.Abs(v)
	if magnitude >= 1<<53 { // whole, and ordered as its bits are
		descend(math.Float64bits(magnitude), func(d uint64) bool { return within(math.Copysign(math.Trunc(math.Float64frombits(d)), v)) })
		return
	}
	// Fewer decimals come first, and then a lower number with as many.
	for scale := 1.0; scale < 1e9; scale *= 10 {
		if units := math.Round(magnitude * scale); units/scale == magnitude {
			descend(uint64(units), func(d uint64) bool { return within(math.Copysign(float64(d)/scale, v)) })
			return
		}
		if within(math.Floor(v*scale)/scale) || within(math.Ceil(v*scale)/scale) {
			return
		}
	}
}

func lowerText(c trace.Choice, spent func() bool, try func(string) bool) {
	if try(simplest(&c).Text) {
		return
	}
	letters, plainest := c.Letters(), c.PlainestLetter()
	attempt := func(candidate []string) bool {
		ok := len(candidate) >= int(c.Lo) && try(strings.Join(candidate, ""))
		if ok {
			letters = candidate
		}
		return ok
	}
	plain := func(part []string) bool {
		return !slices.ContainsFunc(part, func(letter string) bool { return letter != plainest })
	}
	if plain(letters) || attempt(slices.Repeat([]string{plainest}, len(letters))) { // only the length matters
		descend(uint64(len(letters))-c.Lo, func(d uint64) bool { return attempt(slices.Repeat([]string{plainest}, int(c.Lo+d))) })
		return
	}
	for size := len(letters) / 2; size > 0; size /= 2 {
		for from := 0; from+size <= len(letters) && !spent(); {
			// Removing any part of a plain stretch comes to the same, so its end will do.
			if next := from + 2*size; next <= len(letters) && plain(letters[from:next]) {
				from += size
				continue
			}
			if attempt(slices.Concat(letters[:from], letters[from+size:])) {
				continue
			}
			attempt(slices.Concat(letters[:from], slices.Repeat([]string{plainest}, size), letters[from+size:]))
			from += size
		}
	}
	alphabet := strings.Split(c.Alphabet, "")
	for i := range min(len(letters), short) {
		rank := uint64(letters[i][0])
		if c.Kind == trace.String {
			rank = uint64(slices.Index(alphabet, letters[i]))
		}
		descend(rank, func(d uint64) bool {
			letter := string([]byte{byte(d)})
			if c.Kind == trace.String {
				letter = alphabet[d]
			}
			return attempt(slices.Concat(letters[:i], []string{letter}, letters[i+1:]))
		})
	}
}

// lowerAndDrop lowers a number of Setup by one while it removes a step: a smaller
// capacity takes fewer steps to fill.
func (s *shrinker) lowerAndDrop() {
	for _, at := range sites(s.best, func(step int, c *trace.Choice) bool { return step == 0 && c.IsInteger() && lowerable(c) }) {
		lowered := s.edited([]site{at}, func(c *trace.Choice) {
			if c.Kind == trace.Int && int64(c.Num) < 0 {
				c.Num++
			} else {
				c.Num--
			}
		})
		for i := 1; i < min(s.best.Len(), medium); i++ {
			if s.try(s.without(lowered, span(i, i+1))) {
				return
			}
		}
	}
}
