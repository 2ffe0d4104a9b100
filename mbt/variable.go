package mbt

import (
	"reflect"
	"unsafe"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
)

// A Var is a model variable: an abstract view of the concrete state, such as the
// contents of a tree as a slice. With it an oracle needs no second implementation:
//
//	seq.Want(t, append(seq.Old(t), v))
//
// Variables also appear in traces, and guide the search toward values that it has
// not seen. A child may use the variables of the models that launched it.
type Var[V any] struct {
	declared *graph.Variable
	of       func(graph.Subject) V
	ops      value.Ops[V]
}

// AnyVar is any *[Var].
type AnyVar interface{ variable() *graph.Variable }

func (v *Var[V]) variable() *graph.Variable {
	if v == nil {
		return nil
	}
	return v.declared
}

// Observe declares a variable of m. The function f must be pure. It may return the
// SUT's own slice or map.
func Observe[S, V any](m *Model[S], name string, f func(S) V) *Var[V] {
	v := &Var[V]{of: function(f).Func, ops: value.For[V]()}
	isInt := reflect.TypeFor[V]().Kind() == reflect.Int
	v.declared = m.builder().Observe(name, graph.Wrap(f, func() graph.Cell { return &cell[V]{of: v, isInt: isInt} }))
	v.declared.Type = reflect.TypeFor[V]()
	v.declared.Read = func(s graph.Subject) any { return v.of(s) }
	return v
}

// Distinguish says which part of m's state tells one concrete state from another for
// "mbtrun observe", which otherwise compares all that the state refers to. Use it to
// leave out what makes equal states look different: a counter, a log, a reference copy.
// The function f must be pure. What it returns is compared deeply, without addresses.
// The values of variables, and the state that each instance is in, count in any case.
//
// It has no effect on a run.
func Distinguish[S, V any](m *Model[S], f func(S) V) {
	part := function(f).Func
	m.builder().Distinguish(graph.Wrap(f, func(s graph.Subject) any { return part(s) }))
}

// Old returns the value from before this step, as a deep copy that the caller may
// change. In the invariants that follow an instance's Setup or launch, it is the
// present value. What a channel or a function holds is not copied: let the variable's
// function read it out.
//
// Pointers in the keys of a map are not copied, so that look-ups work. Nor is an error
// that is still as it was, so that == and [errors.Is] work, unless it is a collection:
// a pointer to a struct with a slice or a map, and not in an interface.
func (v *Var[V]) Old(t *T) V {
	c := t.handle().Walking("a use of a variable").Old(v.declared).(*cell[V])
	if v.ops.Flat() {
		return v.ops.Copy(c.snapshot, &c.spare)
	}
	return c.shared.Restore(c.snapshot)
}

// Now returns the present value, as the variable's function gives it.
func (v *Var[V]) Now(t *T) V {
	return v.of(t.handle().Walking("a use of a variable").Subject(v.declared, "Now"))
}

// Want fails the test, as [Equal] does, unless the present value equals want. Since Old
// may copy an error, two errors with the same contents are equal here.
func (v *Var[V]) Want(t *T, want V) {
	t.handle().Walking("a use of a variable").RefuseOverlap("Want")
	if got := v.of(t.engine().Subject(v.declared, "Want")); !v.ops.Equal(got, want) {
		t.Fatal(value.Diff(got, want).Describe(v.declared.Name, "got", "want"))
	}
}

// A cell implements graph.Cell without boxing the value.
type cell[V any] struct {
	of       *Var[V]
	isInt    bool
	snapshot V
	spare    value.Block
	shared   value.Shared[V] // unused if the type is flat
}

func (c *cell[V]) Snapshot(s graph.Subject) {
	if c.of.ops.Flat() {
		c.of.ops.CopyTo(&c.snapshot, c.of.of(s))
	} else {
		c.snapshot = c.shared.Snapshot(c.of.of(s))
	}
}

func (c *cell[V]) Read(s graph.Subject) (hash uint64, size float64) {
	if unsafe.Sizeof(c.snapshot) == unsafe.Sizeof(0) && c.isInt { // the commonest case
		c.snapshot = c.of.of(s)
		n := *(*int)(unsafe.Pointer(&c.snapshot))
		return uint64(n), float64(n)
	}
	c.Snapshot(s)
	return c.Summary()
}

func (c *cell[V]) Summary() (hash uint64, size float64) {
	if c.isInt {
		n := *(*int)(unsafe.Pointer(&c.snapshot))
		return uint64(n), float64(n)
	}
	return c.of.ops.Hash(c.snapshot), c.of.ops.Size(c.snapshot)
}

func (c *cell[V]) String() string { return value.Render(c.snapshot) }

func (c *cell[V]) Changed(s graph.Subject) bool {
	if c.of.ops.Flat() {
		return !c.of.ops.Equal(c.of.of(s), c.snapshot)
	}
	return c.shared.Changed(c.of.of(s), c.snapshot)
}

func (c *cell[V]) Diff(s graph.Subject) value.Difference {
	return c.shared.Diff(c.of.of(s), c.snapshot)
}
