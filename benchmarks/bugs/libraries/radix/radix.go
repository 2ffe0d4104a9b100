// Package radix describes armon/go-radix v1.0.0, its latest release.
//
// DeletePrefix leaves an empty node behind, at which Minimum and Maximum stop and find nothing.
// No report is known. The shortest trace inserts "a" and "b", deletes the prefix "a", and asks
// for the minimum.
package radix

import (
	"github.com/armon/go-radix"

	"github.com/gombat/gombat/benchmarks/bugs/libraries/words"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

type tree struct {
	sut *radix.Tree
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
		Name:      "radix",
		Setup:     func(trial.Values) *tree { return &tree{radix.New(), words.Set{}} },
		Invariant: func(t *tree) error { return trial.Expect("len", t.sut.Len(), len(t.ref)) },
		Actions: []action{
			withKey("insert", func(t *tree, key string) error {
				_, updated := t.sut.Insert(key, nil)
				had := t.ref[key]
				t.ref[key] = true
				return trial.Expect("updated", updated, had)
			}),
			withKey("delete", func(t *tree, key string) error {
				_, deleted := t.sut.Delete(key)
				had := t.ref[key]
				delete(t.ref, key)
				return trial.Expect("deleted", deleted, had)
			}),
			withKey("delete prefix", func(t *tree, prefix string) error {
				return trial.Expect("deleted", t.sut.DeletePrefix(prefix), t.ref.DeleteUnder(prefix))
			}),
			withKey("get", func(t *tree, key string) error {
				_, found := t.sut.Get(key)
				return trial.Expect("found", found, t.ref[key])
			}),
			withKey("longest prefix", func(t *tree, key string) error {
				return trial.Expect("result", words.ResultOf(t.sut.LongestPrefix(key)), words.Last(t.ref.Above(key)))
			}),
			withKey("walk prefix", func(t *tree, prefix string) error {
				return trial.ExpectAll("keys", walk(t.sut.WalkPrefix, prefix), t.ref.Under(prefix))
			}),
			withKey("walk path", func(t *tree, key string) error {
				return trial.ExpectAll("keys", walk(t.sut.WalkPath, key), t.ref.Above(key))
			}),
			{Name: "minimum", Do: func(t *tree, _ trial.Values) error {
				return trial.Expect("minimum", words.ResultOf(t.sut.Minimum()), words.First(t.ref.Under("")))
			}},
			{Name: "maximum", Do: func(t *tree, _ trial.Values) error {
				return trial.Expect("maximum", words.ResultOf(t.sut.Maximum()), words.Last(t.ref.Under("")))
			}},
		},
	}
}

func walk(method func(string, radix.WalkFn), word string) (keys []string) {
	method(word, func(key string, _ any) bool {
		keys = append(keys, key)
		return false
	})
	return keys
}
