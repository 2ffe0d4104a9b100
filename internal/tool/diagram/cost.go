package diagram

// MaxCost is the Cost of the largest graph that SVG draws.
const MaxCost = 5000

// layoutLimit bounds Graphviz's passes over a layout.
const layoutLimit = "nslimit=12"

// TooLarge reports whether the graph cannot be laid out in seconds, so that SVG
// refuses it.
func (g *Graph) TooLarge() bool { return g.Cost() > MaxCost }

// Cost estimates the work of SVG from the graph's shape alone, in units of a
// millisecond or less. It takes linear time.
func (g *Graph) Cost() int {
	f, _ := g.folded()
	lines := 0
	for _, n := range g.Nodes {
		lines += len(n.Label)
	}
	for _, e := range g.Edges {
		lines += len(e.Label)
	}
	_, bends := f.verticalOrder()
	points := len(f.Nodes) + bends
	return 3 + lines/5 + points/3 + points*points/1500
}
