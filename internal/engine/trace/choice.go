package trace

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/value"
)

// A Kind says what a choice draws, and so what its fields mean.
type Kind uint8

// The kinds of choice. Checkpoints hold them by number, so a new one goes last.
const (
	Literal Kind = iota // read from a file: Text is spelled out, and its type is not known yet
	Int                 // Num, Lo and Hi are two's complement
	Uint
	Float  // Num, Lo and Hi are IEEE bits
	Bool   // Num is 0 or 1
	Bytes  // Text is the value; Lo and Hi bound its length
	String // as Bytes, with the length in runes of Alphabet
	Pick   // Num is a position; Text shows the element
	Pooled // as Pick, but Origin is what identifies the element
)

// A Choice is a request for a value together with its answer. For every integer
// kind, Num-Lo is the offset into the range and Hi-Lo the greatest offset.
type Choice struct {
	Name string
	Kind Kind
	// FromTop asks a replay to keep the distance from Hi if that has changed.
	FromTop     bool
	Odds        float32 // of true, for a Bool
	Num, Lo, Hi uint64
	Text        string
	Alphabet    string
	Origin      Origin
	// Among numbers the elements that a Pick chose from, by their first
	// appearance in the test. Only replays record it.
	Among []int32
	// Picked is a snapshot of the element that Text shows.
	Picked *any `json:"-"`
	Line   int  // in a file
}

// An Origin names an element of a pool by the step that added it.
type Origin struct {
	Step int32 `json:"step"` // 0 is Setup
	Nth  int32 `json:"nth"`  // among those that the step added to the pool, from 0
}

// ByPosition is the origin that asks a replay to go by the choice's Num instead.
var ByPosition = Origin{Nth: -1}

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

// IsText reports whether the value is in Text.
func (c *Choice) IsText() bool { return c.Kind == Bytes || c.Kind == String }

// IsInteger reports whether the value is an Int or a Uint.
func (c *Choice) IsInteger() bool { return c.Kind == Int || c.Kind == Uint }

// IsPick reports whether the value is the position of an element.
func (c *Choice) IsPick() bool { return c.Kind == Pick || c.Kind == Pooled }

// Holds reports whether the integer n lies within the bounds.
func (c *Choice) Holds(n uint64) bool { return n-c.Lo <= c.Hi-c.Lo }

// Fits reports whether the value lies within the bounds.
func (c *Choice) Fits() bool {
	switch c.Kind {
	case Float:
		v, lo, hi := c.Float()
		return lo <= v && v <= hi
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
	case Int:
		c.Num = uint64(min(max(int64(c.Num), int64(c.Lo)), int64(c.Hi)))
	case Float:
		v, lo, hi := c.Float()
		c.Num = math.Float64bits(min(max(v, lo), hi))
	case Bytes, String:
		letters, plainest := c.Letters(), c.PlainestLetter()
		letters = letters[:min(uint64(len(letters)), c.Hi)]
		for i, letter := range letters {
			if c.Kind == String && !strings.Contains(c.Alphabet, letter) {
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
	if c.Kind == String {
		return strings.Split(c.Text, "")
	}
	letters := make([]string, len(c.Text))
	for i := range letters {
		letters[i] = c.Text[i : i+1]
	}
	return letters
}

// PlainestLetter returns the zero byte, or the first rune of the alphabet.
func (c *Choice) PlainestLetter() string {
	if c.Kind == Bytes {
		return "\x00"
	}
	_, size := utf8.DecodeRuneInString(c.Alphabet)
	return c.Alphabet[:size]
}

// Value returns the value as a Go value. For a pick that is the element, if the
// test recorded it.
func (c *Choice) Value() any {
	switch c.Kind {
	case Int:
		return int(c.Num)
	case Uint:
		return c.Num
	case Float:
		return math.Float64frombits(c.Num)
	case Bool:
		return c.Num != 0
	case Bytes:
		return []byte(c.Text)
	case Pick, Pooled:
		if c.Picked != nil {
			return *c.Picked
		}
		return c.String()
	}
	return c.Text
}

// pooledWidth is how much of an element of a pool is shown.
const pooledWidth = 40

// String shows the value to a reader.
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
	case c.Kind == Pick, c.Kind == Literal:
		return c.Text
	}
	return value.Render(c.Value())
}
