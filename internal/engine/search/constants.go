package search

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/trace"
)

const maxConstants = 256

// A constant is an operand from the source, which any choice may try.
type constant struct {
	Kind probe.Kind `json:"kind,omitzero"`
	Num  uint64     `json:"num,omitzero"`
	Text []byte     `json:"text,omitempty"`
}

func (g *guide) addConstant(c *probe.Comparison) {
	const drawnAnyway = 2 // and any lesser number
	same := func(k constant) bool { return k.Kind == c.Kind && k.Num == c.B && string(k.Text) == c.TextB }
	if c.B <= drawnAnyway && c.TextB == "" || slices.ContainsFunc(g.Constants, same) {
		return
	}
	if len(g.Constants) == maxConstants {
		g.Constants = slices.Delete(g.Constants, 0, 1)
	}
	g.Constants = append(g.Constants, constant{c.Kind, c.B, []byte(c.TextB)})
}

// tryConstant answers a draw with a constant of the SUT, preferably a recent one, if that fits. A text
// may also get it within what it has.
func (r *Random) tryConstant(c *trace.Choice) bool {
	n, before := len(r.Constants), *c
	if n == 0 {
		return false
	}
	switch k := r.Constants[n-1-r.rng.intN(min(n, 4<<r.rng.intN(7)))]; {
	case c.IsInteger() && k.Kind == probe.Integer:
		c.Num = k.Num
	case c.IsFloat() && k.Kind == probe.Float:
		c.SetFloat(math.Float64frombits(k.Num))
	case c.IsText() && k.Kind == probe.Text:
		at := r.rng.intN(len(c.Text) + 1)
		c.Text = [...]string{string(k.Text), c.Text[:at] + string(k.Text) + c.Text[at:], c.Text[:at] + string(k.Text) + c.Text[min(at+len(k.Text), len(c.Text)):]}[r.rng.intN(3)]
	default:
		return false
	}
	if !c.Fits() {
		*c = before
		return false
	}
	return true
}
