package kiln

import (
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// The campaign was interrupted among the first, short batches of one run, and within a batch of the other.
func TestSlow(t *testing.T) { fire(t, 400*time.Millisecond) }
func TestFast(t *testing.T) { fire(t, 15*time.Millisecond) }

func fire(t *testing.T, heating time.Duration) {
	m := mbt.New[*int]("kiln")
	m.Setup(func(t *mbt.T) *int {
		time.Sleep(heating)
		if t.Maybe("closed", 0.2) {
			t.Skip("it is closed")
		}
		return new(int)
	})
	m.Transition("fire").Do(func(pots *int, t *mbt.T) {
		*pots += len(mbt.Slice(t, "pots", 0, 3, func(t *mbt.T) bool { return t.Bool("glazed") }))
		if *pots > 2 && t.Fault("power") {
			t.Fatal("the pots have cracked")
		}
	})
	mbt.Run(t, m, mbt.Steps(3))
}
