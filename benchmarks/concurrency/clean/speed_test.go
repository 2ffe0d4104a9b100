package clean

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gombat/gombat/mbt"
)

// BenchmarkCheckedCalls compares the time for one checked call on golang-lru, with three clients.
func BenchmarkCheckedCalls(b *testing.B) {
	for _, calls := range []int{9, 99} {
		b.Run(fmt.Sprintf("by hand/%d calls a test", calls), func(b *testing.B) {
			for b.Loop() {
				if !porcupine.CheckOperations(porcupineLRU, recordByHand(calls/clients)) {
					b.Fatal("not linearizable")
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/call")
		})
	}
	for _, calls := range []int{9, 99, 1000, 10000} {
		b.Run(fmt.Sprintf("gombat/%d calls a test", calls), func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			result, err := mbt.Explore(b.Context(), lruModel(), mbt.Seed(1), mbt.Tests(b.N), mbt.Steps(calls))
			if err != nil || len(result.Failures) > 0 {
				b.Fatal(err, result.Failures)
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(b.Elapsed())/float64(result.Steps), "ns/call")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(result.Steps), "B/call")
		})
	}
}

type lruCall struct{ op, k, v int }

func (c lruCall) on(cache *lru.Cache[int, int]) any {
	switch c.op {
	case 0:
		return cache.Add(c.k, c.v)
	case 1:
		v, _ := cache.Get(c.k)
		return v
	}
	return cache.Remove(c.k)
}

var porcupineLRU = porcupine.Model{
	Init: func() any { return &lruSpec{} },
	Step: func(state, input, output any) (bool, any) {
		c, next := input.(lruCall), &lruSpec{slices.Clone(state.(*lruSpec).Entries)}
		switch c.op {
		case 0:
			return output == next.add(c.k, c.v), next
		case 1:
			return output == next.get(c.k), next
		}
		return output == (next.remove(c.k) != 0), next
	},
	Equal: func(a, b any) bool { return slices.Equal(a.(*lruSpec).Entries, b.(*lruSpec).Entries) },
}

func recordByHand(callsEach int) []porcupine.Operation {
	cache, _ := lru.New[int, int](cacheSize) // the size is valid
	operations, start := make([]porcupine.Operation, clients*callsEach), make(chan struct{})
	var clock atomic.Int64
	var group sync.WaitGroup
	for own := range slices.Chunk(operations, callsEach) {
		group.Go(func() {
			<-start
			for i := range own {
				c := lruCall{rand.IntN(3), rand.IntN(4), 1 + rand.IntN(9)}
				own[i] = porcupine.Operation{Input: c, Call: clock.Add(1), Output: c.on(cache), Return: clock.Add(1)}
			}
		})
	}
	close(start)
	group.Wait()
	return operations
}
