package infer

import (
	"math"
	"reflect"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// usages records, by name, how the suite uses each variable. It does the job of Daikon's
// comparability analysis: Go's types do not distinguish a count from an element that happens to be
// an int, and a property that relates the two is meaningless.
type usages map[string]*usage

// A usage is what the suite shows about one variable.
type usage struct {
	changed bool
	// jumped marks a number that has changed by more than 1, other than to 0, and resized
	// a collection whose length has changed.
	jumped, resized bool
	// exceeds names the lists for which this number has been negative or above the length.
	exceeds []string
	// fromZero marks a number that began at 0.
	fromZero bool
	flows    map[flow]*flowCounts
}

// flowCounts counts the steps in which a collection gained a value, by whether that was the argument.
type flowCounts struct {
	hits, misses int
	bounds       *[2]uint64 // of the argument
}

func (c *flowCounts) established() bool { return c.hits > 2*c.misses }

// A flow is an argument that may be the source of a collection's elements, or of a map's values.
type flow struct {
	pointID
	arg    string
	values bool
}

// update adds the sample of a step, or of the start of an instance.
func (us usages) update(vt *valueTuple, variables []*graph.Variable) {
	for i, v := range variables {
		t, now := us[v.Name], vt.after[i]
		if t == nil {
			t = &usage{flows: map[flow]*flowCounts{}}
			us[v.Name] = t
		}
		for k, other := range vt.after {
			if now.kind == integer && other.kind == list && (now.f < 0 || now.f > other.f) && !slices.Contains(t.exceeds, variables[k].Name) {
				t.exceeds = append(t.exceeds, variables[k].Name)
			}
		}
		if vt.before == nil {
			t.fromZero = now.kind == integer && now.f == 0
			continue
		}
		old := vt.before[i]
		t.changed = t.changed || !now.identical(old)
		t.jumped = t.jumped || now.kind == integer && now.f != 0 && math.Abs(now.f-old.f) > 1
		t.resized = t.resized || now.kind.collection() && now.f != old.f
		if now.elementsKnown() && old.elementsKnown() {
			t.countFlows(vt, now.elements, old.elements, false)
			t.countFlows(vt, now.values, old.values, true)
		}
	}
}

func (u *usage) countFlows(vt *valueTuple, now, old []scalar, values bool) {
	had := map[scalar]bool{}
	for _, x := range old {
		had[x] = true
	}
	gained := slices.DeleteFunc(slices.Clone(now), func(x scalar) bool { return had[x] })
	if len(gained) == 0 {
		return
	}
	for _, a := range vt.args {
		key := flow{vt.step, a.Name, values}
		if u.flows[key] == nil {
			u.flows[key] = &flowCounts{bounds: a.Range}
		}
		if containsScalar(gained, a.Value.scalar) {
			u.flows[key].hits++
		} else {
			u.flows[key].misses++
		}
	}
}

// countsWithin reports whether a number has counted from 0, and never beyond a list's length.
func (u *usage) countsWithin(list string) bool {
	return u.fromZero && u.changed && !u.jumped && !slices.Contains(u.exceeds, list)
}

// hasFlow reports whether a collection has an established flow that matches.
func (u *usage) hasFlow(match func(flow) bool) bool {
	if u != nil {
		for f, g := range u.flows {
			if g.established() && match(f) {
				return true
			}
		}
	}
	return false
}

// stored reports whether arguments of a name end up in any collection.
func (us usages) stored(arg string) bool {
	for _, t := range us {
		if t.hasFlow(func(f flow) bool { return f.arg == arg }) {
			return true
		}
	}
	return false
}

// usageOf returns the usage of a term that is a variable, or else nil.
func (p *point) usageOf(t *term) *usage {
	if t.role != named || t.from != nil || t.source != Before && t.source != After {
		return nil
	}
	return p.usages[t.firstLeaf().Name]
}

// isCount reports whether a term is a number of things, or a limit to one.
func (p *point) isCount(t *term) bool {
	u := p.usageOf(t)
	return t.role == length || t.kind == integer && (t.source == SetupArg || u != nil && !u.jumped)
}

// isConstant reports whether a term has been the same throughout each test.
func (p *point) isConstant(t *term) bool {
	u := p.usages[t.firstLeaf().Name]
	switch {
	case t.source == SetupArg:
		return true
	case u == nil || !t.firstLeaf().IsVariable():
		return false
	case t.role == length && t.from[0].kind.collection():
		return !u.resized
	}
	return !u.changed
}

// mayLimit reports whether x could be the capacity of a count n.
func (p *point) mayLimit(x, n *term) bool {
	beside := x != n && (x.source == SetupArg || x.source == n.source)
	return beside && x.firstLeaf().minimum.f > 0 && p.isCount(n) && !p.isConstant(n) && (p.isConstant(x) || !p.isCount(x))
}

// mayIndex reports whether a term could be a position in a list: an argument, or a cursor.
func (p *point) mayIndex(x *term) bool {
	u := p.usageOf(x)
	return x.kind == integer && !p.isElement(x) && (x.source == Arg || u != nil && u.changed)
}

// isElement reports whether a term is something that a collection holds.
func (p *point) isElement(t *term) bool {
	return t.role == element && t.aggregate != sumOfList || t.role == named && t.source == Arg && p.usages.stored(t.firstLeaf().Name)
}

// comparable reports whether it makes sense to relate two terms.
func (p *point) comparable(a, b *term) bool {
	if p.isElement(a) && p.isElement(b) && a.source == Arg && b.source == Arg {
		return false // a key and its value
	}
	return (!p.isCount(a) || !p.isElement(b)) && (!p.isElement(a) || !p.isCount(b))
}

// mayHold reports whether it makes sense to look for a value in a collection.
func (p *point) mayHold(c, x *term) bool {
	if !c.kind.collection() || c.elementType() != x.typ || x.kind == boolean || p.isCount(x) {
		return false
	}
	// Skip a collection, which is stored as a hash when it is an element, and an interface, which
	// the generated Go code could not use as one.
	if x.kind != kindOf(x.typ) || x.kind == opaque && x.origin != nil && x.origin.declared.Kind() == reflect.Interface {
		return false
	}
	arg, u := x.firstLeaf(), p.usages[c.firstLeaf().Name]
	if x.source != Arg || u.hasFlow(func(f flow) bool { return f.arg == arg.Name && !f.values }) {
		return true
	}
	// Any other integer argument counts as an element only if it has the same range as the
	// elements. An index does not.
	return !p.usages.stored(arg.Name) && (arg.bounds == nil || u.hasFlow(func(f flow) bool {
		return !f.values && (u.flows[f].bounds == nil || *u.flows[f].bounds == *arg.bounds)
	}))
}

// countOf returns, for a list of fixed length, the variable that says how much of it is in use.
func (p *point) countOf(c *term, values []*term) *term {
	if u := p.usageOf(c); c.kind != list || c.ignoreElements || u == nil || u.resized || !u.changed {
		return nil
	}
	for _, n := range values {
		if u := p.usageOf(n); u != nil && n.source == c.source && u.countsWithin(c.firstLeaf().Name) {
			return n
		}
	}
	return nil
}
