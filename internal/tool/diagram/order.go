package diagram

import "slices"

// verticalOrder returns each node's position from the top of the picture, and the number of bends
// in the edges that this order causes.
//
// Graphviz's own order is depth first. That reads best, but it stretches a well-connected graph
// into one long chain, with edges that run its whole length. For such a graph, breadth-first order
// is both clearer and much quicker to lay out.
func (g *Graph) verticalOrder() (place []int, bends int) {
	next := make([][]int, len(g.Nodes))
	for _, e := range g.Edges {
		next[e.From] = append(next[e.From], e.To)
	}
	place, bends = g.bends(depthFirst(next))
	if other, fewer := g.bends(breadthFirst(next)); bends > fewBends && fewer < bends*3/4 {
		return other, fewer
	}
	return place, bends
}

// A graph with at most fewBends bends is clear in any order.
const fewBends = 60

func depthFirst(next [][]int) (order []int) {
	seen := make([]bool, len(next))
	var visit func(int)
	visit = func(n int) {
		if !seen[n] {
			seen[n] = true
			for _, to := range next[n] {
				visit(to)
			}
			order = append(order, n)
		}
	}
	for n := range next {
		visit(n)
	}
	slices.Reverse(order)
	return order
}

func breadthFirst(next [][]int) (order []int) {
	seen, entered := make([]bool, len(next)), make([]bool, len(next))
	for _, to := range slices.Concat(next...) {
		entered[to] = true
	}
	add := func(n int) {
		if !seen[n] {
			seen[n], order = true, append(order, n)
		}
	}
	done := 0
	for n := range next {
		add(n)
		for ; done < len(order); done++ {
			for _, to := range next[order[done]] {
				add(to)
			}
		}
	}
	// Arrows point down from a node that nothing enters, and to one that nothing leaves.
	layer := func(n int) int {
		switch {
		case !entered[n]:
			return 0
		case len(next[n]) > 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(order, func(a, b int) int { return layer(a) - layer(b) })
	return order
}

// bends estimates how many points Graphviz adds for the edges, which is what its
// time depends on. It puts the nodes in ranks, with a rank for labels between each
// two, and an edge gets a point in each rank that it crosses.
func (g *Graph) bends(order []int) (place []int, bends int) {
	place = make([]int, len(order))
	for i, n := range order {
		place[n] = i
	}
	above := make([][]int, len(order)) // by place
	for _, e := range g.Edges {
		upper, lower := min(place[e.From], place[e.To]), max(place[e.From], place[e.To])
		above[lower] = append(above[lower], upper)
	}
	rank := make([]int, len(order))
	for lower, uppers := range above {
		for _, upper := range uppers {
			rank[lower] = max(rank[lower], rank[upper]+1)
		}
		for _, upper := range uppers {
			bends += 2*(rank[lower]-rank[upper]) - 1
		}
	}
	return place, bends
}
