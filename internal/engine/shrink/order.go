package shrink

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/trace"
)

// compare orders traces by their number of steps, then by their concurrency, then by their number of
// choices, and then by the first choice in which they differ.
func compare(a, b *trace.Trace) int {
	if order := cmp.Or(a.Len()-b.Len(), concurrencyOf(a).compare(concurrencyOf(b)), a.CountChoices()-b.CountChoices()); order != 0 {
		return order
	}
	var y []trace.Choice
	next := b.Steps
	for _, step := range a.Steps {
		for i := range step.Choices {
			for ; len(y) == 0; next = next[1:] {
				y = next[0].Choices
			}
			if order := compareChoice(&step.Choices[i], &y[0]); order != 0 {
				return order
			}
			y = y[1:]
		}
	}
	return 0
}

// compareChoices orders lists of choices by the first in which they differ.
func compareChoices(a, b []trace.Choice) int {
	for i := range min(len(a), len(b)) {
		if order := compareChoice(&a[i], &b[i]); order != 0 {
			return order
		}
	}
	return len(a) - len(b)
}

func compareChoice(a, b *trace.Choice) int {
	if a.Kind == b.Kind && a.Num == b.Num && a.Text == b.Text {
		return 0
	}
	return cmp.Or(cmp.Compare(complexity(a), complexity(b)), cmp.Compare(tieBreaker(a), tieBreaker(b)))
}

// complexity is lower for a value that is nearer to zero, whole, or shorter.
func complexity(c *trace.Choice) uint64 {
	switch {
	case c.IsNegative():
		return ^c.Num<<1 | 1
	case c.IsSigned():
		return max(c.Num<<1, 1) - 1
	case c.IsFloat():
		v, _, _ := c.Float()
		if math.IsNaN(v) {
			return math.MaxUint64
		}
		if v == math.Trunc(v) {
			return math.Float64bits(math.Abs(v))
		}
		return 1<<63 | uint64(len(c.Literal()))
	case c.Kind == trace.Bytes:
		return uint64(len(c.Text))
	case c.InText():
		return uint64(utf8.RuneCountInString(c.Text))
	}
	return c.Num
}

// tieBreaker orders the values of one complexity.
func tieBreaker(c *trace.Choice) string {
	switch c.Kind {
	case trace.Int, trace.Duration:
		if c.IsNegative() {
			return "-"
		}
	case trace.Float, trace.Float32: // by magnitude, then by sign
		return fmt.Sprintf("%016x", bits.RotateLeft64(c.Num, 1))
	case trace.Bytes, trace.Time:
		return c.Text
	case trace.String:
		return strings.Map(func(r rune) rune { return rune(strings.IndexRune(c.Alphabet, r)) }, c.Text)
	case trace.Unicode, trace.Matching:
		return strings.Map(func(r rune) rune {
			if r < utf8.RuneSelf {
				return rune(pattern.Rank(r))
			}
			return r
		}, c.Text)
	case trace.Permutation:
		return fmt.Sprintf("%08d", c.Positions())
	}
	return ""
}

// fingerprint hashes what a replay looks at.
func fingerprint(t *trace.Trace) uint64 {
	var h uint64
	for _, s := range t.Steps {
		h = value.Mix(value.Mix(h, value.HashString(s.Transition)), value.HashString(s.By.Model)+uint64(s.By.Number))
		if s.By.Client > 0 || s.Overlaps || s.Held {
			h = value.Mix(h, uint64(s.By.Client<<2|bit(s.Overlaps)<<1|bit(s.Held)))
		}
		for _, d := range s.Schedule {
			for _, n := range [...]int{int(d.Kind), d.Goroutine.Step, d.Goroutine.Nth, d.Point, d.To.Step, d.To.Nth, d.Value} {
				h = value.Mix(h, uint64(n))
			}
		}
		for _, f := range s.Faults {
			h = value.Mix(h, value.HashString(f.Name)+uint64(f.Nth))
		}
		for i := range s.Choices {
			c := &s.Choices[i]
			h = value.Mix(h, value.HashString(c.Name)+uint64(c.Depth))
			switch {
			case c.HasParts(): // a replay counts the parts
			case c.Kind == trace.Pooled:
				h = value.Mix(h, ^(uint64(c.Origin.Step)<<32 | uint64(c.Origin.Nth)))
			case c.InText():
				h = value.Mix(h, checksum(c.Text))
			default:
				h = value.Mix(h, c.Num)
			}
		}
	}
	return h
}

// checksum covers all of a text, however long, and is the same in every process.
func checksum(text string) uint64 {
	return uint64(len(text))<<32 | uint64(crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(text), len(text))))
}
