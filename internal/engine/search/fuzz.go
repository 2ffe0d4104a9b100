package search

import (
	"hash/crc32"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Input is a driver that reads its decisions from a fuzzer's bytes, and ends the
// test with them. A decision takes as few bytes as it can, and texts are read as
// they stand, so that a small mutation makes a small change.
type Input struct {
	Bytes []byte

	fallback values // ends recursions
}

// Begin implements walk.Driver.
func (in *Input) Begin(w *walk.Walker) {
	// Faults are asked for on any goroutine, so the last byte decides them all.
	w.Pacer, w.Faults.NewPlan = in, randomFaults
	if len(in.Bytes) > 0 {
		w.Faults.Seed = uint64(in.Bytes[len(in.Bytes)-1])
		w.Schedule = schedule.Plan{Random: true, Seed: uint64(crc32.ChecksumIEEE(in.Bytes))}
	}
}

// Overlap implements walk.Pacer.
func (in *Input) Overlap(w *walk.Walker) bool {
	return w.Ambiguity() <= maxAmbiguity && w.InFlight() < maxWindow && in.Pick(2) == 1
}

// Hold implements walk.Pacer.
func (*Input) Hold(*walk.Walker) bool { return false }

// upTo reads a number from 0 to most. Past the end of the input it is 0.
func (in *Input) upTo(most uint64) uint64 {
	var n uint64
	size := min((bits.Len64(most)+7)/8, len(in.Bytes))
	for i, b := range in.Bytes[:size] {
		n |= uint64(b) << (8 * i)
	}
	in.Bytes = in.Bytes[size:]
	if most == math.MaxUint64 {
		return n
	}
	return n % (most + 1)
}

// Pick implements walk.Picker.
func (in *Input) Pick(n int) int { return int(in.upTo(uint64(n - 1))) }

// Next implements walk.Driver.
func (in *Input) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if len(in.Bytes) == 0 {
		return nil, nil
	}
	mover, enabled := w.Mover(in)
	if mover == nil {
		return nil, nil
	}
	// A byte names an edge of the state, so that it keeps its meaning when guards
	// change. If that edge is not enabled, it names one of those that are.
	edges := len(mover.State().Open)
	n := int(in.upTo(uint64(max(edges-1, math.MaxUint8))))
	for _, o := range enabled.Options {
		if o.Edge == mover.State().Open[n%edges] {
			return mover, o.Edge
		}
	}
	return mover, enabled.Options[n/edges%len(enabled.Options)].Edge
}

// Draw implements walk.Driver.
func (in *Input) Draw(w *walk.Walker, c *trace.Choice) {
	if c.Depth == 0 && !c.HasParts() {
		in.read(w, c)
		return
	}
	limit := limitMix[len(limitMix)-1]
	if len(in.Bytes) == 0 {
		limit = limits{size: 1, levels: 1}
	}
	if !in.fallback.keepFinite(w, c, limit) {
		in.read(w, c)
	}
	in.fallback.noteLength(c)
}

func (in *Input) read(w *walk.Walker, c *trace.Choice) {
	switch c.Kind {
	case trace.Bytes, trace.String:
		length, letters := in.upTo(c.Hi-c.Lo), letterCount(c)
		if c.Depth > 0 {
			length = min(length, uint64(len(in.Bytes)))
		}
		spell(c, int(c.Lo+length), func() int { return in.Pick(letters) })
	case trace.Unicode:
		var text []byte
		for range in.length(c) {
			text = utf8.AppendRune(text, in.readRune())
		}
		c.Text = string(text)
	case trace.Matching:
		c.Text = c.Pattern().Generate(in.Pick)
	case trace.Float, trace.Float32:
		in.readFloat(c)
	case trace.Time:
		in.fallback.rng.counter = in.upTo(math.MaxUint32)
		in.fallback.drawTime(w, c)
	case trace.Permutation:
		permute(c, in.Pick)
	case trace.List, trace.Map:
		c.Num = in.length(c)
	default:
		c.Num = c.Lo + in.upTo(c.Hi-c.Lo)
	}
}

// length reads the length of a list or a text. It is at most the number of bytes that are left,
// beyond the lower bound, since further elements could only be zeros.
func (in *Input) length(c *trace.Choice) uint64 {
	const usual = 16
	n := in.upTo(math.MaxUint8)
	if n >= 256-usual {
		n = in.upTo(min(c.Hi-c.Lo, longest))
	} else {
		n %= min(c.Hi-c.Lo, usual) + 1
	}
	return c.Lo + min(n, uint64(len(in.Bytes)))
}

// readRune reads UTF-8 as it stands. Any other byte stands for an awkward rune.
func (in *Input) readRune() rune {
	r, size := utf8.DecodeRune(in.Bytes)
	switch {
	case size == 0:
		return pattern.OfRank(0)
	case r == utf8.RuneError && size == 1:
		r = pattern.Awkward[int(in.Bytes[0])%len(pattern.Awkward)]
	}
	in.Bytes = in.Bytes[size:]
	return r
}

func (in *Input) readFloat(c *trace.Choice) {
	_, lo, hi := c.Float()
	var f float64
	switch {
	case !math.IsInf(hi, 1):
		f = between(lo, hi, float64(in.upTo(math.MaxUint32))/math.MaxUint32)
	case c.Kind == trace.Float32:
		f = float64(math.Float32frombits(uint32(in.upTo(math.MaxUint32))))
	default:
		f = math.Float64frombits(in.upTo(math.MaxUint64))
	}
	if math.IsNaN(f) {
		f = math.NaN() // a file cannot keep its payload
	}
	c.SetFloat(f)
}
