package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// Shared completes a snapshot of a value. A deep copy shares errors and the pointers in map
// keys with the original, so it does not keep what they point to. Shared keeps that.
//
// An error or a key may lead to a live object, such as a connection. Reading that would be a
// data race, and its changes are not the work of a step. So it counts by its address alone,
// or, if it is itself the error, by its message too.
//
// The zero value is ready for Snapshot.
type Shared[V any] struct {
	targets []target
	index   map[reference]int // into targets
}

// A target is a shared pointer, and what it pointed to at the time of the snapshot.
type target struct {
	pointer reflect.Value
	inKey   bool
	// saved points to a deep copy. It is not valid for an error that other goroutines
	// may be using, of which message is kept instead.
	saved   reflect.Value
	message string
}

var (
	// sinceSnapshot compares a value with its snapshot. To wrap an error is to change it.
	sinceSnapshot = rules{ignoreIs: true}
	// fieldwise calls no method of the values.
	fieldwise = rules{ignoreIs: true, ignoreEqual: true}
)

// Snapshot returns a deep copy of v, and saves what the copy shares with v in place of what
// was saved before. The other methods must be given that copy.
func (s *Shared[V]) Snapshot(v V) V {
	s.targets = s.targets[:0]
	clear(s.index)
	c := copier{
		onKey: func(p reflect.Value) { s.add(p, true) },
		onError: func(p reflect.Value, _ bool) reflect.Value {
			s.add(p, false)
			return p
		},
	}
	snapshot := deepCopy(&c, v)

	// Targets come last, so that the snapshot cannot reuse a copy from which something was skipped.
	c.skipConcurrent = true
	for i := 0; i < len(s.targets); i++ { // Copying a target may add others.
		if p := s.targets[i].pointer; reachesConcurrent(p.Type()) {
			s.targets[i].message = messageOf(p)
		} else {
			saved := c.duplicate(p)
			s.targets[i].saved = saved
		}
	}
	return snapshot
}

func (s *Shared[V]) add(p reflect.Value, inKey bool) {
	if _, added := s.index[referenceOf(p)]; added || reachesConcurrent(p.Type()) && !factsOf(p.Type()).errorPointer {
		return
	}
	if s.index == nil {
		s.index = map[reference]int{}
	}
	s.index[referenceOf(p)] = len(s.targets)
	// The value p may stand for a variable, which could be assigned later.
	s.targets = append(s.targets, target{pointer: reflect.ValueOf(p.Interface()), inKey: inKey})
}

// messageOf returns the text of an error. Package fmt survives a panic in its Error method.
func messageOf(err reflect.Value) string { return fmt.Sprint(err.Interface()) }

// Changed reports whether the present value differs from the snapshot.
func (s *Shared[V]) Changed(now, snapshot V) bool {
	return !sinceSnapshot.same(reflected(now), reflected(snapshot)) || len(s.changed()) > 0
}

// changed returns the targets that are no longer as they were saved.
func (s *Shared[V]) changed() (targets []target) {
	// An Equal method may compare addresses, and so tell an unchanged value from its copy.
	// It is therefore asked only about values whose fields differ.
	c := comparer{rules: fieldwise}
	for _, t := range s.targets {
		switch {
		case !t.saved.IsValid():
			if messageOf(t.pointer) != t.message {
				targets = append(targets, t)
			}
		case !c.equal(t.pointer.Elem(), t.saved.Elem()):
			if !sinceSnapshot.same(t.pointer.Elem(), t.saved.Elem()) {
				targets = append(targets, t)
			}
			c = comparer{rules: fieldwise} // What it assumed to be equal was not.
		}
	}
	return targets
}

// rank orders targets by their contents, since they were found in the random order of maps.
func (t target) rank() uint64 {
	return Mix(Mix(hash(t.pointer, maxHashDepth, true), hash(t.saved, maxHashDepth, true)), HashString(t.message))
}

// Diff describes how the present value differs from the snapshot, which is side B.
func (s *Shared[V]) Diff(now, snapshot V) Difference {
	a, b := reflected(now), reflected(snapshot)
	changed := s.changed()
	if len(changed) == 0 || !sinceSnapshot.same(a, b) {
		return diff(locate(a, b, sinceSnapshot))
	}
	t := slices.MinFunc(changed, func(x, y target) int { return cmp.Compare(x.rank(), y.rank()) })
	var d Difference
	if t.saved.IsValid() {
		d = diff(locate(Addressable(t.pointer), Addressable(t.saved), sinceSnapshot))
	} else {
		d = Diff(messageOf(t.pointer), t.message)
	}
	place := "an error"
	if t.inKey {
		place = "a key"
	}
	if d.Path != "" {
		place += ", at " + d.Path
	}
	d.Path, d.resized = " (in "+place+")", nil // The path of resized would not begin at the variable.
	return d
}

// Restore returns a deep copy of the snapshot. Its keys are the original's. So is each error,
// unless it has changed or is a collection: then the copy has the error's old contents.
func (s *Shared[V]) Restore(snapshot V) V {
	// This copier is for what is behind errors.
	saved := copier{skipConcurrent: true}
	saved.onError = func(p reflect.Value, inInterface bool) reflect.Value {
		i, found := s.index[referenceOf(p)]
		if !found || !s.targets[i].saved.IsValid() {
			return p
		}
		old := saved.duplicate(s.targets[i].saved)
		if !inInterface && isCollection(p.Type().Elem()) || !fieldwise.same(p.Elem(), old.Elem()) {
			return old
		}
		return p
	}
	return deepCopy(&copier{onError: saved.onError}, snapshot)
}

// isCollection reports whether a type is a slice or a map, or has one as a field. An oracle
// is likely to add to such an error, and unlikely to compare its address.
func isCollection(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if isCollection(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Slice || t.Kind() == reflect.Map
}
