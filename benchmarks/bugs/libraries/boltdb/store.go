package boltdb

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// A store is a bucket of numbers with one cursor. Ending a transaction begins the next.
type store interface {
	put(key, value int) error
	delete(key int) error
	get(key int) item
	commit() error
	rollBack() error

	first() item
	last() item
	seek(key int) item
	next() item
	prev() item
	deleteAtCursor() error
}

// An item is a key and its value. The zero item stands for none, since values start at 1.
type item struct{ Key, Value int }

// A few values fill a page, so that a few keys make a tree.
const (
	pageSize  = 1024
	valueSize = 200
)

var bucketName = []byte("bucket")

// A database is the store under test.
type database struct {
	db     *bolt.DB
	tx     *bolt.Tx
	bucket *bolt.Bucket
	cursor *bolt.Cursor
}

var options = &bolt.Options{PageSize: pageSize, NoSync: true, NoGrowSync: true}

// emptyFile returns the bytes of a new database. Tests start from a copy, because bbolt
// waits for the disk when it makes one, even with NoSync.
var emptyFile = sync.OnceValues(func() (content []byte, err error) {
	dir, err := os.MkdirTemp("", "boltdb")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "db")
	db, err := bolt.Open(path, 0o600, options)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

func open(dir string) (*database, error) {
	content, err := emptyFile()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "db")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return nil, err
	}
	db, err := bolt.Open(path, 0o600, options)
	if err != nil {
		return nil, err
	}
	d := &database{db: db}
	if err := d.begin(); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *database) begin() (err error) {
	d.tx, err = d.db.Begin(true)
	if err != nil {
		return err
	}
	d.bucket, err = d.tx.CreateBucketIfNotExists(bucketName)
	if err != nil {
		return err
	}
	d.cursor = d.bucket.Cursor()
	return nil
}

// close discards errors, since the test is over.
func (d *database) close() {
	if d.tx != nil {
		_ = d.tx.Rollback()
	}
	_ = d.db.Close()
}

func (d *database) commit() error   { return errors.Join(d.tx.Commit(), d.begin()) }
func (d *database) rollBack() error { return errors.Join(d.tx.Rollback(), d.begin()) }

func (d *database) put(key, value int) error {
	padded := make([]byte, valueSize)
	binary.BigEndian.PutUint32(padded, uint32(value))
	return d.bucket.Put(encode(key), padded)
}

func (d *database) delete(key int) error  { return d.bucket.Delete(encode(key)) }
func (d *database) get(key int) item      { return decode(encode(key), d.bucket.Get(encode(key))) }
func (d *database) first() item           { return decode(d.cursor.First()) }
func (d *database) last() item            { return decode(d.cursor.Last()) }
func (d *database) seek(key int) item     { return decode(d.cursor.Seek(encode(key))) }
func (d *database) next() item            { return decode(d.cursor.Next()) }
func (d *database) prev() item            { return decode(d.cursor.Prev()) }
func (d *database) deleteAtCursor() error { return d.cursor.Delete() }

func encode(key int) []byte { return []byte{byte(key)} }

func decode(key, value []byte) item {
	if value == nil {
		return item{}
	}
	return item{int(key[0]), int(binary.BigEndian.Uint32(value))}
}
