package main

import (
	"fmt"
	"slices"
)

// others are further problems, of other shapes than the challenge's. They show whether the passes are general.
var others = []problem{
	{"overlapping intervals", func(s source) (any, bool) {
		intervals := list(s, "intervals", 0, 20, func(s source) [2]int {
			from := s.integer("from", 0, 1000)
			return [2]int{from, s.integer("to", from+1, 1001)}
		})
		for i, a := range intervals {
			if slices.ContainsFunc(intervals[:i], func(b [2]int) bool { return b[0] < a[0] && a[0] < b[1] && b[1] < a[1] }) {
				return intervals, false
			}
		}
		return intervals, true
	}, is("[[0 2] [1 3]]")},

	{"sum of a list", func(s source) (any, bool) {
		xs, sum := integers(s, "xs", 30, 0, 100), 0
		for _, x := range xs {
			sum += x
		}
		return xs, sum <= 250
	}, is("[51 100 100]")},

	{"descending run", func(s source) (any, bool) {
		xs := integers(s, "xs", 30, 0, 1000)
		for i := 3; i < len(xs); i++ {
			if xs[i-3] > xs[i-2] && xs[i-2] > xs[i-1] && xs[i-1] > xs[i] {
				return xs, false
			}
		}
		return xs, true
	}, is("[3 2 1 0]")},

	{"one key, two values", func(s source) (any, bool) {
		records := list(s, "records", 0, 30, func(s source) [2]int { return [2]int{s.integer("key", 0, 1e6), s.integer("value", 0, 1e6)} })
		for i, a := range records {
			if slices.ContainsFunc(records[:i], func(b [2]int) bool { return a[0] == b[0] && a[1] != b[1] }) {
				return records, false
			}
		}
		return records, true
	}, is("[[0 0] [0 1]]")},

	{"matrix", func(s source) (any, bool) {
		rows, columns := s.integer("rows", 1, 8), s.integer("columns", 1, 8)
		m := list(s, "matrix", rows, rows, func(s source) []int {
			return list(s, "row", columns, columns, func(s source) int { return s.integer("x", 0, 100) })
		})
		return m, slices.Max(slices.Concat(m...)) < 95
	}, is("[[95]]")},

	{"common element", func(s source) (any, bool) {
		a, b := integers(s, "a", 20, 0, 200), integers(s, "b", 20, 0, 200)
		return fmt.Sprint(a, b), !slices.ContainsFunc(a, func(x int) bool { return x > 50 && slices.Contains(b, x) })
	}, is("[51] [51]")},

	{"wide gap", func(s source) (any, bool) {
		a := s.integer("a", 0, 1000)
		b := s.integer("b", 0, 1000)
		return fmt.Sprint(a, b), a < 100 || b-a < 300 || b-a > 330
	}, is("100 400")},

	{"deep folder", func(s source) (any, bool) {
		f := drawFolder(s, "root", 4)
		return f, f.depthOfLarge() < 2
	}, is("{0 [{0 [{50 []}]}]}")},

	{"triangle in a graph", func(s source) (any, bool) {
		edges := list(s, "edges", 0, 30, func(s source) [2]int { return [2]int{s.integer("from", 0, 7), s.integer("to", 0, 7)} })
		for _, a := range edges {
			for _, b := range edges {
				if a[1] == b[0] && countDistinct([]int{a[0], a[1], b[1]}) == 3 && slices.Contains(edges, [2]int{b[1], a[0]}) {
					return edges, false
				}
			}
		}
		return edges, true
	}, is("[[0 1] [1 2] [2 0]]")},
}

type folder struct {
	size    int
	folders []folder
}

func drawFolder(s source, name string, levels int) folder {
	return nested(s, name, func(s source) folder {
		return folder{s.integer("size", 0, 100), list(s, "folders", 0, min(levels, 3), func(s source) folder { return drawFolder(s, "folder", levels-1) })}
	})
}

// depthOfLarge returns the greatest depth at which a folder has a size of 50 or more, or -1.
func (f folder) depthOfLarge() int {
	depth := -1
	if f.size >= 50 {
		depth = 0
	}
	for _, inner := range f.folders {
		if d := inner.depthOfLarge(); d >= 0 {
			depth = max(depth, d+1)
		}
	}
	return depth
}
