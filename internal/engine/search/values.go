package search

import (
	"math"
	"math/bits"
	"time"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// narrowRange is the greatest offset up to which uniform draws hit every value
	// often enough by themselves.
	narrowRange = 3
	// lookBack is how many earlier choices are searched for one to reuse.
	lookBack = 8
)

// values draws random values, of the sorts that bugs like.
type values struct {
	rng rng
	// uniform asks for no bias at all.
	uniform bool
	// bias is the share, in 16, of draws that are not uniform. It varies by test, so that some
	// tests crowd onto few values and others spread out. started says that this test has one.
	bias    uint64
	started bool
	// letters are the runes of alphabet, which the last String had.
	letters  []rune
	alphabet string

	nesting
}

func (v *values) start() {
	if !v.started && !v.uniform {
		v.started, v.bias = true, [...]uint64{4, 8, 8, 14}[v.rng.intN(4)]
	}
}

func (v *values) biased() bool { return v.rng.Uint64()&15 < v.bias }

// drawSingle draws a value that has no parts.
func (v *values) drawSingle(w *walk.Walker, c *trace.Choice) {
	v.start()
	switch c.Kind {
	case trace.Int, trace.Uint, trace.Pick, trace.Pooled, trace.Duration:
		x := v.rng.Uint64()
		if span := c.Hi - c.Lo; span+1 == 0 {
			c.Num = v.rng.Uint64()
		} else {
			offset, _ := bits.Mul64(x, span+1)
			c.Num = c.Lo + offset
		}
		// The uniform value came from the high bits, so the low ones are still unused.
		if c.Hi-c.Lo > narrowRange && x&15 < v.bias {
			if n := v.interestingInteger(w, c, x>>4); c.Holds(n) {
				c.Num = n
			}
		}
	case trace.Bool:
		c.Num = c.Lo
		if v.rng.float() < float64(c.Odds) {
			c.Num = c.Hi
		}
	case trace.Float, trace.Float32:
		v.drawFloat(w, c)
	case trace.Time:
		v.drawTime(w, c)
	case trace.Permutation:
		v.drawPermutation(c)
	default:
		v.drawText(w, c)
	}
}

// interestingInteger returns an integer of a sort that bugs like, chosen by the random bits x. It
// may be out of range.
func (v *values) interestingInteger(w *walk.Walker, c *trace.Choice, x uint64) uint64 {
	sort, x := x&15, x>>4
	nudge := [4]uint64{0, 0, 1, math.MaxUint64}[x&3]
	x >>= 2
	switch {
	case sort < 6: // equal to an earlier one, or close to it
		if earlier := v.earlier(w, c); earlier != nil {
			return earlier.Num + [...]uint64{0, 0, 0, 0, x&2 - 1, nudge * (1 + x&7)}[sort%6]
		}
		if c.Kind == trace.Duration {
			return v.roundDuration(c)
		}
		return c.Num
	case sort < 8:
		return c.Lo + nudge&1
	case sort < 10:
		return c.Hi - nudge&1
	case c.IsPick():
		return c.Num
	case c.Kind == trace.Duration && sort > 10:
		return v.roundDuration(c) + nudge*(x&1)
	}
	magnitude, negative := c.Hi, false
	if c.IsSigned() && int64(c.Lo) < 0 && (x&1 == 0 || int64(c.Hi) <= 0) {
		magnitude, negative = -c.Lo, true
	}
	var n uint64
	switch width := bits.Len64(magnitude); {
	case sort < 12: // small
		n = x >> 1 & 7 >> (x >> 4 & 1)
	case sort < 15: // about a power of two
		n = 1<<v.rng.intN(width) + nudge
	case x&2 == 0: // about a power of ten
		n = uint64(math.Pow10(v.rng.intN(width*3/10+1))) + nudge
	default: // of any number of digits
		n = v.rng.Uint64() >> (63 - v.rng.intN(width))
	}
	if negative {
		return -n
	}
	return n
}

// roundDuration returns a few of some unit or, if that is out of range, the uniform value of c cut
// down to whole units.
func (v *values) roundDuration(c *trace.Choice) uint64 {
	units := [...]time.Duration{time.Microsecond, time.Millisecond, time.Second, time.Minute, time.Hour, 24 * time.Hour}
	uniform := time.Duration(c.Num)
	fitting := len(units)
	for fitting > 1 && units[fitting-1] > max(time.Duration(c.Hi), time.Duration(c.Lo).Abs()) {
		fitting--
	}
	unit := units[max(v.rng.intN(fitting), v.rng.intN(fitting))]
	round := unit * [...]time.Duration{1, 1, 1, 2, 5, 10, 30, 100}[v.rng.intN(8)]
	if uniform < 0 {
		round = -round
	}
	if v.rng.intN(3) > 0 && c.Holds(uint64(round)) {
		return uint64(round)
	}
	return uint64(uniform.Truncate(unit))
}

// earlier returns a choice of this test that c could repeat, or nil. It prefers
// one of the same name, and looks at a few recent ones or a few anywhere.
func (v *values) earlier(w *walk.Walker, c *trace.Choice) *trace.Choice {
	past := w.Tape.Choices[:len(w.Tape.Choices)-1]
	if len(past) == 0 {
		return nil
	}
	x := v.rng.Uint64()
	from := len(past) - 1 - int(x>>2&3)%len(past)
	if x&1 == 0 {
		hi, _ := bits.Mul64(x, uint64(len(past)))
		from = int(hi)
	}
	var alike *trace.Choice
	for i := from; i >= max(0, from-lookBack); i-- {
		if p := &past[i]; p.Kind == c.Kind && (c.Holds(p.Num) || c.InText() || c.IsFloat()) {
			if x&0x70 == 0 || p.Name == c.Name {
				return p
			} else if alike == nil {
				alike = p
			}
		}
	}
	return alike
}

