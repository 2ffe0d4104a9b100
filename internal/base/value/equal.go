package value

import (
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// referencesBeforeCycleCheck is how many references are followed before cycles are looked for,
// so that small values need no map.
const referencesBeforeCycleCheck = 64

// A comparer compares two addressable values of one type. The zero value is ready.
type comparer struct {
	rules
	followed int            // the number of references so far
	assumed  map[visit]bool // pairs under comparison, or found equal
}

// rules make a comparison stricter than Ops.Equal, which has the zero value.
type rules struct {
	ignoreIs    bool // an error differs from the errors that it wraps
	ignoreEqual bool // Equal methods are not called
}

// same compares two values by the rules.
func (r rules) same(a, b reflect.Value) bool { return (&comparer{rules: r}).equal(a, b) }

// A visit is a pair of references that a comparer has entered.
type visit struct {
	a, b unsafe.Pointer
	len  int
	typ  reflect.Type
}

func (c *comparer) equal(a, b reflect.Value) bool {
	if a.Kind() == reflect.Pointer || a.Kind() == reflect.Interface {
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
	}
	if f := factsOf(a.Type()); f.equal.IsValid() && !c.ignoreEqual {
		if f.byPointer {
			a = a.Addr()
		}
		if f.pointerArg {
			b = b.Addr()
		}
		return f.equal.Call([]reflect.Value{a, b})[0].Bool()
	} else if f.conceals {
		return c.equal(Contents(a), Contents(b))
	}
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return sameFloat(a.Float(), b.Float())
	case reflect.Complex64, reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		return sameFloat(real(x), real(y)) && sameFloat(imag(x), imag(y))
	case reflect.Func:
		return a.Pointer() == b.Pointer()
	case reflect.Pointer:
		return a.Pointer() == b.Pointer() || c.revisits(a, b, 0) || c.equal(a.Elem(), b.Elem())
	case reflect.Interface:
		return c.wraps(a, b) || a.Elem().Type() == b.Elem().Type() && c.equal(Addressable(a.Elem()), Addressable(b.Elem()))
	case reflect.Struct:
		for i := range a.NumField() {
			if !c.equal(field(a, i), field(b, i)) {
				return false
			}
		}
		return true
	case reflect.Slice:
		return a.Len() == b.Len() && (c.revisits(a, b, a.Len()) || c.commonPrefix(a, b) == a.Len())
	case reflect.Array:
		return c.commonPrefix(a, b) == a.Len()
	case reflect.Map:
		return a.Len() == b.Len() && (c.revisits(a, b, 0) || c.equalEntries(a, b))
	}
	return a.Equal(b)
}

func (c *comparer) commonPrefix(a, b reflect.Value) int {
	n := min(a.Len(), b.Len())
	for i := range n {
		if !c.equal(a.Index(i), b.Index(i)) {
			return i
		}
	}
	return n
}

// equalEntries compares two maps of one length. Keys that == does not find in
// the other map (NaNs, pointers to equal values) are paired off by deep equality.
func (c *comparer) equalEntries(a, b reflect.Value) bool {
	var onlyA []entry
	for key, x := range a.Seq2() {
		if y := b.MapIndex(key); !y.IsValid() {
			if foundByLookUp(key.Type()) {
				return false
			}
			onlyA = append(onlyA, entry{key: Addressable(key), elem: Addressable(x)})
		} else if !c.equal(Addressable(x), Addressable(y)) {
			return false
		}
	}
	if len(onlyA) == 0 {
		return true
	}
	for key, y := range b.Seq2() {
		if a.MapIndex(key).IsValid() {
			continue
		}
		e := entry{key: Addressable(key), elem: Addressable(y)}
		i := slices.IndexFunc(onlyA, func(other entry) bool { return c.sameEntry(other, e) })
		if i < 0 {
			return false
		}
		onlyA = slices.Delete(onlyA, i, i+1)
	}
	return true
}

// sameEntry reports whether two entries have deeply equal keys and elements.
func (c *comparer) sameEntry(a, b entry) bool {
	trial := c.clone()
	return trial.equal(a.key, b.key) && trial.equal(a.elem, b.elem)
}

// foundByLookUp reports whether keys of a type are deeply equal only if they are ==.
func foundByLookUp(key reflect.Type) bool {
	return factsOf(key).bitwise || key.Kind() == reflect.String
}

// clone returns a comparer for a comparison that may fail without the whole failing. What that
// comparison assumes to be equal must not be kept.
func (c *comparer) clone() *comparer {
	return &comparer{rules: c.rules, followed: c.followed, assumed: maps.Clone(c.assumed)}
}

// revisits reports whether this pair of references has been entered before. If
// the pair differs, that first visit will say so.
func (c *comparer) revisits(a, b reflect.Value, length int) bool {
	c.followed++
	if c.followed <= referencesBeforeCycleCheck {
		return false
	}
	v := visit{a.UnsafePointer(), b.UnsafePointer(), length, a.Type()}
	if c.assumed[v] {
		return true
	}
	if c.assumed == nil {
		c.assumed = map[visit]bool{}
	}
	c.assumed[v] = true
	return false
}

// wraps reports whether two interfaces hold errors that errors.Is matches.
func (r rules) wraps(a, b reflect.Value) bool {
	if r.ignoreIs {
		return false
	}
	x, isError := a.Interface().(error)
	y, bothAre := b.Interface().(error)
	return isError && bothAre && errors.Is(x, y)
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
