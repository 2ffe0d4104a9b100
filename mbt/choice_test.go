package mbt_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// drawn returns the distinct values of 5,000 draws, by both searches.
func drawn[V comparable](t *testing.T, draw func(*mbt.T) V) map[V]bool {
	t.Helper()
	values := map[V]bool{}
	m := actionModel(func(_ *gauge, t *mbt.T) { values[draw(t)] = true })
	passingRun(t, m, mbt.Tests(200), mbt.Steps(20))
	passingRun(t, m, mbt.Tests(50), mbt.Steps(20), mbt.RandomWalk())
	return values
}

func checkBounds[V int | uint64 | float64](t *testing.T, draw func(*mbt.T, string, V, V) V, ranges ...[2]V) {
	t.Helper()
	for _, r := range ranges {
		values := slices.Sorted(maps.Keys(drawn(t, func(t *mbt.T) V { return draw(t, "v", r[0], r[1]) })))
		mustBe(t, "least and greatest value", [2]V{values[0], values[len(values)-1]}, r)
	}
}

func TestNumbersReachTheirBoundsAndStayWithinThem(t *testing.T) {
	checkBounds(t, (*mbt.T).Int, [][2]int{
		{0, 0}, {-3, 3}, {-9, -7}, {1000, 1e6}, {math.MinInt, math.MaxInt}, {math.MinInt, math.MinInt + 1}, {math.MaxInt - 1, math.MaxInt},
	}...)
	checkBounds(t, (*mbt.T).Uint64, [][2]uint64{{7, 7}, {1, 3}, {0, math.MaxUint64}, {math.MaxInt64, math.MaxInt64 + 2}}...)
	checkBounds(t, (*mbt.T).Float64, [][2]float64{
		{0.1, 0.1}, {0.25, 0.75}, {-2.5, -1}, {-math.MaxFloat64, math.MaxFloat64}, {0, math.SmallestNonzeroFloat64},
	}...)
}

func TestSmallDomainsAreDrawnWhole(t *testing.T) {
	type words = map[string]bool
	mustBe(t, "Bool", drawn(t, func(t *mbt.T) bool { return t.Bool("b") }), map[bool]bool{false: true, true: true})
	mustBe(t, "Maybe(0)", drawn(t, func(t *mbt.T) bool { return t.Maybe("b", 0) }), map[bool]bool{false: true})
	mustBe(t, "Maybe(1)", drawn(t, func(t *mbt.T) bool { return t.Maybe("b", 1) }), map[bool]bool{true: true})
	mustBe(t, "Pick", drawn(t, func(t *mbt.T) string { return mbt.Pick(t, "p", []string{"a", "b", "c"}) }), words{"a": true, "b": true, "c": true})
	mustBe(t, "String", drawn(t, func(t *mbt.T) string { return t.String("s", "aé", 1, 2) }),
		words{"a": true, "é": true, "aa": true, "aé": true, "éa": true, "éé": true})
	mustBe(t, "lengths of Bytes", drawn(t, func(t *mbt.T) int { return len(t.Bytes("b", 2, 4)) }), map[int]bool{2: true, 3: true, 4: true})
}

// The search reuses earlier values, which must not carry over to where they do not fit.
func TestChoicesOfOneNameKeepTheirOwnBounds(t *testing.T) {
	within := drawn(t, func(t *mbt.T) bool {
		return t.Int("v", -50, -40) <= -40 && t.Int("v", 40, 50) >= 40 && t.Uint64("v", 0, 3) <= 3 &&
			strings.Trim(t.String("s", "ab", 0, 3), "ab") == "" && strings.Trim(t.String("s", "yz", 0, 3), "yz") == "" &&
			len(t.Bytes("s", 5, 6)) >= 5
	})
	mustBe(t, "within bounds", within, map[bool]bool{true: true})
}

func TestRandomWalkDrawsByTheOdds(t *testing.T) {
	var maybes, lows int64
	res := passingRun(t, actionModel(func(_ *gauge, t *mbt.T) {
		if t.Maybe("m", 0.1) {
			maybes++
		}
		if t.Int("i", 0, 999) < 250 {
			lows++
		}
	}), mbt.RandomWalk(), mbt.Tests(200))
	nearShare(t, "Maybe", maybes, res.Steps, 0.1)
	nearShare(t, "the lowest quarter", lows, res.Steps, 0.25)
}

func TestImpossibleChoiceFailsAndIsNamed(t *testing.T) {
	for i, draw := range []func(*mbt.T){
		func(t *mbt.T) { t.Int("culprit", 1, 0) },
		func(t *mbt.T) { t.Uint64("culprit", 1, 0) },
		func(t *mbt.T) { t.Float64("culprit", 0, math.NaN()) },
		func(t *mbt.T) { t.Float64("culprit", 0, math.Inf(1)) },
		func(t *mbt.T) { t.Maybe("culprit", 1.5) },
		func(t *mbt.T) { t.Bytes("culprit", -1, 1) },
		func(t *mbt.T) { t.Bytes("culprit", 0, math.MaxInt) },
		func(t *mbt.T) { t.String("culprit", "", 0, 1) },
		func(t *mbt.T) { t.String("culprit", "ab", 2, 1) },
		func(t *mbt.T) { mbt.Pick(t, "culprit", []int{}) },
		func(t *mbt.T) { t.Cleanup(func() { t.Bool("culprit") }) },
	} {
		f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { draw(t) }))
		mustBe(t, fmt.Sprint("kind of case ", i), f.Kind, "misuse")
		mustMention(t, f.Message, "culprit")
		mustMention(t, f.Pos, "choice_test.go")
	}
}

func valuesByName(choices []mbt.Choice) map[string]any {
	values := map[string]any{}
	for _, c := range choices {
		values[c.Name] = c.Value
	}
	return values
}

func TestTraceHoldsChoicesAndResultsAsTheyWereAtTheTime(t *testing.T) {
	m := mbt.New[int]("snapshots")
	m.Setup(func(t *mbt.T) int { return t.Int("size", 3, 9) })
	m.Transition("act").Do(func(_ int, t *mbt.T) {
		t.Uint64("uint", 4, 9)
		t.Float64("float", 2, 9)
		t.Bool("bool")
		t.String("string", "xy", 1, 9)
		mbt.Pick(t, "pick", []string{"first", "second"})
		data, numbers := t.Bytes("bytes", 1, 9), []int{1, 2}
		mbt.Record(t, "data", data)
		mbt.Record(t, "numbers", numbers)
		data[0], numbers[0] = 99, 99
		mbt.Equal(t, "sum", 2, 3)
	})
	trace := soleFailure(t, m).Trace
	mustBe(t, "choices of Setup", valuesByName(trace.Setup), map[string]any{"size": 3})
	mustBe(t, "choices", valuesByName(trace.Steps[0].Choices),
		map[string]any{"uint": uint64(4), "float": 2.0, "bool": false, "string": "x", "pick": "first", "bytes": []byte{0}})
	mustBe(t, "results", valuesByName(trace.Steps[0].Results), map[string]any{"data": []byte{0}, "numbers": "[1, 2]", "sum": 2})
}
