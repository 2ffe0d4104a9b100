package search

import (
	"math"
	"math/bits"
	"unicode/utf8"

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

// values holds what is particular to one test's draws.
type values struct {
	// bias is the share, in 16, of draws that are not uniform. It varies by test,
	// so that some tests crowd onto few values and others spread out.
	bias    uint64
	started bool
	letters []rune
	// alphabet is the string that letters was made from.
	alphabet string
}

// Draw implements walk.Driver.
func (r *Random) Draw(w *walk.Walker, c *trace.Choice) {
	if r.stage != free && r.drawOfRestart(c) {
		return
	}
	if !r.started && !r.settings.RandomWalk {
		r.started, r.bias = true, [...]uint64{4, 8, 8, 14}[r.rng.intN(4)]
	}
	switch c.Kind {
	case trace.Bool:
		c.Num = c.Lo
		if r.rng.float() < float64(c.Odds) {
			c.Num = c.Hi
		}
	case trace.Float:
		r.drawFloat(w, c)
	case trace.Bytes, trace.String:
		r.drawText(w, c)
	default:
		x := r.rng.Uint64()
		if span := c.Hi - c.Lo; span+1 == 0 {
			c.Num = r.rng.Uint64()
		} else {
			offset, _ := bits.Mul64(x, span+1)
			c.Num = c.Lo + offset
		}
		// The uniform value came from the high bits; the low ones are still fresh.
		if c.Hi-c.Lo > narrowRange && x&15 < r.bias {
			if n := r.interestingInteger(w, c, x>>4); c.Holds(n) {
				c.Num = n
			}
		}
	}
}

// interestingInteger returns an integer of a sort that bugs like. It may be out of range.
func (r *Random) interestingInteger(w *walk.Walker, c *trace.Choice, x uint64) uint64 {
	sort, x := x&15, x>>4
	nudge := [4]uint64{0, 0, 1, math.MaxUint64}[x&3]
	x >>= 2
	switch {
	case sort < 6: // as before, one off, or a few
		if earlier := r.earlier(w, c); earlier != nil {
			return earlier.Num + [...]uint64{0, 0, 0, 0, x&2 - 1, nudge * (1 + x&7)}[sort%6]
		}
		return c.Num
	case sort < 8:
		return c.Lo + nudge&1
	case sort < 10:
		return c.Hi - nudge&1
	case c.IsPick():
		return c.Num
	}
	magnitude, negative := c.Hi, false
	if c.Kind == trace.Int && int64(c.Lo) < 0 && (x&1 == 0 || int64(c.Hi) <= 0) {
		magnitude, negative = -c.Lo, true
	}
	var n uint64
	switch width := bits.Len64(magnitude); {
	case sort < 12: // small
		n = x >> 1 & 7 >> (x >> 4 & 1)
	case sort < 15: // about a power of two
		n = 1<<r.rng.intN(width) + nudge
	case x&2 == 0: // about a power of ten
		n = uint64(math.Pow10(r.rng.intN(width*3/10+1))) + nudge
	default: // of any number of digits
		n = r.rng.Uint64() >> (63 - r.rng.intN(width))
	}
	if negative {
		return -n
	}
	return n
}

// earlier returns a choice of this test that c could repeat, or nil. It prefers
// one of the same name, and looks at a few recent ones or a few anywhere.
func (r *Random) earlier(w *walk.Walker, c *trace.Choice) *trace.Choice {
	past := w.Tape.Choices[:len(w.Tape.Choices)-1]
	if len(past) == 0 {
		return nil
	}
	x := r.rng.Uint64()
	from := len(past) - 1 - int(x>>2&3)%len(past)
	if x&1 == 0 {
		hi, _ := bits.Mul64(x, uint64(len(past)))
		from = int(hi)
	}
	var alike *trace.Choice
	for i := from; i >= max(0, from-lookBack); i-- {
		if p := &past[i]; p.Kind == c.Kind && (c.IsText() || c.Kind == trace.Float || c.Holds(p.Num)) {
			if x&0x70 == 0 || p.Name == c.Name {
				return p
			} else if alike == nil {
				alike = p
			}
		}
	}
	return alike
}

func (r *Random) biased() bool { return r.rng.Uint64()&15 < r.bias }

func (r *Random) drawFloat(w *walk.Walker, c *trace.Choice) {
	_, lo, hi := c.Float()
	v := between(lo, hi, r.rng.float())
	if r.biased() {
		sign := float64(1 - 2*r.rng.intN(2))
		candidates := [...]float64{
			lo, hi, 0, sign * float64(r.rng.intN(8)), math.Round(v), math.Ldexp(sign, r.rng.intN(128)-64),
			math.Nextafter(lo, hi), math.Nextafter(hi, lo), v, v, v,
		}
		if earlier := r.earlier(w, c); earlier != nil {
			f, _, _ := earlier.Float()
			copy(candidates[8:], []float64{f, f, math.Nextafter(f, sign*math.Inf(1))})
		}
		if f := candidates[r.rng.intN(len(candidates))]; lo <= f && f <= hi {
			v = f
		}
	}
	c.Num = math.Float64bits(v)
}

// between interpolates without overflow, even over the whole range of float64.
func between(lo, hi, share float64) float64 { return min(max(lo*(1-share)+hi*share, lo), hi) }

func (r *Random) drawText(w *walk.Walker, c *trace.Choice) {
	length := c.Lo + r.rng.upTo(c.Hi-c.Lo)
	if r.biased() {
		if r.rng.intN(2) == 0 && r.reuseText(w, c) {
			return
		}
		power := uint64(1)<<r.rng.intN(bits.Len64(c.Hi)) + r.rng.upTo(2) - 1
		if n := [...]uint64{c.Lo, c.Lo, c.Lo + 1, c.Lo + r.rng.upTo(4), c.Hi, power}[r.rng.intN(6)]; c.Holds(n) {
			length = n
		}
	}
	text := make([]byte, 0, length)
	uniform := r.biased() && r.rng.intN(4) == 0 // one letter throughout
	for i := range length {
		if uniform && i > 0 {
			text = append(text, text[:len(text)/int(i)]...)
		} else {
			text = r.appendLetter(text, c)
		}
	}
	c.Text = string(text)
}

// reuseText reuses an earlier text: whole, shortened or extended.
func (r *Random) reuseText(w *walk.Walker, c *trace.Choice) bool {
	earlier := r.earlier(w, c)
	if earlier == nil {
		return false
	}
	c.Text = earlier.Text
	switch r.rng.intN(6) {
	case 0:
		_, size := utf8.DecodeLastRuneInString(c.Text)
		c.Text = c.Text[:len(c.Text)-size]
	case 1:
		c.Text = string(r.appendLetter([]byte(c.Text), c))
	}
	return c.Fits()
}

func (r *Random) appendLetter(text []byte, c *trace.Choice) []byte {
	if c.Kind == trace.Bytes {
		x := r.rng.Uint64()
		if x&63 < r.bias {
			return append(text, [...]byte{0, 0, 1, '\n', 0x7f, 0x80, 0xff, 0xff}[x>>6&7])
		}
		return append(text, byte(x>>56))
	}
	if c.Alphabet != r.alphabet {
		r.alphabet, r.letters = c.Alphabet, []rune(c.Alphabet)
	}
	if len(r.letters) == 0 {
		return text
	}
	return utf8.AppendRune(text, r.letters[r.rng.intN(len(r.letters))])
}