func (v *values) drawFloat(w *walk.Walker, c *trace.Choice) {
	_, lo, hi := c.Float()
	var f float64
	if math.IsInf(hi, 1) {
		f = v.anyFloat(c.Kind)
	} else {
		f = between(lo, hi, v.rng.float())
	}
	if v.biased() {
		sign := float64(1 - 2*v.rng.intN(2))
		candidates := [...]float64{
			lo, hi, 0, sign * float64(v.rng.intN(8)), math.Round(f), math.Ldexp(sign, v.rng.intN(128)-64),
			math.Nextafter(lo, hi), math.Nextafter(hi, lo), f, f, f,
		}
		if earlier := v.earlier(w, c); earlier != nil {
			e, _, _ := earlier.Float()
			copy(candidates[8:], []float64{e, e, math.Nextafter(e, sign*math.Inf(1))})
		}
		if candidate := candidates[v.rng.intN(len(candidates))]; lo <= candidate && candidate <= hi {
			f = candidate
		}
	}
	c.SetFloat(f)
}

// anyFloat draws from all floats: mostly of an everyday size, and otherwise special or of any size.
func (v *values) anyFloat(kind trace.Kind) float64 {
	greatest, least, lastWhole := math.MaxFloat64, math.SmallestNonzeroFloat64, float64(1<<53)
	anySize := math.Float64frombits(v.rng.Uint64())
	if kind == trace.Float32 {
		greatest, least, lastWhole = math.MaxFloat32, math.SmallestNonzeroFloat32, 1<<24
		anySize = float64(math.Float32frombits(uint32(v.rng.Uint64())))
	}
	sign := float64(1 - 2*v.rng.intN(2))
	switch way := v.rng.intN(8); {
	case way < 2:
		return [...]float64{math.NaN(), math.NaN(), math.Copysign(0, -1), math.Copysign(0, -1), sign * math.Inf(1), sign * greatest, sign * least, sign * lastWhole}[v.rng.intN(8)]
	case way < 4 && !math.IsNaN(anySize): // a file cannot keep the payload of a NaN
		return anySize
	}
	return sign * math.Ldexp(v.rng.float(), v.rng.intN(24))
}

// between interpolates without overflow, even over the whole range of float64.
func between(lo, hi, share float64) float64 { return min(max(lo*(1-share)+hi*share, lo), hi) }

// notableTimes are instants at which representations of time begin, end or skip.
var notableTimes = []time.Time{
	{}, time.Unix(0, 0), time.Unix(math.MaxInt32, 0), time.Unix(math.MinInt32, 0), time.Unix(0, math.MaxInt64), time.Unix(0, math.MinInt64),
	time.Date(2000, 2, 29, 0, 0, 0, 0, time.UTC), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 23, 59, 59, 999999999, time.UTC),
}

// drawTime draws a time from the years 1 to 9999, which RFC 3339 can write. Most are within a
// century after 1970.
func (v *values) drawTime(w *walk.Walker, c *trace.Choice) {
	const century = 100 * 365 * 24 * 60 * 60
	t := time.Unix(int64(v.rng.upTo(century)), int64(v.rng.intN(1e9)))
	switch way := v.rng.intN(16); {
	case way < 2:
		t = time.Date(1+v.rng.intN(9999), 1, 1+v.rng.intN(365), t.UTC().Hour(), 0, 0, 0, time.UTC)
	case way < 5:
		t = notableTimes[v.rng.intN(len(notableTimes))]
		t = t.Add([...]time.Duration{0, 0, 1, -1, time.Second, -time.Second}[v.rng.intN(6)])
	case way < 9:
		t = t.Truncate([...]time.Duration{time.Microsecond, time.Millisecond, time.Second, 24 * time.Hour}[v.rng.intN(4)])
	case way < 11:
		if earlier := v.earlier(w, c); earlier != nil {
			t = earlier.Time()
		}
	}
	t = t.UTC()
	if v.rng.intN(3) == 0 {
		t = t.In(time.FixedZone("", [...]int{60, -300, 330, 345, -720, 840}[v.rng.intN(6)]*60))
	}
	if t.Year() < 1 || t.Year() > 9999 {
		t = time.Time{}
	}
	c.SetTime(t)
}

// drawPermutation draws a uniform one or, at times, the given order, its reverse, or one swap.
func (v *values) drawPermutation(c *trace.Choice) {
	n := int(c.Hi)
	pick := v.rng.intN
	if v.biased() {
		switch swapped := v.rng.intN(max(n, 1)); v.rng.intN(8) {
		case 0:
			pick = func(int) int { return 0 }
		case 1:
			pick = func(left int) int { return max(0, 2*left-n-1) }
		case 2:
			pick = func(left int) int {
				if left != swapped+1 {
					return 0
				}
				return v.rng.intN(left)
			}
		}
	}
	permute(c, pick)
}

// permute sets a Permutation by swapping each place with one of those that are left. If pick
// always returns 0, the order stays as it is.
func permute(c *trace.Choice, pick func(left int) int) {
	positions := make([]int, c.Hi)
	for i := range positions {
		positions[i] = i
	}
	for i := range len(positions) - 1 {
		k := i + pick(len(positions)-i)
		positions[i], positions[k] = positions[k], positions[i]
	}
	c.SetPositions(positions)
}
