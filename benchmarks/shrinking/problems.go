package main

import (
	"fmt"
	"math"
	"slices"
)

// A problem is a false property, with the inputs that are known to be its smallest counterexamples.
type problem struct {
	name string
	// check draws an input, and returns it with whether the property holds for it.
	check   func(source) (input any, holds bool)
	minimal func(input any) bool
}

func is(texts ...string) func(any) bool {
	return func(input any) bool { return slices.Contains(texts, fmt.Sprint(input)) }
}

func integers(s source, name string, most, lo, hi int) []int {
	return list(s, name, 0, most, func(s source) int { return s.integer("x", lo, hi) })
}

func anyIntegers(s source) []int {
	return integers(s, "xs", 20, math.MinInt32, math.MaxInt32)
}

func countDistinct(xs []int) int { return len(slices.Compact(slices.Sorted(slices.Values(xs)))) }

// challenge has the 13 problems of the Shrinking Challenge (jlink/shrinking-challenge on GitHub).
var challenge = []problem{
	{"reverse", func(s source) (any, bool) {
		xs := anyIntegers(s)
		reversed := slices.Clone(xs)
		slices.Reverse(reversed)
		return xs, slices.Equal(xs, reversed)
	}, is("[0 1]")},

	{"lengthlist", func(s source) (any, bool) {
		n := s.integer("length", 1, 100)
		xs := list(s, "xs", n, n, func(s source) int { return s.integer("x", 0, 1000) })
		return xs, slices.Max(xs) < 900
	}, is("[900]")},

	{"large union list", func(s source) (any, bool) {
		lists := list(s, "lists", 0, 20, func(s source) []int { return anyIntegers(s) })
		return lists, countDistinct(slices.Concat(lists...)) < 5
	}, is("[[0 1 -1 2 -2]]")},

	{"bound5", bound5, func(input any) bool {
		lists := slices.DeleteFunc(slices.Clone(input.([][]int)), func(xs []int) bool { return len(xs) == 0 })
		return is("[[-1] [-32768]]", "[[-32768] [-1]]")(lists)
	}},

	{"calculator", func(s source) (any, bool) {
		e := drawExpression(s, "expression", 6)
		s.require("no literal division by zero", !e.dividesByLiteralZero())
		_, ok := e.evaluate()
		return e, ok
	}, is("(0 / (0 + 0))")},

	{"coupling", func(s source) (any, bool) {
		xs := integers(s, "xs", 20, 0, 10)
		s.require("all are positions", !slices.ContainsFunc(xs, func(x int) bool { return x >= len(xs) }))
		for i, j := range xs {
			if i != j && xs[j] == i {
				return xs, false
			}
		}
		return xs, true
	}, is("[1 0]")},

	{"deletion", func(s source) (any, bool) {
		xs, i := anyIntegers(s), s.integer("i", 0, 10)
		s.require("i is a position", i < len(xs))
		first := slices.Index(xs, xs[i])
		return fmt.Sprint(xs, i), !slices.Contains(slices.Delete(slices.Clone(xs), first, first+1), xs[i])
	}, is("[0 0] 0")},

	{"difference: zero", difference(0, 0), is("10 10")},
	{"difference: small", difference(1, 4), is("10 6")},
	{"difference: one", difference(1, 1), is("10 9")},

	{"distinct", func(s source) (any, bool) {
		xs := anyIntegers(s)
		return xs, countDistinct(xs) < 3
	}, is("[0 1 -1]", "[0 1 2]")},

	{"nestedlists", func(s source) (any, bool) {
		lists := list(s, "lists", 0, 20, func(s source) []int { return integers(s, "xs", 20, 0, 0) })
		return lists, len(slices.Concat(lists...)) <= 10
	}, is("[[0 0 0 0 0 0 0 0 0 0 0]]")},

	{"binheap", func(s source) (any, bool) {
		h := drawHeap(s, "heap", math.MinInt32, 5)
		return h, slices.IsSorted(h.wrongSort())
	}, func(input any) bool { return is("[0 0 0 1]")(slices.Sorted(slices.Values(input.(*heap).keys()))) }},
}

// bound5 claims that five lists of int16, each of a sum below 256, add up to less than five times that.
func bound5(s source) (any, bool) {
	var lists [][]int
	var total int16
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		xs := integers(s, name, 10, math.MinInt16, math.MaxInt16)
		var sum int16
		for _, x := range xs {
			sum += int16(x)
		}
		s.require("the sum is below 256", sum < 256)
		lists, total = append(lists, xs), total+sum
	}
	return lists, total < 5*256
}

// difference claims that two positive numbers never differ by least to most, once the first is 10 or more.
func difference(least, most int) func(source) (any, bool) {
	return func(s source) (any, bool) {
		a, b := s.integer("a", 1, math.MaxInt32), s.integer("b", 1, math.MaxInt32)
		d := max(a-b, b-a)
		return fmt.Sprint(a, b), a < 10 || d < least || d > most
	}
}
