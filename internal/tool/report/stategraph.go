package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/tool/diagram"
)

// Graph returns the state graphs of a run's models; or, given the name of a child, of that
// alone. They show the run's coverage, if it has made tests. With compact, a transition
// that leads from many states to one is a single edge, as in report.html.
func Graph(r *Run, name string, compact bool) *diagram.Graph {
	models := modelsOf(r)
	if name != "" && name != models[0].Graph.Name {
		models = slices.DeleteFunc(models, func(m *model) bool { return m.Graph.Name != name })
	}
	g := &diagram.Graph{}
	titles := clusterTitles(models)
	for i, m := range models {
		g.Name = cmp.Or(g.Name, m.Graph.Name)
		sketch{model: m, states: m.Graph.States, cluster: titles[i], compact: compact}.addTo(g)
	}
	return g
}

// clusterTitles returns a different title for each model, unless there is just one.
func clusterTitles(models []*model) []string {
	titles, seen := make([]string, len(models)), map[string]int{}
	for i, m := range models {
		if len(models) > 1 {
			titles[i] = m.Graph.Name
			if seen[m.Graph.Name]++; seen[m.Graph.Name] > 1 {
				titles[i] += fmt.Sprintf(" (%d)", seen[m.Graph.Name])
			}
		}
	}
	return titles
}

// A sketch is the plan for a picture of a model, or of a part of it.
type sketch struct {
	*model
	states  []*graph.State
	cluster string
	compact bool
	// path, if not nil, is shown in place of the coverage. With pathOnly, no other edge is.
	path     *path
	pathOnly bool
	// centre, if not nil, is the only state whose edges are shown.
	centre *graph.State
}

// manySources is the number of states from which arrows to one place hide all others.
const manySources = 7

func (s sketch) graph(name string) *diagram.Graph {
	g := &diagram.Graph{Name: name}
	s.addTo(g)
	return g
}

func (s sketch) addTo(g *diagram.Graph) {
	nodes := map[*graph.State]int{}
	for _, state := range s.states {
		nodes[state] = len(g.Nodes)
		g.Nodes = append(g.Nodes, s.node(state))
	}
	var shown []way
	for _, state := range s.states {
		hidden := 0
		for _, w := range ways(state) {
			if _, inside := nodes[w.to()]; inside && s.shows(w) {
				shown = append(shown, w)
			} else {
				hidden++
			}
		}
		if n := &g.Nodes[nodes[state]]; hidden > 0 && !s.pathOnly {
			n.Label = append(n.Label, diagram.Line{Text: "… " + text.Count(hidden, "more way") + " out", Style: diagram.Faint})
		}
	}
	for _, bundle := range s.bundles(shown) {
		from := nodes[bundle[0].From]
		if len(bundle) > 1 {
			from = len(g.Nodes)
			g.Nodes = append(g.Nodes, s.sources(bundle))
		}
		e := s.edge(bundle)
		e.From, e.To = from, nodes[bundle[0].to()]
		g.Edges = append(g.Edges, e)
	}
}

func (s sketch) shows(w way) bool {
	if s.centre != nil {
		return w.From == s.centre || w.to() == s.centre
	}
	return !s.pathOnly || s.path.steps[w] != nil
}

// bundles returns the ways that each arrow stands for.
func (s sketch) bundles(all []way) [][]way {
	type key struct {
		name, ending, guards string
		to                   *graph.State
	}
	keyOf := func(w way) key { return key{w.Transition.Name, w.ending(), guardNames(w.Transition), w.to()} }
	apart := func(w way) bool { return !s.compact || w.to() == w.From || s.path != nil && s.path.steps[w] != nil }
	alike := map[key][]way{}
	for _, w := range all {
		if !apart(w) {
			alike[keyOf(w)] = append(alike[keyOf(w)], w)
		}
	}
	var bundles [][]way
	for _, w := range all {
		if group := alike[keyOf(w)]; apart(w) || len(group) < manySources {
			bundles = append(bundles, []way{w})
		} else if group[0] == w {
			bundles = append(bundles, group)
		}
	}
	return bundles
}

