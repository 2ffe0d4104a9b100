package infer

import (
	"math"
	"reflect"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// Traits say what a suite shows the variables to be for. Go's types do not tell a count from
// an element that happens to be an int, and nothing that relates the two is worth saying.
type traits map[string]*trait

// A trait is what is known of one variable.
type trait struct {
	changed bool
	// jumped marks a number that has changed by more than 1, other than to 0, and resized
	// a collection whose length has changed.
	jumped, resized bool
	// exceeds lists the collections whose length a number has not been within.
	exceeds []string
	// fromZero marks a number that began at 0.
	fromZero bool
	fed      map[feed]*gains
}

// gains counts how often an argument was what a collection gained, and how often it was not.
type gains struct {
	hits, misses int
	bounds       *[2]uint64 // of the argument
}

func (g *gains) fed() bool { return g.hits > 2*g.misses }

// A feed is an argument, as the source of a collection's elements or of a table's values.
type feed struct {
	place
	arg    string
	values bool
}

// survey takes in the frame of a step, or of a beginning.
func (ts traits) survey(f *frame, variables []*graph.Variable) {
	for i, v := range variables {
		t, now := ts[v.Name], f.after[i]
		if t == nil {
			t = &trait{fed: map[feed]*gains{}}
			ts[v.Name] = t
		}
		for k, other := range f.after {
			if now.kind == integer && other.kind == list && (now.f < 0 || now.f > other.f) && !slices.Contains(t.exceeds, variables[k].Name) {
				t.exceeds = append(t.exceeds, variables[k].Name)
			}
		}
		if f.before == nil {
			t.fromZero = now.kind == integer && now.f == 0
			continue
		}
		old := f.before[i]
		t.changed = t.changed || !now.identical(old)
		t.jumped = t.jumped || now.kind == integer && now.f != 0 && math.Abs(now.f-old.f) > 1
		t.resized = t.resized || now.kind.collection() && now.f != old.f
		if now.listed() && old.listed() {
			t.noteGains(f, now.elements, old.elements, false)
			t.noteGains(f, now.values, old.values, true)
		}
	}
}

func (t *trait) noteGains(f *frame, now, old []scalar, values bool) {
	had := map[scalar]bool{}
	for _, x := range old {
		had[x] = true
	}
	gained := slices.DeleteFunc(slices.Clone(now), func(x scalar) bool { return had[x] })
	if len(gained) == 0 {
		return
	}
	for _, a := range f.args {
		key := feed{f.step, a.Name, values}
		if t.fed[key] == nil {
			t.fed[key] = &gains{bounds: a.Range}
		}
		if has(gained, a.Value.scalar) {
			t.fed[key].hits++
		} else {
			t.fed[key].misses++
		}
	}
}

// countsWithin reports whether a number has counted from 0, and never beyond a list's length.
func (t *trait) countsWithin(list string) bool {
	return t.fromZero && t.changed && !t.jumped && !slices.Contains(t.exceeds, list)
}

// feeds reports whether a collection has a feed that matches.
func (t *trait) feeds(match func(feed) bool) bool {
	if t != nil {
		for f, g := range t.fed {
			if g.fed() && match(f) {
				return true
			}
		}
	}
	return false
}

// stored reports whether arguments of a name end up in any collection.
func (ts traits) stored(arg string) bool {
	for _, t := range ts {
		if t.feeds(func(f feed) bool { return f.arg == arg }) {
			return true
		}
	}
	return false
}

// traitOf returns the trait of a term that is a variable, or nil.
func (p *point) traitOf(t *term) *trait {
	if t.role != named || t.from != nil || t.source != Before && t.source != After {
		return nil
	}
	return p.traits[t.root().Name]
}

// counts reports whether a term is a number of things, or a limit to one.
func (p *point) counts(t *term) bool {
	tr := p.traitOf(t)
	return t.role == length || t.kind == integer && (t.source == SetupArg || tr != nil && !tr.jumped)
}

// fixed reports whether a term has been the same throughout each test.
func (p *point) fixed(t *term) bool {
	tr := p.traits[t.root().Name]
	switch {
	case t.source == SetupArg:
		return true
	case tr == nil || !t.root().IsVariable():
		return false
	case t.role == length && t.from[0].kind.collection():
		return !tr.resized
	}
	return !tr.changed
}

// mayLimit reports whether x could be the capacity of a count n.
func (p *point) mayLimit(x, n *term) bool {
	beside := x != n && (x.source == SetupArg || x.source == n.source)
	return beside && x.root().least.f > 0 && p.counts(n) && !p.fixed(n) && (p.fixed(x) || !p.counts(x))
}

// mayIndex reports whether a term could be a position in a list: an argument, or a cursor.
func (p *point) mayIndex(x *term) bool {
	tr := p.traitOf(x)
	return x.kind == integer && !p.isDatum(x) && (x.source == Arg || tr != nil && tr.changed)
}

// isDatum reports whether a term is something that a collection holds.
func (p *point) isDatum(t *term) bool {
	return t.role == element && t.text != sumText || t.role == named && t.source == Arg && p.traits.stored(t.root().Name)
}

// comparable reports whether it makes sense to relate two terms.
func (p *point) comparable(a, b *term) bool {
	if p.isDatum(a) && p.isDatum(b) && a.source == Arg && b.source == Arg {
		return false // a key and its value
	}
	return (!p.counts(a) || !p.isDatum(b)) && (!p.isDatum(a) || !p.counts(b))
}

// mayHold reports whether it makes sense to look for a value in a collection.
func (p *point) mayHold(c, x *term) bool {
	if !c.kind.collection() || c.elementType() != x.typ || x.kind == boolean || p.counts(x) {
		return false
	}
	// A collection is known by its hash when it is an element, and Go would not take an interface for one.
	if x.kind != kindOf(x.typ) || x.kind == opaque && x.origin != nil && x.origin.declared.Kind() == reflect.Interface {
		return false
	}
	arg, tr := x.root(), p.traits[c.root().Name]
	if x.source != Arg || tr.feeds(func(f feed) bool { return f.arg == arg.Name && !f.values }) {
		return true
	}
	// An integer of another name is an element only if it is drawn as the elements are: an index is not.
	return !p.traits.stored(arg.Name) && (arg.bounds == nil || tr.feeds(func(f feed) bool {
		return !f.values && (tr.fed[f].bounds == nil || *tr.fed[f].bounds == *arg.bounds)
	}))
}

// countOf returns, for a list of fixed length, the variable that says how much of it is in use.
func (p *point) countOf(c *term, values []*term) *term {
	if tr := p.traitOf(c); c.kind != list || c.stale || tr == nil || tr.resized || !tr.changed {
		return nil
	}
	for _, n := range values {
		if tr := p.traitOf(n); tr != nil && n.source == c.source && tr.countsWithin(c.root().Name) {
			return n
		}
	}
	return nil
}
