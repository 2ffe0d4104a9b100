package mbt

import (
	"unsafe"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Draw makes one named value of the choices that generate draws. A trace shows them nested under
// the name, and shrinking can then replace the value by one inside it.
//
// generate may call Draw with itself, to make a tree. It needs one way to return without doing so,
// and no limit on the depth: the search keeps such values finite, and mostly small.
func Draw[V any](t *T, name string, generate func(*T) V) V {
	t.needGenerator("Draw", name, generate == nil)
	open := t.drawing().BeginValue(name, trace.Group, 0, 0, codeOf(generate))
	defer t.engine().EndValue(open)
	return built(t, open, generate(t))
}

// Slice draws from minLen to maxLen elements. The result is never nil.
//
// Lengths are mostly small, whatever maxLen is, and at times the greatest allowed. The default
// search also tries repeated elements and sorted runs. It shrinks toward few elements, in order.
func Slice[E any](t *T, name string, minLen, maxLen int, element func(*T) E) []E {
	t.needGenerator("Slice", name, element == nil)
	t.checkLengths("Slice", name, minLen, maxLen)
	list := t.drawing().BeginValue(name, trace.List, minLen, maxLen, codeOf(element))
	defer t.engine().EndValue(list)
	elements := make([]E, list.Len)
	for i := range elements {
		drawElement(t, &elements[i], element)
	}
	return built(t, list, elements)
}

// drawElement is Draw for an element of a slice. It stores the element in place, since copying
// a struct from one result to the next costs as much as a draw.
func drawElement[E any](t *T, into *E, element func(*T) E) {
	defer t.engine().EndValue(t.drawing().BeginValue("", trace.Group, 0, 0, codeOf(element)))
	*into = element(t)
}

// Map draws a map of minLen to maxLen entries. The result is never nil.
//
// Of two entries with one key, the later replaces the earlier. If entry cannot make minLen
// different keys, the test fails.
func Map[K comparable, V any](t *T, name string, minLen, maxLen int, entry func(*T) (K, V)) map[K]V {
	t.needGenerator("Map", name, entry == nil)
	t.checkLengths("Map", name, minLen, maxLen)
	open := t.drawing().BeginValue(name, trace.Map, minLen, maxLen, codeOf(entry))
	defer t.engine().EndValue(open)
	m := map[K]V{}
	add := func() {
		defer t.engine().EndValue(t.drawing().BeginValue("", trace.Group, 0, 0, codeOf(entry)))
		k, v := entry(t)
		m[k] = v
	}
	for i := 0; i < open.Len && len(m) < maxLen; i++ {
		add()
	}
	// Even the last of n keys is found within this many tries, unless it is far rarer than the rest.
	for tries := 1000 + 50*minLen; len(m) < minLen; tries-- {
		if tries == 0 {
			t.engine().Abort(tb.Misuse, "Map(%q) needs %d different keys, and its generator has made only %d", name, minLen, len(m))
		}
		add()
	}
	return built(t, open, m)
}

// Shuffle returns a copy of a slice in a drawn order. It shrinks toward the order given.
func Shuffle[E any](t *T, name string, of []E) []E {
	c := t.drawing().Ask(name, trace.Permutation, 0, uint64(len(of)))
	t.engine().Answer(c)
	shuffled := make([]E, len(of))
	for i, position := range c.Positions() {
		shuffled[i] = of[position]
	}
	return show(t, c, shuffled)
}

// codeOf returns the address of a function's code, which its closures share.
func codeOf[F any](f F) uintptr { return **(**uintptr)(unsafe.Pointer(&f)) }

// built returns a value whose parts have all been drawn, and shows it to the test's listener.
func built[V any](t *T, open walk.OpenValue, v V) V {
	if listener := t.engine().Listener(); listener != nil {
		if c := t.engine().Outermost(open); c != nil {
			listener.Picked(c, v)
		}
	}
	return v
}

func (t *T) needGenerator(function, name string, isNil bool) {
	if isNil {
		t.engine().Abort(tb.Misuse, "%s(%q) is given a nil function", function, name)
	}
}

// maxElements is the greatest lower bound of a slice's or a map's length.
const maxElements = 1 << 22

func (t *T) checkLengths(function, name string, minLen, maxLen int) {
	if minLen < 0 || minLen > maxLen || minLen > maxElements {
		t.engine().Abort(tb.Misuse, "%s(%q): the lengths %d to %d must be in order, and the first between 0 and %d", function, name, minLen, maxLen, maxElements)
	}
}
