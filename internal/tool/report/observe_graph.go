package report

import (
	"fmt"
	"sort"
	"strings"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/diagram"
)

// A machine over maxDrawnStates is too large to read, and one over maxDrawnCost takes more than a
// second to lay out. Only a part of such a machine is drawn, within maxPartStates and maxPartCost.
const (
	maxDrawnStates, maxDrawnCost = 40, 1000
	maxPartStates, maxPartCost   = 12, 60
)

// An Abstraction is a machine as it is shown.
type Abstraction struct {
	*observe.Machine
	Title string
	// File is the name of its files, without an extension.
	File     string
	DOT, SVG []byte
	// NodeCount and EdgeCount give the size of its graph. Drawn counts the states in its picture.
	NodeCount, EdgeCount, Drawn int
}

// Draw makes a machine's graph and picture. If the machine is too large, the picture has only the
// states nearest to the start.
func Draw(m *observe.Machine, title, file string) (a *Abstraction, err error) {
	a = &Abstraction{Machine: m, Title: title, File: file}
	g := a.graph(len(m.States))
	a.DOT, a.NodeCount, a.EdgeCount, a.Drawn = g.DOT(), len(g.Nodes), len(g.Edges), len(g.Nodes)
	if a.NodeCount > maxDrawnStates || g.Cost() > maxDrawnCost {
		a.Drawn = sort.Search(min(a.NodeCount-1, maxPartStates), func(n int) bool { return a.graph(n+1).Cost() > maxPartCost })
		g = a.graph(a.Drawn)
		g.Nodes = append(g.Nodes, diagram.Node{Label: diagram.Text("and " + text.Count(a.NodeCount-a.Drawn, "more state")), Style: diagram.Faint})
	} else if a.NodeCount == 0 {
		g.Nodes = []diagram.Node{{Label: diagram.Text("no state was seen"), Style: diagram.Faint}}
	}
	a.SVG, err = g.SVG()
	return a, err
}

// Whole reports whether the picture has all states.
func (a *Abstraction) Whole() bool { return a.Drawn == a.NodeCount }

// Failures returns the edges that fail the test. Only the exception machine draws them, since every
// state of the other machines is a value.
func (a *Abstraction) Failures() (edges []*observe.Edge) {
	for _, e := range a.Edges {
		if e.To.Kind == observe.Failing {
			edges = append(edges, e)
		}
	}
	return edges
}

// graph returns the first states, and the edges between them.
func (a *Abstraction) graph(most int) *diagram.Graph {
	g, index := &diagram.Graph{Name: a.Title}, map[*observe.State]int{}
	for _, s := range a.States {
		if s.Kind != observe.Start && (s.Kind != observe.Failing || a.Variables == nil) && len(g.Nodes) < most {
			index[s], g.Nodes = len(g.Nodes), append(g.Nodes, nodeOf(s))
		}
	}
	for _, e := range a.Edges {
		from, hasFrom := index[e.From]
		if to, hasTo := index[e.To]; hasTo && e.From.Kind == observe.Start {
			g.Nodes[to].Initial = true
		} else if hasTo && hasFrom {
			g.Edges = append(g.Edges, edgeOf(e, from, to))
		}
	}
	return g
}

// longLabel is the length in bytes beyond which an exception takes two lines.
const longLabel = 48

func nodeOf(s *observe.State) diagram.Node {
	n := diagram.Node{Label: diagram.Text(strings.Split(s.Label, "\n")...), Tooltip: s.Label}
	// A picture cuts a long line short, and a message tends to differ at its end.
	if at := strings.LastIndex(s.Label[:min(len(s.Label), longLabel)], ": "); s.Kind > observe.Ordinary && len(s.Label) > longLabel && at > 0 {
		n.Label = diagram.Text(s.Label[:at+1], s.Label[at+2:])
	}
	switch {
	case s.Kind == observe.Failing:
		n.Style = diagram.Missing
	case s.Kind == observe.Declared:
		n.Style = diagram.Highlight
	case s.Unexplored:
		n.Style, n.Label = diagram.Faint, append(n.Label, diagram.Line{Text: "not explored"})
	}
	return n
}

func edgeOf(e *observe.Edge, from, to int) diagram.Edge {
	d := diagram.Edge{From: from, To: to, Label: diagram.Text(e.Call() + " " + e.Ratio())}
	for _, line := range e.Returns() {
		d.Label = append(d.Label, diagram.Line{Text: "⇒ " + line})
	}
	if e.To.Kind == observe.Failing {
		d.Style = diagram.Missing
	} else if e.Common != nil {
		d.Style = diagram.Suspect
	}
	return d
}

// valuesOf shows a field as "v: 1 ×3, 2 ×1".
func valuesOf(f *observe.Field) string {
	const most = 6
	values := make([]string, len(f.Values))
	for i, v := range f.Values {
		values[i] = v.Text
		if i < most && len(f.Values) > 1 {
			values[i] += fmt.Sprintf("\u00a0×%d", v.Count)
		}
	}
	if f.Name == "" {
		return text.List(values, most)
	}
	return f.Name + ": " + text.List(values, most)
}
