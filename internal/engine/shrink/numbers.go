package shrink

import (
	"math"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/trace"
)

// The functions of this file search for a simpler value of one choice. try reports whether a value
// keeps the failure, and has then made it the best.

// towardSimplest returns 1 or -1 for the way from an integer to its simplest value, and how far that is.
func towardSimplest(c *trace.Choice) (direction, distance uint64) {
	target := simplest(c).Num
	if c.IsSigned() && int64(c.Num) < int64(target) {
		return 1, target - c.Num
	}
	return math.MaxUint64, c.Num - target
}

func lowerInteger(c trace.Choice, try func(uint64) bool) {
	if c.IsNegative() && c.Num != -c.Num && c.Holds(-c.Num) && try(-c.Num) {
		c.Num = -c.Num
	}
	direction, distance := towardSimplest(&c)
	target := c.Num + direction*distance
	distance = descend(distance, func(d uint64) bool { return try(target - direction*d) })
	// The other side of zero may fail sooner. If so, the next round descends there.
	if c.IsSigned() && target == 0 && distance > 1 {
		for _, d := range slices.Compact([]uint64{1, min(2, distance-1), distance - 1}) {
			if c.Holds(direction*d) && try(direction*d) {
				return
			}
		}
	}
}

// descend returns the least distance that it finds to work, given one that does. Small ones come
// first. If neither half the distance nor one or two less works, the value is probably exact, and
// the binary search is left out.
func descend(distance uint64, works func(uint64) bool) uint64 {
	const small = 8
	for d := range min(distance, small) {
		if works(d) {
			return d
		}
	}
	if distance <= small {
		return distance
	}
	// The last two keep only the lowest bit, and all but that bit.
	nearer := []uint64{distance / 2, distance - 1, distance - 2, distance & -distance, distance & (distance - 1)}
	i := slices.IndexFunc(nearer, func(d uint64) bool { return d < distance && works(d) })
	if i < 0 {
		return distance
	}
	distance = nearer[i]
	for low := uint64(small - 1); low+1 < distance; {
		middle := low + (distance-low)/2
		// Far from the answer, halving the number of digits gets there sooner than halving the range.
		if distance/low > 16 {
			middle = uint64(math.Sqrt(float64(low) * float64(distance)))
		}
		if works(middle) {
			distance = middle
		} else {
			low = middle
		}
	}
	return distance
}

// advance looks for the greatest amount up to a limit that works, and reports whether any does.
func advance(limit uint64, works func(uint64) bool) bool {
	if limit == 0 {
		return false
	}
	if works(limit) {
		return true
	}
	if limit == 1 || !works(1) {
		return false
	}
	for low, high := uint64(1), limit; low+1 < high; {
		if middle := low + (high-low)/2; works(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return true
}

func lowerFloat(c trace.Choice, try func(float64) bool) {
	v, lo, hi := c.Float()
	within := func(f float64) bool { return lo <= f && f <= hi && try(f) }
	plain := simplest(&c)
	if target, _, _ := plain.Float(); try(target) {
		return
	}
	if math.IsNaN(v) {
		_ = within(1) || within(math.Inf(1))
		return
	}
	if v < 0 && within(-v) {
		v = -v
	}
	magnitude := math.Abs(v)
	if magnitude >= 1<<53 { // such numbers are whole, and are ordered as their bits are
		descend(math.Float64bits(magnitude), func(d uint64) bool { return within(math.Copysign(math.Trunc(math.Float64frombits(d)), v)) })
		return
	}
	// Fewer decimals come first, and then a lower number with as many.
	for scale := 1.0; scale < 1e9; scale *= 10 {
		units := math.Round(magnitude * scale)
		if units/scale == magnitude || c.Kind == trace.Float32 && float32(units/scale) == float32(magnitude) {
			descend(uint64(units), func(d uint64) bool { return within(math.Copysign(float64(d)/scale, v)) })
			return
		}
		if within(math.Floor(v*scale)/scale) || within(math.Ceil(v*scale)/scale) {
			return
		}
	}
}

// lowerTime drops a time's zone and its fraction of a second, and then lowers each of its fields.
func lowerTime(c trace.Choice, try func(string) bool) {
	t := c.Time()
	attempt := func(simpler time.Time) bool {
		c.SetTime(simpler)
		ok := try(c.Text)
		if ok {
			t = simpler
		}
		return ok
	}
	if attempt(time.Time{}) {
		return
	}
	attempt(t.UTC())
	for _, nanoseconds := range []time.Duration{0, 1e8, 1e6, 1e3, 1} {
		if attempt(t.Add(nanoseconds - time.Duration(t.Nanosecond()))) {
			break
		}
	}
	for i, least := range []int{1, 1, 1, 0, 0, 0} {
		f := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}
		descend(uint64(max(0, f[i]-least)), func(d uint64) bool {
			f[i] = least + int(d)
			return attempt(time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], t.Nanosecond(), t.Location()))
		})
	}
}

// lowerPermutation gives each place the least position that it can have, from the first place on.
func lowerPermutation(c trace.Choice, spent func() bool, try func(string) bool) {
	positions := c.Positions()
	attempt := func(candidate []int) bool {
		c.SetPositions(candidate)
		ok := try(c.Text)
		if ok {
			positions = candidate
		}
		return ok
	}
	for i := 0; i < len(positions) && !spent(); i++ {
		rest := slices.Sorted(slices.Values(positions[i:]))
		if slices.IsSorted(positions[i:]) || attempt(slices.Concat(positions[:i], rest)) {
			return
		}
		for _, least := range rest[:min(slices.Index(rest, positions[i]), short)] {
			k := slices.Index(positions, least)
			swapped := slices.Clone(positions)
			swapped[i], swapped[k] = least, positions[i]
			if attempt(slices.Concat(positions[:i], []int{least}, positions[i:k], positions[k+1:])) || attempt(swapped) {
				break
			}
		}
	}
}
