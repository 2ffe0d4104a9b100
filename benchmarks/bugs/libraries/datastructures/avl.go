package datastructures

import (
	"cmp"

	"github.com/Workiva/go-datastructures/tree/avl"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

const keys = 32

type entry int

func (e entry) Compare(other avl.Entry) int { return cmp.Compare(e, other.(entry)) }

// A version is one immutable tree, and the keys that it had when it was made.
type version struct {
	sut *avl.Immutable
	has [keys]bool
}

// A history has every version so far. Changes start from the last.
type history struct{ versions []version }

// AVL describes a tree whose earlier versions are kept, and can be read again.
func AVL() trial.Machine {
	type args = []trial.Arg[*history]
	key := args{{Name: "key", Hi: keys - 1}}
	change := func(name string, method func(*avl.Immutable, ...avl.Entry) (*avl.Immutable, avl.Entries), present bool) trial.Action[*history] {
		return trial.Action[*history]{Name: name, Args: key, Do: func(h *history, v trial.Values) error {
			next := h.versions[len(h.versions)-1]
			had := next.has[v[0]]
			var old avl.Entries
			next.sut, old = method(next.sut, entry(v[0]))
			next.has[v[0]] = present
			h.versions = append(h.versions, next)
			return cmp.Or(trial.Expect("had the key", old[0] != nil, had), next.agrees())
		}}
	}
	return &trial.Spec[*history]{
		Name:  "avl",
		Setup: func(trial.Values) *history { return &history{[]version{{sut: avl.NewImmutable()}}} },
		Actions: []trial.Action[*history]{
			change("insert", (*avl.Immutable).Insert, true),
			change("delete", (*avl.Immutable).Delete, false),
			{
				Name: "read",
				Args: args{{Name: "version", Max: func(h *history) int { return len(h.versions) - 1 }}},
				Do:   func(h *history, v trial.Values) error { return h.versions[v[0]].agrees() },
			},
		},
	}
}

func (v *version) agrees() error {
	var got, want []entry
	for key := range entry(keys) {
		if v.sut.Get(key)[0] != nil {
			got = append(got, key)
		}
		if v.has[key] {
			want = append(want, key)
		}
	}
	return cmp.Or(trial.ExpectAll("keys", got, want), trial.Expect("len", v.sut.Len(), uint64(len(want))))
}
