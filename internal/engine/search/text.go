package search

import (
	"math/bits"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// drawText draws bytes or a string of any kind.
func (v *values) drawText(w *walk.Walker, c *trace.Choice) {
	if c.Kind == trace.Matching {
		if !v.biased() || v.rng.intN(4) > 0 || !v.reuseText(w, c) {
			c.Text = c.Pattern().Generate(v.rng.intN)
		}
		return
	}
	length := c.Lo + v.rng.upTo(c.Hi-c.Lo)
	mostlyShort := c.Kind == trace.Unicode || c.Depth > 0
	if mostlyShort {
		length = v.drawLength(c)
	}
	if v.biased() {
		if v.rng.intN(2) == 0 && v.reuseText(w, c) {
			return
		}
		power := uint64(1)<<v.rng.intN(bits.Len64(c.Hi)) + v.rng.upTo(2) - 1
		if n := [...]uint64{c.Lo, c.Lo, c.Lo + 1, c.Lo + v.rng.upTo(4), c.Hi, power}[v.rng.intN(6)]; c.Holds(n) && !mostlyShort {
			length = n
		}
	}
	var buffer [64]byte
	text := buffer[:0]
	oneLetter := v.biased() && v.rng.intN(4) == 0
	var unusual uint64
	if c.Kind == trace.Unicode {
		unusual = [...]uint64{0, 2, 6, 16}[v.rng.intN(4)]
	}
	for i := range length {
		if oneLetter && i > 0 {
			text = append(text, text[:len(text)/int(i)]...)
		} else {
			text = v.appendLetter(text, c, unusual)
		}
	}
	c.Text = string(text)
}

// reuseText repeats an earlier text: whole, shortened or extended. It reports whether that fits.
func (v *values) reuseText(w *walk.Walker, c *trace.Choice) bool {
	earlier := v.earlier(w, c)
	// Long texts would otherwise multiply within a value.
	if earlier == nil || c.Depth > 0 && len(earlier.Text) > 4*shortText {
		return false
	}
	c.Text = earlier.Text
	switch v.rng.intN(6) {
	case 0:
		_, size := utf8.DecodeLastRuneInString(c.Text)
		c.Text = c.Text[:len(c.Text)-size]
	case 1:
		c.Text = string(v.appendLetter([]byte(c.Text), c, 8))
	}
	return c.Fits()
}

// shortText is about the longest text, in bytes, that is usual within a value.
const shortText = 32

// appendLetter appends a byte or a rune. For Unicode, unusual is the share, in 16, of the runes
// that are not printable ASCII.
func (v *values) appendLetter(text []byte, c *trace.Choice, unusual uint64) []byte {
	switch c.Kind {
	case trace.Bytes:
		x := v.rng.Uint64()
		if x&63 < v.bias {
			return append(text, [...]byte{0, 0, 1, '\n', 0x7f, 0x80, 0xff, 0xff}[x>>6&7])
		}
		return append(text, byte(x>>56))
	case trace.String:
		if c.Alphabet != v.alphabet {
			v.alphabet, v.letters = c.Alphabet, []rune(c.Alphabet)
		}
		if len(v.letters) == 0 {
			return text
		}
		return utf8.AppendRune(text, v.letters[v.rng.intN(len(v.letters))])
	}
	return utf8.AppendRune(text, v.drawRune(unusual))
}

func (v *values) drawRune(unusual uint64) rune {
	const printable = 95
	x := v.rng.Uint64()
	among := func(n int) int { return int((x >> 32) * uint64(n) >> 32) }
	switch sort := x >> 4 & 7; {
	case x&15 >= unusual:
		return pattern.OfRank(among([...]int{3, 26, printable, printable}[sort&3]))
	case sort < 5:
		return pattern.Awkward[among(len(pattern.Awkward))]
	default: // of up to two, three or four bytes
		return pattern.OfRank(among([...]int{0x800, 0xf800, pattern.Runes}[sort-5]))
	}
}
