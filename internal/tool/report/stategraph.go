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

// Graph returns the state graphs of a run's models, or only that of the child with the given name.
// They show the run's coverage, if it has run any tests. With compact, a transition that leads from
// many states to one is a single edge, as in report.html.
func Graph(r *Run, name string, compact bool) *diagram.Graph {
	models := modelsOf(r)
	if name != "" && name != models[0].Graph.Name {
		models = slices.DeleteFunc(models, func(m *model) bool { return m.Graph.Name != name })
	}
	g := &diagram.Graph{}
	titles := clusterTitles(models)
	for i, m := range models {
		g.Name = cmp.Or(g.Name, m.Graph.Name)
		graphPlan{model: m, states: m.Graph.States, cluster: titles[i], compact: compact}.addTo(g)
	}
	return g
}

// clusterTitles returns a different title for each model, unless there is just one.
func clusterTitles(models []*model) []string {
	titles, seen := make([]string, len(models)), map[string]int{}
	for i, m := range models {
		if len(models) > 1 {
			titles[i] = m.Graph.Name
			seen[m.Graph.Name]++
			if seen[m.Graph.Name] > 1 {
				titles[i] += fmt.Sprintf(" (%d)", seen[m.Graph.Name])
			}
		}
	}
	return titles
}

// A graphPlan says which part of a model to draw, and how.
type graphPlan struct {
	*model
	states  []*graph.State
	cluster string
	compact bool
	// path, if not nil, is shown in place of the coverage. With pathOnly, no other edge is.
	path     *path
	pathOnly bool
	// centre, if not nil, is the only state whose edges are shown.
	centre *graph.State
	// ids, if not nil, is filled with the ids of the lines that show the model's targets.
	ids map[place]string
}

// manySources is the number of like arrows into one state from which they are drawn as one.
const manySources = 7

func (gp graphPlan) graph(name string) *diagram.Graph {
	g := &diagram.Graph{Name: name}
	gp.addTo(g)
	return g
}

// linkable returns the graph as a candidate in which warnings can link to their places.
func (gp graphPlan) linkable(name, caption string) candidate {
	gp.ids = map[place]string{}
	return candidate{graph: gp.graph(name), caption: caption, ids: gp.ids}
}

// identify gives a line an id, if a warning links to a place that it shows. It may show several.
func (gp graphPlan) identify(line *diagram.Line, p place) {
	within := "graph"
	if gp.centre != nil {
		if p.state != gp.centre {
			return // the picture around its own state shows it better
		}
		within = fmt.Sprint("around-", gp.centre.ID)
	}
	if id := gp.idOf(p, within); id != "" && gp.ids != nil {
		line.ID = cmp.Or(line.ID, id)
		gp.ids[p] = line.ID
	}
}

func (gp graphPlan) addTo(g *diagram.Graph) {
	nodes := map[*graph.State]int{}
	for _, state := range gp.states {
		nodes[state] = len(g.Nodes)
		g.Nodes = append(g.Nodes, gp.node(state))
	}
	var shown []outcomeEdge
	for _, state := range gp.states {
		hidden := 0
		for _, w := range outcomeEdges(state) {
			if _, inside := nodes[w.to()]; inside && gp.shows(w) {
				shown = append(shown, w)
			} else {
				hidden++
			}
		}
		if n := &g.Nodes[nodes[state]]; hidden > 0 && !gp.pathOnly {
			n.Label = append(n.Label, diagram.Line{Text: "… " + text.Count(hidden, "more way") + " out", Style: diagram.Faint})
		}
	}
	for _, bundle := range gp.bundles(shown) {
		from := nodes[bundle[0].From]
		if len(bundle) > 1 {
			from = len(g.Nodes)
			g.Nodes = append(g.Nodes, gp.sources(bundle))
		}
		e := gp.edge(bundle)
		e.From, e.To = from, nodes[bundle[0].to()]
		g.Edges = append(g.Edges, e)
	}
}

func (gp graphPlan) shows(o outcomeEdge) bool {
	if gp.centre != nil {
		return o.From == gp.centre || o.to() == gp.centre
	}
	return !gp.pathOnly || gp.path.steps[o] != nil
}

// bundles groups the outcome edges, so that each group is drawn as one arrow.
func (gp graphPlan) bundles(all []outcomeEdge) [][]outcomeEdge {
	type key struct {
		name, ending, guards string
		to                   *graph.State
	}
	keyOf := func(o outcomeEdge) key { return key{o.Transition.Name, o.ending(), guardNames(o.Transition), o.to()} }
	apart := func(o outcomeEdge) bool {
		return !gp.compact || o.to() == o.From || gp.path != nil && gp.path.steps[o] != nil
	}
	alike := map[key][]outcomeEdge{}
	for _, w := range all {
		if !apart(w) {
			alike[keyOf(w)] = append(alike[keyOf(w)], w)
		}
	}
	var bundles [][]outcomeEdge
	for _, w := range all {
		if group := alike[keyOf(w)]; apart(w) || len(group) < manySources {
			bundles = append(bundles, []outcomeEdge{w})
		} else if group[0] == w {
			bundles = append(bundles, group)
		}
	}
	return bundles
}

