package mbt

import (
	"math"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	patterns "github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// maxLength is the greatest length of bytes or of a string. The longest are drawn
// often, so a bound such as math.MaxInt would exhaust the memory.
const maxLength = 1 << 26

// Int draws an integer from lo to hi, inclusive. The default search favours the
// bounds, small values, those near a power of two or ten, and those equal or close to
// earlier ones. It shrinks toward zero.
func (t *T) Int(name string, lo, hi int) int {
	if lo > hi {
		t.engine().Abort(tb.Misuse, "Int(%q, %d, %d): the range is empty; %s", name, lo, hi, t.engine().AdviceOnEmptyRange())
	}
	c := t.drawing().Ask(name, trace.Int, uint64(lo), uint64(hi))
	t.engine().Answer(c)
	return int(c.Num)
}

// Uint64 is [T.Int] for unsigned integers.
func (t *T) Uint64(name string, lo, hi uint64) uint64 {
	if lo > hi {
		t.engine().Abort(tb.Misuse, "Uint64(%q, %d, %d): the range is empty; %s", name, lo, hi, t.engine().AdviceOnEmptyRange())
	}
	c := t.drawing().Ask(name, trace.Uint, lo, hi)
	t.engine().Answer(c)
	return c.Num
}

// Duration draws a length of time from lo to hi, inclusive. The default search favours the
// bounds, and round values such as 5s. It shrinks toward zero.
func (t *T) Duration(name string, lo, hi time.Duration) time.Duration {
	if lo > hi {
		t.engine().Abort(tb.Misuse, "Duration(%q, %v, %v): the range is empty; %s", name, lo, hi, t.engine().AdviceOnEmptyRange())
	}
	c := t.drawing().Ask(name, trace.Duration, uint64(lo), uint64(hi))
	t.engine().Answer(c)
	return time.Duration(c.Num)
}

// Float64 draws a number from lo to hi, inclusive, which must be finite. It shrinks
// toward whole numbers and zero.
func (t *T) Float64(name string, lo, hi float64) float64 {
	if !(-math.MaxFloat64 <= lo && lo <= hi && hi <= math.MaxFloat64) {
		t.engine().Abort(tb.Misuse, "Float64(%q, %v, %v): the bounds must be finite, and in order", name, lo, hi)
	}
	c := t.drawing().Ask(name, trace.Float, math.Float64bits(lo), math.Float64bits(hi))
	t.engine().Answer(c)
	return math.Float64frombits(c.Num)
}

// Bool draws true or false. It shrinks toward false. In the effect of a [Reference], it means that
// either answer may be the true one.
func (t *T) Bool(name string) bool { return t.Maybe(name, 0.5) }

// Maybe draws true with probability p. It shrinks toward false.
func (t *T) Maybe(name string, p float64) bool {
	if !(0 <= p && p <= 1) {
		t.engine().Abort(tb.Misuse, "Maybe(%q, %v): a probability lies between 0 and 1", name, p)
	}
	if 0 < p && p < 1 {
		if answer, inEffect := t.handle().Either(); inEffect {
			return answer
		}
	}
	c := t.drawing().Ask(name, trace.Bool, uint64(math.Floor(p)), uint64(math.Ceil(p)))
	c.Odds = float32(p)
	t.engine().Answer(c)
	return c.Num != 0
}

// Bytes draws from minLen to maxLen bytes, up to 64 MiB, in a slice that the caller
// may change. It shrinks toward few bytes and zeros.
func (t *T) Bytes(name string, minLen, maxLen int) []byte {
	return []byte(t.text(name, trace.Bytes, "", minLen, maxLen))
}

// String draws from minLen to maxLen runes of the alphabet. It shrinks toward few
// runes, and toward the start of the alphabet.
func (t *T) String(name, alphabet string, minLen, maxLen int) string {
	if alphabet == "" && maxLen > 0 || !utf8.ValidString(alphabet) {
		t.engine().Abort(tb.Misuse, "String(%q): the alphabet must be UTF-8, and not empty", name)
	}
	return t.text(name, trace.String, alphabet, minLen, maxLen)
}

// Text draws from minLen to maxLen runes of any valid Unicode. It often draws the awkward ones:
// NUL, separators, combining marks, letters whose case changes their length, and the last code
// points. It shrinks toward few runes, and toward "a".
func (t *T) Text(name string, minLen, maxLen int) string {
	return t.text(name, trace.Unicode, "", minLen, min(maxLen, max(minLen, maxLength)))
}

// Matching draws a string that a regular expression matches as a whole. The syntax is that of
// package [regexp]. A pattern that is not valid, or for which no match can be found, fails the
// test. It shrinks toward short matches.
func (t *T) Matching(name, pattern string) string {
	if _, err := patterns.Compile(pattern); err != nil {
		t.engine().Abort(tb.Misuse, "Matching(%q): the pattern `%s` cannot be used: %v", name, pattern, err)
	}
	return t.text(name, trace.Matching, pattern, 0, 0)
}

func (t *T) text(name string, kind trace.Kind, alphabet string, minLen, maxLen int) string {
	if minLen < 0 || minLen > maxLen || maxLen > maxLength {
		t.engine().Abort(tb.Misuse, "choice %q: the lengths %d to %d must be in order, and between 0 and %d", name, minLen, maxLen, maxLength)
	}
	c := t.drawing().Ask(name, kind, uint64(minLen), uint64(maxLen))
	c.Alphabet = alphabet
	t.engine().Answer(c)
	return c.Text
}

// maxLabelled is the longest slice whose elements shrinking keeps track of.
const maxLabelled = 256

// Pick draws an element, and records it by its position; so the order of the slice
// must not be random. An empty slice fails the test. A trace file also names an element
// that is a plain value, and so still finds it after the slice has been edited. For handles
// that steps make and use up, a [Pool] gives trace files that are easier to read and edit.
func Pick[E any](t *T, name string, from []E) E {
	if len(from) == 0 {
		t.engine().Abort(tb.Misuse, "Pick(%q): there is nothing to pick from; %s", name, t.engine().AdviceOnEmptyRange())
	}
	c := t.drawing().Ask(name, trace.Pick, 0, uint64(len(from)-1))
	if t.engine().Detail() != walk.Searching && len(from) <= maxLabelled {
		c.Element = &trace.Element{Among: make([]int32, len(from))}
		for i, e := range from {
			c.Element.Among[i] = t.engine().Label(identity(e))
		}
	}
	if t.engine().Detail() == walk.Explaining {
		elements := slices.Clone(from) // so that from does not escape to the heap in every search
		t.engine().AnswerAmong(c, func(position int) string { return value.Render(elements[position]) })
	} else {
		t.engine().Answer(c)
	}
	return show(t, c, from[c.Num])
}

func show[E any](t *T, c *trace.Choice, e E) E {
	if listener := t.engine().Listener(); listener != nil && c.Depth == 0 {
		listener.Picked(c, e)
	}
	if t.engine().Detail() == walk.Explaining {
		text := value.Render(e)
		t.engine().Show(c, text, snapshot(e, text), value.IsConstant(e))
	}
	return e
}

// identity returns a map key that stands for an element.
func identity[E any](e E) any {
	if reflect.ValueOf(&e).Elem().Comparable() {
		return e
	}
	type hashed uint64
	return hashed(value.For[E]().Hash(e))
}
