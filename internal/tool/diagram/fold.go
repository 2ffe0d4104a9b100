package diagram

import "cmp"

// merged joins the edges that have the same key into one, with the lines of all.
func merged[K comparable](edges []Edge, key func(Edge) K) []Edge {
	var out []Edge
	at := map[K]int{}
	for _, e := range edges {
		i, ok := at[key(e)]
		if !ok {
			i = len(out)
			at[key(e)] = i
			out = append(out, Edge{From: e.From, To: e.To, Style: e.Style, Head: e.Head})
		}
		m := &out[i]
		if m.Style != e.Style {
			m.Style = Plain
		}
		if m.Head != e.Head {
			m.Head = Arrow
		}
		for k, l := range e.Label {
			l.Style, l.continuation = cmp.Or(l.Style, e.Style), k > 0
			m.Label = append(m.Label, l)
		}
		if len(m.Tooltip) < maxTooltip {
			m.Tooltip = joinLines(m.Tooltip, e.Tooltip)
		}
	}
	return out
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// folded returns the graph as the SVG shows it. Graphviz draws a node's loops around one another,
// and is slow with parallel edges, so loops become a list inside their node, and parallel edges
// that look alike become one.
func (g *Graph) folded() (f *Graph, loops [][]Edge) {
	loops = make([][]Edge, len(g.Nodes))
	var others []Edge
	for _, e := range g.Edges {
		if e.From == e.To {
			loops[e.From] = append(loops[e.From], e)
		} else {
			others = append(others, e)
		}
	}
	others = merged(others, func(e Edge) [4]int { return [4]int{e.From, e.To, int(e.Style), int(e.Head)} })
	return &Graph{Name: g.Name, Nodes: g.Nodes, Edges: others}, loops
}
