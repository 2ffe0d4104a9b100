// Package words has the keys and the reference that the models of radix trees share.
package words

import (
	"maps"
	"slices"
	"strings"
)

// All has every word of up to three letters from a to c, the shortest first. So few
// letters make keys share prefixes, which is what a radix tree is for.
var All = func() []string {
	all := []string{""}
	for i := 0; len(all[i]) < 3; i++ {
		all = append(all, all[i]+"a", all[i]+"b", all[i]+"c")
	}
	return all
}()

// A Set is the keys that a tree should hold.
type Set map[string]bool

// Where returns the keys that ok accepts, in order.
func (s Set) Where(ok func(key string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(key string) bool { return !ok(key) })
}

// Under returns the keys that begin with a prefix, in order.
func (s Set) Under(prefix string) []string {
	return s.Where(func(key string) bool { return strings.HasPrefix(key, prefix) })
}

// Above returns the keys that are prefixes of a word, the shortest first.
func (s Set) Above(word string) []string {
	return s.Where(func(key string) bool { return strings.HasPrefix(word, key) })
}

// DeleteUnder deletes the keys that begin with a prefix, and returns their number.
func (s Set) DeleteUnder(prefix string) int {
	before := len(s)
	maps.DeleteFunc(s, func(key string, _ bool) bool { return strings.HasPrefix(key, prefix) })
	return before - len(s)
}

// A Result is the answer to a look-up.
type Result struct {
	Key   string
	Found bool
}

// ResultOf takes what a tree's look-up returns.
func ResultOf[K string | []byte](key K, _ any, found bool) Result { return Result{string(key), found} }

// First returns the first of some keys, if there is any.
func First(keys []string) Result {
	if len(keys) == 0 {
		return Result{}
	}
	return Result{keys[0], true}
}

// Last returns the last of some keys, if there is any.
func Last(keys []string) Result { return First(keys[max(len(keys)-1, 0):]) }
