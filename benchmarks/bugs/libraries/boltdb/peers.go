package boltdb

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// Peers returns [Model] for rapid and gopter.
func Peers() trial.Machine {
	type action = trial.Action[*Bucket]
	key := []trial.Arg[*Bucket]{{Name: "key", Hi: maxKey}}
	run := []trial.Arg[*Bucket]{key[0], {Name: "count", Lo: 1, Hi: maxRun}}
	change := func(name string, when func(*Bucket) bool, op func(store) error) action {
		return action{Name: name, When: when, Do: func(b *Bucket, _ trial.Values) error {
			return errors.Join(op(b.sut), op(&b.ref))
		}}
	}
	move := func(name string, when func(*Bucket) bool, op func(store) item) action {
		return action{Name: name, When: when, Do: func(b *Bucket, _ trial.Values) error {
			return trial.Expect("item", op(b.sut), op(&b.ref))
		}}
	}
	lookUp := func(name string, op func(store, int) item) action {
		return action{Name: name, Args: key, Do: func(b *Bucket, v trial.Values) error {
			return trial.Expect("item", op(b.sut, v[0]), op(&b.ref, v[0]))
		}}
	}
	return &trial.Spec[*Bucket]{
		Name: "bucket",
		Setup: func(trial.Values) *Bucket {
			return &Bucket{sut: trial.Must(open(trial.Must(os.MkdirTemp("", "boltdb"))))}
		},
		Close: func(b *Bucket) {
			d := b.sut.(*database)
			dir := filepath.Dir(d.db.Path())
			d.close()
			_ = os.RemoveAll(dir) // the test is over
		},
		Shadow: func(trial.Values) *Bucket { return &Bucket{sut: &reference{}} },
		Actions: []action{
			{Name: "put", Args: run, Do: func(b *Bucket, v trial.Values) error { return b.put(v[0], v[1]) }},
			{Name: "delete", Args: run, Do: func(b *Bucket, v trial.Values) error { return b.delete(v[0], v[1]) }},
			change("commit", nil, store.commit),
			change("roll back", nil, store.rollBack),
			lookUp("get", store.get),
			move("first", nil, store.first),
			move("last", (*Bucket).notEmpty, store.last),
			lookUp("seek", store.seek),
			move("next", (*Bucket).onKey, store.next),
			move("prev", (*Bucket).onKey, store.prev),
			change("delete at cursor", (*Bucket).onKey, store.deleteAtCursor),
			move("next after delete", (*Bucket).onDeletedKey, store.next),
		},
	}
}
