package collections

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func newBuiltinMap() intMap { return builtinMap{} }

func TestMap(t *testing.T) { mbt.Run(t, mapModel(newBuiltinMap), mbt.FailOnWarnings()) }

func TestMapWalkIgnoresIterationOrder(t *testing.T) {
	// In an instrumented build, the default search would follow the model's branches, and those do depend on the order.
	first, second := explore(t, mapModel(newBuiltinMap), mbt.RandomWalk()), explore(t, mapModel(newBuiltinMap), mbt.RandomWalk())
	for _, metric := range []coverage.Metric{coverage.Pairs, coverage.Guards} {
		if !reflect.DeepEqual(first.Coverage.Items(metric), second.Coverage.Items(metric)) {
			t.Errorf("one seed gave two counts of %s", metric)
		}
	}
}

func TestMapFaults(t *testing.T) {
	iteratedBy := func(all func(builtinMap, func(int, int) bool)) mbt.Runnable {
		return mapModel(func() intMap { return faultyMap{builtinMap{}, all} })
	}
	checkCaught(t, []fault{
		{"deleted keys are produced", iteratedBy(keysOfTheStart), "not in the map"},
		{"old values are produced", iteratedBy(valuesOfTheStart), "value"},
		{"a deletion skips a key", iteratedBy(byPosition(false)), "ended without key"},
		{"an insertion repeats a key", iteratedBy(byPosition(true)), "twice"},
	})
}

// A faultyMap iterates in the order of its keys, so that its failures repeat.
type faultyMap struct {
	builtinMap
	all func(m builtinMap, yield func(int, int) bool)
}

func (m faultyMap) All() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) { m.all(m.builtinMap, yield) }
}

func sortedKeys(m builtinMap) []int { return slices.Sorted(maps.Keys(m)) }

func keysOfTheStart(m builtinMap, yield func(int, int) bool) {
	for _, key := range sortedKeys(m) {
		if !yield(key, m[key]) {
			return
		}
	}
}

func valuesOfTheStart(m builtinMap, yield func(int, int) bool) {
	start := maps.Clone(m)
	for _, key := range sortedKeys(m) {
		if _, ok := m[key]; ok && !yield(key, start[key]) {
			return
		}
	}
}

// byPosition keeps an index into the sorted keys. It corrects the index either when
// earlier keys are deleted or when they are added, but not both.
func byPosition(handlesDeletion bool) func(builtinMap, func(int, int) bool) {
	pick := func(stale, corrected int) int {
		if handlesDeletion {
			return min(stale, corrected)
		}
		return max(stale, corrected)
	}
	return func(m builtinMap, yield func(int, int) bool) {
		for i, keys := 0, sortedKeys(m); i < len(keys) && yield(keys[i], m[keys[i]]); {
			last := keys[i]
			keys = sortedKeys(m)
			corrected, _ := slices.BinarySearch(keys, last+1)
			i = pick(i+1, corrected)
		}
	}
}
