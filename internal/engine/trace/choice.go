package trace

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/base/value"
)

// A Choice is a request for a value together with its answer. For every integer
// kind, Num-Lo is the offset into the range and Hi-Lo the greatest offset.
type Choice struct {
	Name string
	Kind Kind
	// Depth is the number of values that the choice is a part of; see Value.
	Depth       uint16
	Odds        float32 // of true, for a Bool
	Num, Lo, Hi uint64
	Text        string
	Alphabet    string
	Origin      Origin
	Line        int32 // in a file
	// CallDepth is the depth of the call stack at the draw. It shows the shape of what a plain
	// recursive function has drawn. Only a replay for shrinking records it.
	CallDepth int32
	// Element is what a replay has recorded of the element that was picked, or nil.
	Element *Element
}

// An Element describes what a Pick, a pool or a Shuffle has given.
type Element struct {
	// Among numbers the elements that a Pick chose from, by their first appearance in the test.
	Among []int32
	// Snapshot is the element as it was, and Shown is its text if the choice's Text has another use.
	Snapshot any
	Shown    string
	// Constant says that the element is a plain value, which no step can change. Stable says that it has
	// also read the same in two replays, so that a file can name it.
	Constant, Stable bool
}

// Among returns Element.Among, or nil.
func (c *Choice) Among() []int32 {
	if c.Element == nil {
		return nil
	}
	return c.Element.Among
}

// An Origin names an element of a pool by the step that added it.
type Origin struct {
	Step int32 `json:"step"` // 0 is Setup
	Nth  int32 `json:"nth"`  // among those that the step added to the pool, from 0
}

// ByPosition turns a choice from a pool into a Pick, so that a replay goes by its Num.
func (c *Choice) ByPosition() {
	if c.Kind == Pooled {
		c.Kind, c.Origin = Pick, Origin{}
	}
}

func (o Origin) String() string {
	s := "setup"
	if o.Step > 0 {
		s = fmt.Sprintf("step %d", o.Step)
	}
	if o.Nth > 0 {
		s += fmt.Sprintf(".%d", o.Nth+1)
	}
	return s
}

// Float returns the value and the bounds of a Float.
func (c *Choice) Float() (v, lo, hi float64) {
	return math.Float64frombits(c.Num), math.Float64frombits(c.Lo), math.Float64frombits(c.Hi)
}

// SetFloat sets the value of a Float, or the nearest that a Float32 can hold.
func (c *Choice) SetFloat(v float64) {
	if c.Kind == Float32 {
		v = float64(float32(v))
	}
	c.Num = math.Float64bits(v)
}

// Pattern returns the compiled pattern of a Matching. It has been checked before the draw.
func (c *Choice) Pattern() *pattern.Pattern {
	p, err := pattern.Compile(c.Alphabet)
	if err != nil { // only a damaged checkpoint can have one
		p, _ = pattern.Compile("")
	}
	return p
}

// Time returns the value of a Time.
func (c *Choice) Time() time.Time {
	t, _ := time.ParseInLocation(time.RFC3339Nano, c.Text, time.UTC) // Parse has checked it
	return t
}

// SetTime sets the value of a Time.
func (c *Choice) SetTime(t time.Time) { c.Text = t.Format(time.RFC3339Nano) }

// Positions returns the value of a Permutation. What is no number is returned as -1.
func (c *Choice) Positions() (positions []int) {
	for number := range strings.FieldsFuncSeq(c.Text, func(r rune) bool { return r == ',' }) {
		n, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil {
			n = -1
		}
		positions = append(positions, n)
	}
	return positions
}

// SetPositions sets the value of a Permutation.
func (c *Choice) SetPositions(positions []int) {
	var out []byte
	for _, n := range positions {
		out = append(strconv.AppendInt(out, int64(n), 10), ',')
	}
	c.Text = strings.TrimSuffix(string(out), ",")
}

// nearestPermutation drops the positions that are out of range or repeated, and appends those that are missing.
func (c *Choice) nearestPermutation() []int {
	seen := make([]bool, c.Hi)
	var positions []int
	for _, n := range c.Positions() {
		if 0 <= n && n < len(seen) && !seen[n] {
			seen[n], positions = true, append(positions, n)
		}
	}
	for n := range seen {
		if !seen[n] {
			positions = append(positions, n)
		}
	}
	return positions
}

// Holds reports whether the integer n lies within the bounds.
func (c *Choice) Holds(n uint64) bool { return n-c.Lo <= c.Hi-c.Lo }

// Fits reports whether the value lies within the bounds.
func (c *Choice) Fits() bool {
	switch c.Kind {
	case Float, Float32:
		v, lo, hi := c.Float()
		return lo <= v && v <= hi || math.IsNaN(v) && math.IsInf(hi, 1)
	case Unicode:
		return c.Holds(uint64(utf8.RuneCountInString(c.Text))) && utf8.ValidString(c.Text)
	case Matching:
		return c.Pattern().Matches(c.Text)
	case Permutation:
		return slices.Equal(c.Positions(), c.nearestPermutation())
	case Time, Group, Map: // whether a map has the right number of keys shows only as it is drawn
		return true
	case Bytes:
		return c.Holds(uint64(len(c.Text)))
	case String:
		foreign := func(r rune) bool { return !strings.ContainsRune(c.Alphabet, r) }
		return c.Holds(uint64(utf8.RuneCountInString(c.Text))) && !strings.ContainsFunc(c.Text, foreign)
	}
	return c.Holds(c.Num)
}

