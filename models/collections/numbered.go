package collections

import (
	"reflect"
	"strconv"

	"github.com/gombat/gombat/mbt"
)

// numbered returns the function that turns the model's numbers into the user's keys, values or
// elements. That is the given one or, if it is nil, a default for the types that have one.
func numbered[E any](t *mbt.T, field string, given func(int) E) func(int) E {
	if given != nil {
		return given
	}
	for _, convert := range []func(int) any{
		func(n int) any { return n },
		func(n int) any { return strconv.Itoa(n) },
	} {
		if _, ok := convert(0).(E); ok {
			return func(n int) E { return convert(n).(E) }
		}
	}
	t.Fatalf("%s is nil, and type %v has no default; give a function that makes one from a number", field, reflect.TypeFor[E]())
	return nil
}
