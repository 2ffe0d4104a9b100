// Package boltdb checks a bucket of go.etcd.io/bbolt, and a cursor on it, against an
// array. A test is always inside a writable transaction.
package boltdb

import (
	"errors"

	"github.com/gombat/gombat/mbt"
)

const (
	maxKey = 15 // at which a run of keys may start
	maxRun = 8  // the most keys that one step puts or deletes
)

// A Bucket is the state of the model.
type Bucket struct {
	sut     store
	ref     reference
	version int // the last value handed out
}

// Model returns the model of a bucket.
//
// As documented, it positions the cursor anew after the bucket has changed. The one
// exception is "next after delete", the usual loop that deletes as it goes. The
// documentation of Cursor warns against that too, and Cursor.Delete's does not.
func Model() *mbt.Model[*Bucket] {
	key := func(t *mbt.T) int { return t.Int("key", 0, maxKey) }
	count := func(t *mbt.T) int { return t.Int("count", 1, maxRun) }

	m := mbt.New[*Bucket]("bucket")
	m.Setup(func(t *mbt.T) *Bucket {
		db, err := open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(db.close)
		return &Bucket{sut: db}
	})

	m.Transition("put").Try(func(b *Bucket, t *mbt.T) error { return b.put(key(t), count(t)) })
	m.Transition("delete").Try(func(b *Bucket, t *mbt.T) error { return b.delete(key(t), count(t)) })
	m.Transition("commit").Try(func(b *Bucket, _ *mbt.T) error { return errors.Join(b.sut.commit(), b.ref.commit()) })
	m.Transition("roll back").Try(func(b *Bucket, _ *mbt.T) error { return errors.Join(b.sut.rollBack(), b.ref.rollBack()) })
	m.Transition("get").Do(func(b *Bucket, t *mbt.T) {
		k := key(t)
		mbt.Equal(t, "item", b.sut.get(k), b.ref.get(k))
	})

	m.Transition("first").Do(func(b *Bucket, t *mbt.T) {
		mbt.Equal(t, "item", b.sut.first(), b.ref.first())
	})
	// In v1.5.0, Last never returns if the transaction has emptied a bucket of several leaves.
	m.Transition("last").When("not empty", (*Bucket).notEmpty).Do(func(b *Bucket, t *mbt.T) {
		mbt.Equal(t, "item", b.sut.last(), b.ref.last())
	})
	m.Transition("seek").Do(func(b *Bucket, t *mbt.T) {
		k := key(t)
		mbt.Equal(t, "item", b.sut.seek(k), b.ref.seek(k))
	})
	m.Transition("next").When("on a key", (*Bucket).onKey).Do(func(b *Bucket, t *mbt.T) {
		mbt.Equal(t, "item", b.sut.next(), b.ref.next())
	})
	m.Transition("prev").When("on a key", (*Bucket).onKey).Do(func(b *Bucket, t *mbt.T) {
		mbt.Equal(t, "item", b.sut.prev(), b.ref.prev())
	})
	m.Transition("delete at cursor").When("on a key", (*Bucket).onKey).Try(func(b *Bucket, _ *mbt.T) error {
		return errors.Join(b.sut.deleteAtCursor(), b.ref.deleteAtCursor())
	})
	m.Transition("next after delete").When("on a deleted key", (*Bucket).onDeletedKey).Do(func(b *Bucket, t *mbt.T) {
		mbt.Equal(t, "item", b.sut.next(), b.ref.next())
	})
	return m
}

func (b *Bucket) notEmpty() bool     { return b.ref.values != contents{} }
func (b *Bucket) onKey() bool        { return b.ref.positioned && b.ref.values[b.ref.at] != 0 }
func (b *Bucket) onDeletedKey() bool { return b.ref.positioned && b.ref.values[b.ref.at] == 0 }

// put gives a run of keys a value that the bucket has never held.
func (b *Bucket) put(from, count int) (err error) {
	b.version++
	for k := from; k < from+count; k++ {
		err = errors.Join(err, b.sut.put(k, b.version), b.ref.put(k, b.version))
	}
	return err
}

func (b *Bucket) delete(from, count int) (err error) {
	for k := from; k < from+count; k++ {
		err = errors.Join(err, b.sut.delete(k), b.ref.delete(k))
	}
	return err
}
