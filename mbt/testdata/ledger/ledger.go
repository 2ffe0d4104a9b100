// Package ledger has one model that can be given any of Gombat's features, and a SUT whose bug shows
// only if all of them work together. The tests of mbt import it, and those of mbtrun copy it.
package ledger

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// An order has a count for each size.
type order map[string]int

// A ledger counts its entries.
type ledger struct {
	features
	fails func(operation string) bool

	total   atomic.Int64
	visits  int
	begun   sync.Once
	started chan struct{} // is closed by the first entry
}

// add makes an entry, and returns its number.
func (l *ledger) add(orders []order) int64 {
	defer l.begun.Do(func() { close(l.started) })
	retried := l.has("faults") && l.fails("write")
	large := slices.ContainsFunc(orders, func(o order) bool { return o["large"] > 0 })
	careless := l.has("bug") && retried == l.has("faults") && large == l.has("values")
	switch {
	case l.has("unguarded"):
		if l.has("bug") {
			l.visits++
		}
		l.fails("sync")
		return l.total.Add(1)
	case l.has("schedules") && !l.has("calls"):
		return l.addInHalves(careless)
	case !careless:
		return l.total.Add(1)
	case l.has("calls"):
		return l.addSlowly(1)
	}
	return l.total.Add(2)
}

// addSlowly loses an update if another overlaps it. Unless a scheduler is to find the gap, a sleep makes
// it so wide that a busy machine finds it too.
func (l *ledger) addSlowly(n int64) int64 {
	total := l.total.Load() + n
	if !l.has("schedules") {
		time.Sleep(time.Millisecond)
	}
	lost := l.total.Swap(total) != total-n
	switch {
	case lost && l.has("crash"):
		os.Exit(3)
	case lost && l.has("race"):
		var group sync.WaitGroup
		group.Go(func() { l.visits++ })
		l.visits++
		group.Wait()
	}
	return total
}

// addInHalves adds one on two goroutines of the ledger's own.
func (l *ledger) addInHalves(careless bool) int64 {
	var group sync.WaitGroup
	for _, n := range []int64{3, -2} {
		group.Go(func() {
			if careless {
				l.addSlowly(n)
			} else {
				l.total.Add(n)
			}
		})
	}
	group.Wait()
	return l.total.Load()
}

// await blocks until there is an entry.
func (l *ledger) await(ctx context.Context) bool {
	select {
	case <-l.started:
		return true
	case <-ctx.Done():
		return false
	}
}
