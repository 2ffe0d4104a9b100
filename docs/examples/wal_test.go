package examples

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/mbt"
)

var errDisk = errors.New("disk error")

// A fakeDisk keeps its records through a crash only as far as they have been synced.
type fakeDisk struct {
	records []int
	synced  int
	fails   func(name string) bool
}

func (d *fakeDisk) write(record int) { d.records = append(d.records, record) }

func (d *fakeDisk) sync() error {
	if d.fails("sync") {
		return errDisk
	}
	d.synced = len(d.records)
	return nil
}

func (d *fakeDisk) crash(t *mbt.T) {
	d.synced += t.Int("unsynced records that survive", 0, len(d.records)-d.synced)
	d.records = d.records[:d.synced]
}

// A wal is a write-ahead log. Its bug is to take a record that it has written for one that is safe, when the
// caller tries again after a failed sync.
type wal struct {
	disk *fakeDisk
}

func (w *wal) add(record int) error {
	if slices.Contains(w.disk.records, record) {
		return nil
	}
	w.disk.write(record)
	return w.disk.sync()
}

func Example_writeAheadLog() {
	type state struct {
		disk         *fakeDisk
		log          *wal
		acknowledged []int
	}
	m := mbt.New[*state]("wal")
	m.Setup(func(t *mbt.T) *state {
		disk := &fakeDisk{fails: t.Fault}
		return &state{disk: disk, log: &wal{disk}}
	})
	m.Transition("add").Do(func(s *state, t *mbt.T) {
		record := t.Int("record", 1, 3)
		if s.log.add(record) == nil {
			s.acknowledged = append(s.acknowledged, record)
		}
	})
	m.Transition("crash").Do(func(s *state, t *mbt.T) {
		s.disk.crash(t)
		s.log = &wal{s.disk}
		for _, record := range s.acknowledged {
			if !slices.Contains(s.disk.records, record) {
				t.Fatalf("record %d was acknowledged, and is lost", record)
			}
		}
	})
	fmt.Print(explore(m, mbt.Steps(20), mbt.Tests(10_000)).Failures[0].Trace)
	// Output:
	//   1  add(record=1) ⇒ fault "sync"
	//   2  add(record=1)
	//   3  crash(unsynced records that survive=0)
}
