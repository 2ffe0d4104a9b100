package search

import (
	"math"
	"math/bits"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Input is a driver that reads its decisions from a fuzzer's bytes, and ends the
// test with them. A decision takes as few bytes as it can, and texts are read as
// they stand, so that a small mutation makes a small change.
type Input []byte

// Begin implements walk.Driver.
func (*Input) Begin(*walk.Walker) {}

// upTo reads a number from 0 to most. Past the end of the input it is 0.
func (in *Input) upTo(most uint64) uint64 {
	var n uint64
	size := min((bits.Len64(most)+7)/8, len(*in))
	for i, b := range (*in)[:size] {
		n |= uint64(b) << (8 * i)
	}
	*in = (*in)[size:]
	if most == math.MaxUint64 {
		return n
	}
	return n % (most + 1)
}

// Pick implements walk.Picker.
func (in *Input) Pick(n int) int { return int(in.upTo(uint64(n - 1))) }

// Next implements walk.Driver.
func (in *Input) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if len(*in) == 0 {
		return nil, nil
	}
	mover, menu := w.Mover(in)
	if mover == nil {
		return nil, nil
	}
	// A byte names an edge of the state, so that it keeps its meaning when guards
	// change. If that edge is not enabled, it names one of those that are.
	edges := len(mover.State().Open)
	n := int(in.upTo(uint64(max(edges-1, math.MaxUint8))))
	for _, o := range menu.Options {
		if o.Edge == mover.State().Open[n%edges] {
			return mover, o.Edge
		}
	}
	return mover, menu.Options[n/edges%len(menu.Options)].Edge
}

// Draw implements walk.Driver.
func (in *Input) Draw(_ *walk.Walker, c *trace.Choice) {
	switch {
	case c.IsText():
		letters := letterCount(c)
		spell(c, int(c.Lo+in.upTo(c.Hi-c.Lo)), func() int { return in.Pick(letters) })
	case c.Kind == trace.Float:
		_, lo, hi := c.Float()
		c.Num = math.Float64bits(between(lo, hi, float64(in.upTo(math.MaxUint32))/math.MaxUint32))
	default:
		c.Num = c.Lo + in.upTo(c.Hi-c.Lo)
	}
}
