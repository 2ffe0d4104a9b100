package search

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/trace"
)

// This file finds the values that would change the result of a comparison.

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