// sources returns the node that stands for the states which a bundle leaves.
func (gp graphPlan) sources(bundle []outcomeEdge) diagram.Node {
	names := make([]string, len(bundle))
	for i, w := range bundle {
		names[i] = w.From.Name
	}
	return diagram.Node{
		Label: diagram.Text(fmt.Sprintf("any of %d states", len(bundle))), Tooltip: text.List(names, 50),
		Style: diagram.Faint, Cluster: gp.cluster,
	}
}

func (gp graphPlan) node(state *graph.State) diagram.Node {
	n := diagram.Node{Label: diagram.Text(state.Name), Initial: state.ID == 0, Final: state.Final, Cluster: gp.cluster}
	switch visits := gp.Visits[state.ID]; {
	case gp.path != nil && gp.path.visited[state]:
		n.Style = diagram.Highlight
	case gp.path != nil:
		n.Style = diagram.Faint
	case gp.Excluded[state.ID]:
		n.Style, n.Label[0].Note = diagram.Faint, "left out"
	case !gp.counted:
	case visits == 0:
		n.Style, n.Label[0].Note = diagram.Missing, "never reached"
	case gp.deadEnds[state.ID] > 0:
		n.Style, n.Label[0].Note = diagram.Suspect, humanize.Comma(visits)
		n.Label = append(n.Label, diagram.Line{Text: "⚠ dead end", Note: humanize.Comma(gp.deadEnds[state.ID])})
	default:
		n.Label[0].Note = humanize.Comma(visits)
	}
	if state.ID == 0 && gp.path == nil {
		for _, check := range gp.broken[outcomeEdge{}] {
			n.Label = append(n.Label, diagram.Line{Text: "✗ Setup broke " + check, Style: diagram.Missing})
		}
	}
	n.Tooltip = state.Name
	gp.identify(&n.Label[0], place{state: state})
	return n
}

func guardNames(t *graph.Transition) string {
	var names []string
	for _, g := range t.Guards {
		names = append(names, g.Name)
	}
	return strings.Join(names, ", ")
}

func (gp graphPlan) edge(bundle []outcomeEdge) diagram.Edge {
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
	case gp.path != nil:
		gp.path.mark(&e, w)
	case !slices.ContainsFunc(bundle, func(o outcomeEdge) bool { return gp.Includes(o.Edge) }):
		e.Style, e.Label[0].Note = diagram.Faint, "disabled"
	case gp.counted:
		gp.markCoverage(&e, bundle)
	}
	for _, o := range bundle {
		if o.outcome == 0 {
			gp.identify(&e.Label[0], place{o.From, o.Edge})
		}
	}
	if w.ending() != "" && e.Style == diagram.Plain {
		e.Label[1].Style = diagram.Faint // so that in a list, it is not taken for a transition
	}
	return e
}

func (gp graphPlan) markCoverage(e *diagram.Edge, bundle []outcomeEdge) {
	var arrived, failed int64
	var broken []string
	untaken := 0
	for _, w := range bundle {
		broken = append(broken, gp.broken[w]...)
		a, f := gp.steps(w)
		arrived, failed = arrived+a, failed+f
		if a+f == 0 && gp.Includes(w.Edge) {
			untaken++
		}
	}
	remark := func(text, note string, style diagram.Style) {
		e.Label = append(e.Label, diagram.Line{Text: text, Note: note, Style: style})
	}
	e.Label[0].Note = humanize.Comma(arrived + failed)
	if arrived+failed == 0 {
		e.Style, e.Label[0].Note = diagram.Missing, "never"
	} else if untaken > 0 {
		remark(fmt.Sprintf("never from %d of them", untaken), "", diagram.Missing)
	}
	if failed > 0 {
		remark("✗ failed", humanize.Comma(failed), diagram.Missing)
	}
	slices.Sort(broken)
	for _, check := range slices.Compact(broken) {
		remark("✗ broke "+check, "", diagram.Missing)
	}
	if w := bundle[0]; w.outcome == 0 {
		for _, g := range gp.guardsOf[w.ID] {
			if (g.Held == 0) != (g.Failed == 0) {
				remark(fmt.Sprintf("⚠ %s: %s", g.Finding(), g.Name), "", diagram.Suspect)
				e.Style = cmp.Or(e.Style, diagram.Suspect)
			}
		}
	}
}
