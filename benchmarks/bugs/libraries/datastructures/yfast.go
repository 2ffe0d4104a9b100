package datastructures

import (
	"math"
	"slices"

	"github.com/Workiva/go-datastructures/trie/yfast"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// An item is an entry of a trie, and its own key.
type item uint64

func (i item) Key() uint64 { return uint64(i) }

type trie struct {
	sut *yfast.YFastTrie
	ref []item // in order
}

// YFast describes a y-fast trie of bytes, which is compared with a sorted slice.
func YFast() trial.Machine {
	// An operation gets the key, the number of keys below it, and whether the trie has it.
	withKey := func(name string, do func(t *trie, key item, i int, has bool) error) trial.Action[*trie] {
		return trial.Action[*trie]{Name: name, Args: []trial.Arg[*trie]{{Name: "key", Hi: math.MaxUint8}}, Do: func(t *trie, v trial.Values) error {
			i, has := slices.BinarySearch(t.ref, item(v[0]))
			return do(t, item(v[0]), i, has)
		}}
	}
	return &trial.Spec[*trie]{
		Name:      "yfast",
		Setup:     func(trial.Values) *trie { return &trie{sut: yfast.New(uint8(0))} },
		Invariant: func(t *trie) error { return trial.Expect("len", t.sut.Len(), uint64(len(t.ref))) },
		Actions: []trial.Action[*trie]{
			withKey("insert", func(t *trie, key item, i int, has bool) error {
				if !has {
					t.ref = slices.Insert(t.ref, i, key)
				}
				return trial.Expect("replaced", t.sut.Insert(key)[0] != nil, has)
			}),
			withKey("delete", func(t *trie, key item, i int, has bool) error {
				if has {
					t.ref = slices.Delete(t.ref, i, i+1)
				}
				return trial.Expect("deleted", t.sut.Delete(key.Key())[0] != nil, has)
			}),
			withKey("get", func(t *trie, key item, _ int, has bool) error {
				return trial.Expect("found", t.sut.Get(key.Key()) != nil, has)
			}),
			withKey("successor", func(t *trie, key item, i int, _ bool) error {
				return trial.Expect("successor", t.sut.Successor(key.Key()), t.at(i))
			}),
			withKey("predecessor", func(t *trie, key item, i int, has bool) error {
				if !has {
					i--
				}
				return trial.Expect("predecessor", t.sut.Predecessor(key.Key()), t.at(i))
			}),
			withKey("iterate", func(t *trie, key item, i int, _ bool) error {
				var got []item
				for it := t.sut.Iter(key.Key()); it.Next(); {
					got = append(got, it.Value().(item))
				}
				return trial.ExpectAll("keys", got, t.ref[i:])
			}),
		},
	}
}

// at returns nil for a position that does not exist, as the trie does.
func (t *trie) at(i int) yfast.Entry {
	if i < 0 || i >= len(t.ref) {
		return nil
	}
	return t.ref[i]
}