// sources returns the node that stands for the states which a bundle leaves.
func (s sketch) sources(bundle []way) diagram.Node {
	names := make([]string, len(bundle))
	for i, w := range bundle {
		names[i] = w.From.Name
	}
	return diagram.Node{
		Label: diagram.Text(fmt.Sprintf("any of %d states", len(bundle))), Tooltip: text.List(names, 50),
		Style: diagram.Faint, Cluster: s.cluster,
	}
}

func (s sketch) node(state *graph.State) diagram.Node {
	n := diagram.Node{Label: diagram.Text(state.Name), Initial: state.ID == 0, Final: state.Final, Cluster: s.cluster}
	switch visits := s.Visits[state.ID]; {
	case s.path != nil && s.path.visited[state]:
		n.Style = diagram.Highlight
	case s.path != nil:
		n.Style = diagram.Faint
	case s.Excluded[state.ID]:
		n.Style, n.Label[0].Note = diagram.Faint, "left out"
	case !s.counted:
	case visits == 0:
		n.Style, n.Label[0].Note = diagram.Missing, "never reached"
	case s.stuck[state.ID] > 0:
		n.Style, n.Label[0].Note = diagram.Suspect, humanize.Comma(visits)
		n.Label = append(n.Label, diagram.Line{Text: "⚠ dead end", Note: humanize.Comma(s.stuck[state.ID])})
	default:
		n.Label[0].Note = humanize.Comma(visits)
	}
	n.Tooltip = state.Name
	return n
}

func guardNames(t *graph.Transition) string {
	var names []string
	for _, g := range t.Guards {
		names = append(names, g.Name)
	}
	return strings.Join(names, ", ")
}

func (s sketch) edge(bundle []way) diagram.Edge {
	w := bundle[0]
	t := w.Transition
	e := diagram.Edge{Label: diagram.Text(t.Name)}
	if len(t.Guards) > 0 && w.outcome == 0 {
		e.Label[0].Text += " [" + guardNames(t) + "]"
	}
	if w.ending() != "" {
		e.Label = append(e.Label, diagram.Line{Text: w.ending()})
	}
	switch {
	case w.outcome == 0 && t.Expects != "":
		e.Head = diagram.Bar
	case t.Outcomes[w.outcome].Catch:
		e.Head = diagram.Circle
	case w.outcome > 0:
		e.Head = diagram.Diamond
	}
	e.Tooltip = strings.TrimSpace(e.Label[0].Text + " " + w.ending())
	switch {
	case s.path != nil:
		s.path.mark(&e, w)
	case !slices.ContainsFunc(bundle, func(w way) bool { return s.Includes(w.Edge) }):
		e.Style, e.Label[0].Note = diagram.Faint, "disabled"
	case s.counted:
		s.markCoverage(&e, bundle)
	}
	if w.ending() != "" && e.Style == diagram.Plain {
		e.Label[1].Style = diagram.Faint // so that in a list, it is not taken for a transition
	}
	return e
}

func (s sketch) markCoverage(e *diagram.Edge, bundle []way) {
	var arrived, failed int64
	idle := 0
	for _, w := range bundle {
		a, f := s.steps(w)
		if arrived, failed = arrived+a, failed+f; a+f == 0 && s.Includes(w.Edge) {
			idle++
		}
	}
	remark := func(text, note string, style diagram.Style) {
		e.Label = append(e.Label, diagram.Line{Text: text, Note: note, Style: style})
	}
	if e.Label[0].Note = humanize.Comma(arrived + failed); arrived+failed == 0 {
		e.Style, e.Label[0].Note = diagram.Missing, "never"
	} else if idle > 0 {
		remark(fmt.Sprintf("never from %d of them", idle), "", diagram.Missing)
	}
	if failed > 0 {
		remark("✗ failed", humanize.Comma(failed), diagram.Missing)
	}
	if w := bundle[0]; w.outcome == 0 {
		for _, g := range s.guardsOf[w.ID] {
			if (g.Held == 0) != (g.Failed == 0) {
				remark(fmt.Sprintf("⚠ %s: %s", g.Finding(), g.Name), "", diagram.Suspect)
				e.Style = cmp.Or(e.Style, diagram.Suspect)
			}
		}
	}
}