// Clamp moves the value to the nearest one within the bounds.
func (c *Choice) Clamp() {
	switch c.Kind {
	case Int, Duration:
		c.Num = uint64(min(max(int64(c.Num), int64(c.Lo)), int64(c.Hi)))
	case Float, Float32:
		if v, lo, hi := c.Float(); !c.Fits() && math.IsNaN(v) {
			c.SetFloat(min(max(0, lo), hi))
		} else {
			c.SetFloat(min(max(v, lo), hi))
		}
	case Matching:
		if !c.Fits() {
			c.Text = c.Pattern().Simplest
		}
	case Time:
		c.SetTime(c.Time())
	case Permutation:
		c.SetPositions(c.nearestPermutation())
	case Bytes, String, Unicode:
		letters, plainest := c.Letters(), c.PlainestLetter()
		letters = letters[:min(uint64(len(letters)), c.Hi)]
		for i, letter := range letters {
			if c.Kind == String && !strings.Contains(c.Alphabet, letter) || c.Kind == Unicode && !utf8.ValidString(letter) {
				letters[i] = plainest
			}
		}
		c.Text = strings.Join(letters, "") + strings.Repeat(plainest, max(0, int(c.Lo)-len(letters)))
	default:
		c.Num = min(max(c.Num, c.Lo), c.Hi)
	}
}

// Simplify sets the simplest value within the bounds: the one nearest to zero,
// false, or the shortest text.
func (c *Choice) Simplify() {
	c.Num, c.Text = 0, ""
	c.Clamp()
}

// Letters splits a text into its bytes or runes.
func (c *Choice) Letters() []string {
	if c.Kind != Bytes {
		return strings.Split(c.Text, "")
	}
	letters := make([]string, len(c.Text))
	for i := range letters {
		letters[i] = c.Text[i : i+1]
	}
	return letters
}

// PlainestLetter returns the zero byte, the first rune of the alphabet, or the simplest of all runes.
func (c *Choice) PlainestLetter() string {
	if c.Kind == Bytes {
		return "\x00"
	}
	if c.Kind != String {
		return string(pattern.OfRank(0))
	}
	_, size := utf8.DecodeRuneInString(c.Alphabet)
	return c.Alphabet[:size]
}

// Value returns the value of a choice without parts as a Go value. For a pick that is the
// element, if the test recorded it.
func (c *Choice) Value() any {
	switch c.Kind {
	case Int:
		return int(c.Num)
	case Uint:
		return c.Num
	case Duration:
		return time.Duration(c.Num)
	case Time:
		return c.Time()
	case Float, Float32:
		return math.Float64frombits(c.Num)
	case Bool:
		return c.Num != 0
	case Bytes:
		return []byte(c.Text)
	case Pick, Pooled, Permutation:
		if c.Element != nil && c.Element.Snapshot != nil {
			return c.Element.Snapshot
		}
		return c.String()
	}
	return c.Text
}

// pooledWidth is how much of an element of a pool is shown.
const pooledWidth = 40

// String shows the value of a choice without parts to a reader.
func (c *Choice) String() string {
	switch {
	case c.Kind == Pooled && c.Text != "":
		// The step says which element it is, so the insides of a handle would only hide that.
		if letters := []rune(c.Text); len(letters) > pooledWidth && strings.HasPrefix(c.Text, "&{") {
			return fmt.Sprintf("(from %v)", c.Origin)
		} else if len(letters) > pooledWidth {
			return fmt.Sprintf("%s… (from %v)", string(letters[:pooledWidth]), c.Origin)
		}
		return fmt.Sprintf("%s (from %v)", c.Text, c.Origin)
	case c.Kind == Pick && c.Text == "":
		return fmt.Sprintf("(at position %d)", c.Num)
	case c.Kind == Pooled:
		return fmt.Sprintf("(from %v)", c.Origin)
	case c.Kind == Permutation && c.Element != nil && c.Element.Shown != "":
		return c.Element.Shown
	case c.Kind == Permutation:
		return "(at positions " + c.Text + ")"
	case c.Kind == Pick, c.Kind == Literal, c.Kind == Time:
		return c.Text
	case c.Kind == Float32:
		return c.Literal()
	case c.Kind == Unicode, c.Kind == Matching:
		return escapeMarks(value.Render(c.Text))
	}
	return value.Render(c.Value())
}

// escapeMarks spells out the marks that would combine with the character before them, which
// may be the opening quote.
func escapeMarks(quoted string) string {
	var out strings.Builder
	for _, r := range quoted {
		if unicode.IsMark(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
