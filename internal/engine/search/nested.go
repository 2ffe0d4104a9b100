package search

import (
	"math"
	"math/bits"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// This file draws the values that have parts. It keeps them finite and mostly small, and gives
// lists the shapes that bugs like.
//
// A generator that calls itself must be made to stop, but which of its answers stop it is not
// known. The first of its calls to return must have been one that did, however. So once a value is
// large or deep enough, each further call repeats the smallest one that has returned.

// nesting follows the value with parts that is being drawn.
type nesting struct {
	open []openValue // by depth
	// smallest has, for each generator, the smallest group that it has finished within this value.
	smallest []finishedGroup
	limits   limits
	// While copying is set, the parts of the value at copyDepth are taken from copied.
	copying   bool
	copyDepth uint16
	copied    trace.Answers
}

// limits say when the recursion within a value is cut off.
type limits struct {
	size   int // in choices
	levels int // of calls of one generator
}

// Each value takes one of these limits.
var limitMix = [...]limits{{16, 2}, {32, 3}, {32, 4}, {64, 4}, {64, 6}, {128, 8}, {256, 12}, {1024, 24}}

// An openValue is one whose parts are being drawn.
type openValue struct {
	start     int // on the tape
	kind      trace.Kind
	generator uintptr
	// level is the number of open values that have the same generator, besides this one.
	level int
	// copies is about how many such values the lists around it hold together.
	copies int
	// These are for a list or a map: its length, and the number of its parts that have begun.
	length, begun int
	shape         shape
	// lastElement and thisElement are where its two latest elements begin on the tape.
	lastElement, thisElement int
}

type finishedGroup struct {
	generator uintptr
	from, to  int
}

// A shape is a relation between the elements of a list.
type shape uint8

const (
	unrelated shape = iota
	someRepeated
	allEqual
	ascending
	descending
)

var shapeMix = [...]shape{11: someRepeated, 12: someRepeated, 13: allEqual, 14: ascending, 15: descending}

// track must be told of every draw that has parts or is a part, before it is answered.
func (n *nesting) track(w *walk.Walker, c *trace.Choice) {
	at := len(w.Tape.Choices) - 1
	if c.Depth == 0 {
		n.open, n.smallest, n.copying, n.limits = n.open[:0], n.smallest[:0], false, limits{}
	}
	for len(n.open) > int(c.Depth) {
		if ended := &n.open[len(n.open)-1]; ended.kind == trace.Group && ended.level > 0 {
			n.finish(finishedGroup{ended.generator, ended.start, at})
		}
		n.open = n.open[:len(n.open)-1]
	}
	n.copying = n.copying && c.Depth > n.copyDepth
	if len(n.open) > 0 {
		parent := &n.open[len(n.open)-1]
		parent.begun++
		parent.lastElement, parent.thisElement = parent.thisElement, at
	}
	if !c.HasParts() {
		return
	}
	copies, level := 1, 0
	if len(n.open) > 0 {
		parent := &n.open[len(n.open)-1]
		copies = min(parent.copies*max(parent.length, 1), math.MaxInt16)
	}
	for i := len(n.open) - 1; i >= 0 && level == 0; i-- {
		if outer := &n.open[i]; outer.generator == w.Generator && outer.kind == c.Kind {
			level = outer.level + 1
		}
	}
	// It is filled in place, since copying a struct that has just been written stalls the processor.
	n.open = append(n.open, openValue{})
	o := &n.open[len(n.open)-1]
	o.start, o.kind, o.generator, o.level, o.copies = at, c.Kind, w.Generator, level, copies
}

func (n *nesting) finish(g finishedGroup) {
	for i := range n.smallest {
		if known := &n.smallest[i]; known.generator == g.generator {
			if g.to-g.from <= known.to-known.from {
				*known = g
			}
			return
		}
	}
	n.smallest = append(n.smallest, g)
}

// noteLength must be told of the same draws as track, once they are answered.
func (n *nesting) noteLength(c *trace.Choice) {
	if c.Kind == trace.List || c.Kind == trace.Map {
		n.open[len(n.open)-1].length = int(min(c.Num, c.Hi)) // see drawLength for a map that has more
	}
}

// repeat answers a draw from recorded choices. It returns the one that it has used, or nil if none fits.
func repeat(from *trace.Answers, c *trace.Choice) *trace.Choice {
	given, err := from.Answer(c)
	// Closures of one function may draw different things. A value of another kind would be taken for
	// the only part of c, and so on without end if c is recursive.
	if given != nil && given.Kind == c.Kind && err == nil && c.Fits() {
		return given
	}
	c.Num, c.Text = 0, ""
	return nil
}

// beginCopy makes a value on the tape answer c and its parts.
func (n *nesting) beginCopy(w *walk.Walker, c *trace.Choice, from int) {
	n.copied.ResetToValue(w.Tape.Choices[from:trace.End(w.Tape.Choices, from)], c.Depth)
	n.copying, n.copyDepth = true, c.Depth
}

// overLimit reports whether the innermost open value is one at which a recursion should stop.
func (n *nesting) overLimit(w *walk.Walker) bool {
	inner := &n.open[len(n.open)-1]
	return inner.level > 0 && (inner.level >= n.limits.levels || len(w.Tape.Choices)-n.open[0].start > n.limits.size)
}

// stopRecursion answers a draw if that is needed to keep the value within its limits, or if the
// draw is part of a copy.
func (v *values) stopRecursion(w *walk.Walker, c *trace.Choice) (answered bool) {
	if v.copying && repeat(&v.copied, c) != nil {
		return true
	}
	v.copying = false
	if len(v.open) == 0 || !v.overLimit(w) { // only draws from several goroutines at once leave none open
		return false
	}
	inner := &v.open[len(v.open)-1]
	switch {
	case c.Kind == trace.Group:
		for _, g := range v.smallest {
			if g.generator == inner.generator && !v.lacksKeys() { // a copy would have the same key
				v.beginCopy(w, c, g.from)
				return repeat(&v.copied, c) != nil
			}
		}
		return false
	case c.HasParts():
		c.Num = c.Lo
	case c.Kind == trace.Bool, c.IsInteger(), c.IsPick():
		// No call has returned yet. The answer that ends one is likely a bound, whatever its odds.
		c.Num = [...]uint64{c.Lo, c.Hi, c.Lo + v.rng.upTo(c.Hi-c.Lo)}[v.rng.intN(3)]
	default:
		return false
	}
	return true
}

// keepFinite is for a driver that is not random. It tracks a draw, and answers it if the driver's
// own answers might never end a recursion, or never give a map enough different keys.
func (v *values) keepFinite(w *walk.Walker, c *trace.Choice, l limits) (answered bool) {
	v.track(w, c)
	v.limits = l
	if v.lacksKeys() {
		v.drawPart(w, c)
		return true
	}
	return v.stopRecursion(w, c)
}

// lacksKeys reports whether an entry is being drawn beyond a map's length, because earlier ones had equal keys.
func (n *nesting) lacksKeys() bool {
	for i := range n.open {
		if m := &n.open[i]; m.kind == trace.Map && m.begun > m.length {
			return true
		}
	}
	return false
}

// drawPart draws a value that has parts, or is one.
func (v *values) drawPart(w *walk.Walker, c *trace.Choice) {
	v.start()
	if v.limits.size == 0 {
		v.limits = limitMix[v.rng.intN(len(limitMix))]
	}
	if c.Depth > 0 && int(c.Depth) <= len(v.open) && !v.copying && v.open[c.Depth-1].shape != unrelated {
		v.mayRepeatElement(w, c, &v.open[c.Depth-1])
	}
	mayStop := v.copying || len(v.open) > 0 && v.open[len(v.open)-1].level > 0 // which saves most draws a call
	if mayStop && v.stopRecursion(w, c) {
		return
	}
	switch c.Kind {
	case trace.Group:
	case trace.Optional:
		c.Num = uint64(min(v.rng.intN(5), 1))
	case trace.List, trace.Map:
		c.Num = v.drawLength(c)
		if c.Kind == trace.List && !v.uniform {
			v.open[len(v.open)-1].shape = shapeMix[v.rng.intN(len(shapeMix))]
		}
	default:
		v.drawLeaf(w, c)
	}
}

func (v *values) mayRepeatElement(w *walk.Walker, c *trace.Choice, list *openValue) {
	// Copies of a large element would take a value far past its limit.
	const largest = 64
	if list.begun < 2 || list.shape != allEqual && (list.shape != someRepeated || v.rng.intN(3) > 0) {
		return
	}
	from := list.lastElement
	if list.shape == someRepeated && v.rng.intN(2) == 0 {
		from = list.start + 1
		for range v.rng.intN(min(list.begun-1, lookBack)) {
			from = trace.End(w.Tape.Choices, from)
		}
	}
	if trace.End(w.Tape.Choices, from)-from <= largest {
		v.beginCopy(w, c, from)
	}
}

// drawLeaf draws a single value that is a part of another.
func (v *values) drawLeaf(w *walk.Walker, c *trace.Choice) {
	var list *openValue // the innermost
	for i := len(v.open) - 1; i >= 0 && list == nil; i-- {
		if k := v.open[i].kind; k == trace.List || k == trace.Map {
			list = &v.open[i]
		}
	}
	if list != nil && list.begun > list.length && list.kind == trace.Map { // a map lacks keys, which repeating values would not give it
		bias := v.bias
		v.bias = 0
		v.drawSingle(w, c)
		v.bias = bias
		return
	}
	v.drawSingle(w, c)
	if list != nil && list.shape >= ascending && list.begun > 1 {
		// The value is put in order with the one at the same place in the element before.
		at := list.lastElement + len(w.Tape.Choices) - 1 - list.thisElement
		if before := &w.Tape.Choices[at]; at < list.thisElement && before.Kind == c.Kind && before.Name == c.Name {
			v.continueRun(c, before, list)
		}
	}
}

// continueRun makes a number follow the one before it in a sorted run, if it can.
func (v *values) continueRun(c, before *trace.Choice, list *openValue) {
	left := uint64(max(1, list.length-list.begun+1))
	switch {
	case c.IsInteger() && c.Holds(before.Num) && list.shape == ascending:
		c.Num = before.Num + v.stride(c.Hi-before.Num, left, list)
	case c.IsInteger() && c.Holds(before.Num):
		c.Num = before.Num - v.stride(before.Num-c.Lo, left, list)
	case c.IsFloat() && before.Lo == c.Lo && before.Hi == c.Hi:
		from, lo, hi := before.Float()
		if share := v.rng.float() / float64(left); math.IsInf(hi, 1) || math.IsNaN(from) {
			return
		} else if list.shape == ascending {
			c.SetFloat(between(from, hi, share))
		} else {
			c.SetFloat(between(lo, from, 1-share))
		}
	}
}

// stride returns the distance to the next number of a run, which has some room for the numbers
// that are left. A run of an odd length is of consecutive numbers.
func (v *values) stride(room, left uint64, list *openValue) uint64 {
	if list.length%2 == 1 {
		return min(room, 1)
	}
	return min(room, 1+v.rng.upTo(room/left))
}

// longest is the greatest length that is drawn beyond a lower bound, even if the upper one is greater.
const longest = 1 << 16

// drawLength draws the length of a list, a map or a text: often one of the two least, mostly
// small, and at times the greatest. It draws smaller ones the more lists are around the value.
func (v *values) drawLength(c *trace.Choice) uint64 {
	room, copies := min(c.Hi-c.Lo, longest), 1
	if c.HasParts() {
		copies = v.open[len(v.open)-1].copies
	} else if c.Depth > 0 && len(v.open) > 0 {
		parent := &v.open[len(v.open)-1]
		copies = max(1, parent.copies*max(parent.length, 1)/4) // a letter is cheaper than an element
	}
	x := v.rng.Uint64()
	// The chance of a long one falls with its cost, so that the mean size stays small.
	const longCost, rarest = 96, 400
	oneIn := min(max(12, room*uint64(copies)/longCost*12), rarest*uint64(copies*copies))
	switch way := x & 15; {
	case room == 0:
		return c.Lo
	case v.uniform && room*uint64(copies) <= longCost:
		return c.Lo + v.rng.upTo(room)
	case v.rng.upTo(oneIn-1) == 0:
		// Some keys will be equal, so a map needs spare entries to reach its bound. It ends once it has.
		if way < 10 && c.Kind == trace.Map && c.Lo+room == c.Hi {
			return 2 * c.Hi
		}
		if way < 10 {
			return c.Lo + room
		}
		return c.Lo + v.rng.upTo(room)
	case way == 0 && copies == 1: // about a power of two
		return c.Lo + min(room, 1<<v.rng.intN(min(bits.Len64(room), 8))+v.rng.upTo(2)-1)
	case way < 3:
		return c.Lo
	case way < 5:
		return c.Lo + 1
	}
	usual := uint64(max(2, 16>>(bits.Len(uint(copies))/2)))
	if copies > 64 {
		usual = 1
	}
	return c.Lo + v.rng.upTo(min(room, usual))
}
