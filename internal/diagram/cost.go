package diagram

// MaxCost is the Cost of the largest graph that SVG draws.
const MaxCost = 6000

// effort bounds Graphviz's passes over a layout.
const effort = "nslimit=4 mclimit=0.5"

// TooLarge reports whether the graph cannot be laid out in seconds, so that SVG
// refuses it.
func (g *Graph) TooLarge() bool { return g.Cost() > MaxCost }

// Cost estimates the work of SVG from the graph's shape alone, in units of about half
// a millisecond. It takes linear time.
func (g *Graph) Cost() int {
	f, _ := g.folded()
	lines := 0
	for _, n := range g.Nodes {
		lines += len(n.Label)
	}
	for _, e := range g.Edges {
		lines += len(e.Label)
	}
	points := len(f.Nodes) + f.bends()
	return 3 + lines/5 + points/3 + points*points/1500
}

// bends estimates how many points Graphviz adds for the edges, which is what its
// time depends on. It puts the nodes in ranks, with a rank for labels between each
// two, and an edge gets a point in each rank that it crosses.
func (g *Graph) bends() int {
	next := make([][]int, len(g.Nodes))
	for _, e := range g.Edges {
		next[e.From] = append(next[e.From], e.To)
	}
	// As in Graphviz, a search in depth decides which edges point back.
	finished := make([]int, len(g.Nodes))
	var order []int
	var visit func(int)
	visit = func(n int) {
		finished[n] = -1
		for _, to := range next[n] {
			if finished[to] == 0 {
				visit(to)
			}
		}
		order = append(order, n)
		finished[n] = len(order)
	}
	for n := range g.Nodes {
		if finished[n] == 0 {
			visit(n)
		}
	}
	rank := make([]int, len(g.Nodes))
	for i := len(order) - 1; i >= 0; i-- {
		for _, to := range next[order[i]] {
			if finished[to] < finished[order[i]] {
				rank[to] = max(rank[to], rank[order[i]]+1)
			}
		}
	}
	bends := 0
	for _, e := range g.Edges {
		span := rank[e.To] - rank[e.From]
		bends += 2*max(span, -span) - 1
	}
	return bends
}
