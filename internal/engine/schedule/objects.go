package schedule

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"unsafe"
)

// objects is what a test has of its own where the runtime would make two runs of it differ.
type objects struct {
	pools   map[*sync.Pool][]*atomic.Pointer[any]
	ranks   map[unsafe.Pointer]int
	numbers *rand.PCG
	// counters has what the test has added to each WaitGroup.
	counters map[*sync.WaitGroup]int
	// stuckReports are those from before the walk was woken to report them.
	stuckReports []Report
}

// Put is that of a sync.Pool, which begins each test empty and gives back what was put last.
func (g *Goroutine) Put(p *sync.Pool, x any) {
	g.enter()
	cell := new(atomic.Pointer[any]) // it orders a Put before its Get for the race detector
	cell.Store(&x)
	g.do(func() { setIn(&g.s.pools, p, append(g.s.pools[p], cell)) })
}

// Get returns nil if the pool is empty.
func (g *Goroutine) Get(p *sync.Pool) any {
	g.enter()
	cell := ask(g, func() *atomic.Pointer[any] {
		cells := g.s.pools[p]
		if len(cells) == 0 {
			return nil
		}
		g.s.pools[p] = cells[:len(cells)-1]
		return cells[len(cells)-1]
	})
	if cell == nil {
		return nil
	}
	return *cell.Load()
}

// Count notes a change to the counter of a WaitGroup.
func (g *Goroutine) Count(group *sync.WaitGroup, delta int) {
	g.enter()
	g.do(func() { setIn(&g.s.counters, group, g.s.counters[group]+delta) })
}

// releaseWaitGroups frees them for the next test. One that has been added to in a bubble belongs to that
// until it is waited for, and ends the process if another bubble uses it.
func (s *Scheduler) releaseWaitGroups() {
	for group, counter := range s.counters {
		if counter == 0 || counter > 0 && s.cfg.Failed() {
			go func() {
				defer func() { _ = recover() }() // unrewritten code may have called Done
				group.Add(-counter)
				group.Wait()
			}()
		}
	}
	if len(s.counters) > 0 {
		synctest.Wait()
	}
}

// Rank numbers pointers in the order in which it is first given them. Their addresses differ between runs.
func (g *Goroutine) Rank(p unsafe.Pointer) int {
	g.enter()
	return ask(g, func() int {
		if g.s.ranks[p] == 0 {
			setIn(&g.s.ranks, p, len(g.s.ranks)+1)
		}
		return g.s.ranks[p]
	})
}

// Random returns the next of the test's random numbers. One choice seeds them all.
func (g *Goroutine) Random(site Site) uint64 {
	const seeds = 1 << 16
	g.enter()
	s := g.s
	if ask(g, func() bool { return s.numbers == nil }) {
		seed := g.Choose(seeds, site)
		g.do(func() { s.numbers = rand.NewPCG(uint64(seed), 2) })
	}
	return ask(g, func() uint64 { return s.numbers.Uint64() })
}
