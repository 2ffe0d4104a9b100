// Package iradix describes hashicorp/go-immutable-radix v1.3.0.
//
// SeekLowerBound panics or skips keys where one key, or the bound, is a prefix of another.
// The reports are issues 28 and 37 of that project, and v1.3.1 has the fix. The shortest trace
// seeks the empty key in an empty tree. SeekReverseLowerBound has the same flaws.
package iradix

import (
	"slices"

	iradix "github.com/hashicorp/go-immutable-radix"

	"github.com/gombat/gombat/benchmarks/bugs/libraries/words"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

type tree struct {
	sut *iradix.Tree
	ref words.Set
}

// Spec describes a tree that is compared with a set of its keys.
func Spec() trial.Machine {
	type action = trial.Action[*tree]
	withKey := func(name string, do func(t *tree, key string) error) action {
		return action{
			Name: name,
			Args: []trial.Arg[*tree]{{Name: "word", Hi: len(words.All) - 1}},
			Do:   func(t *tree, v trial.Values) error { return do(t, words.All[v[0]]) },
		}
	}
	return &trial.Spec[*tree]{
		Name:      "iradix",
		Setup:     func(trial.Values) *tree { return &tree{iradix.New(), words.Set{}} },
		Invariant: func(t *tree) error { return trial.Expect("len", t.sut.Len(), len(t.ref)) },
		Actions: []action{
			withKey("insert", func(t *tree, key string) error {
				next, _, updated := t.sut.Insert([]byte(key), nil)
				had := t.ref[key]
				t.sut, t.ref[key] = next, true
				return trial.Expect("updated", updated, had)
			}),
			withKey("delete", func(t *tree, key string) error {
				next, _, deleted := t.sut.Delete([]byte(key))
				had := t.ref[key]
				t.sut = next
				delete(t.ref, key)
				return trial.Expect("deleted", deleted, had)
			}),
			withKey("delete prefix", func(t *tree, prefix string) error {
				t.sut, _ = t.sut.DeletePrefix([]byte(prefix))
				t.ref.DeleteUnder(prefix)
				return nil
			}),
			withKey("get", func(t *tree, key string) error {
				_, found := t.sut.Get([]byte(key))
				return trial.Expect("found", found, t.ref[key])
			}),
			withKey("longest prefix", func(t *tree, key string) error {
				return trial.Expect("result", words.ResultOf(t.sut.Root().LongestPrefix([]byte(key))), words.Last(t.ref.Above(key)))
			}),
			withKey("seek prefix", func(t *tree, prefix string) error {
				it := t.sut.Root().Iterator()
				it.SeekPrefix([]byte(prefix))
				return trial.ExpectAll("keys", drain(it.Next), t.ref.Under(prefix))
			}),
			withKey("seek lower bound", func(t *tree, bound string) error {
				it := t.sut.Root().Iterator()
				it.SeekLowerBound([]byte(bound))
				return trial.ExpectAll("keys", drain(it.Next), t.ref.Where(func(key string) bool { return key >= bound }))
			}),
			withKey("seek reverse lower bound", func(t *tree, bound string) error {
				it := t.sut.Root().ReverseIterator()
				it.SeekReverseLowerBound([]byte(bound))
				want := t.ref.Where(func(key string) bool { return key <= bound })
				slices.Reverse(want)
				return trial.ExpectAll("keys", drain(it.Previous), want)
			}),
			{Name: "minimum", Do: func(t *tree, _ trial.Values) error {
				return trial.Expect("minimum", words.ResultOf(t.sut.Root().Minimum()), words.First(t.ref.Under("")))
			}},
			{Name: "maximum", Do: func(t *tree, _ trial.Values) error {
				return trial.Expect("maximum", words.ResultOf(t.sut.Root().Maximum()), words.Last(t.ref.Under("")))
			}},
		},
	}
}

func drain(next func() ([]byte, any, bool)) (keys []string) {
	for key, _, ok := next(); ok; key, _, ok = next() {
		keys = append(keys, string(key))
	}
	return keys
}
