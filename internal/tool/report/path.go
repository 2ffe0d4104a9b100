package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/tool/diagram"
)

// A path is where a failing test went in one model.
type path struct {
	steps   map[outcomeEdge][]int // their numbers
	visited map[*graph.State]bool
	last    int // the number of the test's last step
}

const (
	// maxEdgesBehindPath is the most edges that a model may have to be drawn whole behind a path.
	maxEdgesBehindPath = 150
	// maxPathStates is the most states of a path that is drawn. More would make its card many windows long.
	maxPathStates = 40
	// lastSteps is how much is drawn of a path that is too long.
	lastSteps = 12
	// maxSpans is how many numbers, or ranges of them, an edge lists.
	maxSpans = 6
)

// pathPictures returns ever smaller pictures of a test's path through its models.
func pathPictures(models []*model, t *trace.Trace) []candidate {
	var candidates []candidate
	offer := func(first int, whole bool, caption string) {
		if g := pathGraph(models, t, first, whole); g != nil {
			candidates = append(candidates, candidate{graph: g, caption: caption})
		}
	}
	if t.Property {
		return nil
	}
	offer(1, true, "The test's path, with the numbers of its steps.")
	offer(1, false, "The test's path, with the numbers of its steps. The rest of the model is left out.")
	if t.LastStep() > lastSteps {
		offer(t.LastStep()-lastSteps+1, false, fmt.Sprintf("The path of the test's last %d steps.", lastSteps))
	}
	return candidates
}

// pathGraph draws a test's steps, from step number first. It returns nil if there is nothing to
// draw, or too much.
func pathGraph(models []*model, t *trace.Trace, first int, whole bool) *diagram.Graph {
	paths := map[*model]*path{}
	for number := first; number <= t.LastStep(); number++ {
		m, w := locate(models, t.Steps[number])
		if m == nil {
			continue
		}
		if paths[m] == nil {
			paths[m] = &path{steps: map[outcomeEdge][]int{}, visited: map[*graph.State]bool{}, last: t.LastStep()}
		}
		p := paths[m]
		p.steps[w], p.visited[w.From], p.visited[w.to()] = append(p.steps[w], number), true, true
	}
	if len(paths) == 0 {
		return nil
	}
	models = slices.DeleteFunc(slices.Clone(models), func(m *model) bool { return paths[m] == nil })
	g, titles := &diagram.Graph{Name: "The path of the failing test"}, clusterTitles(models)
	for i, m := range models {
		s := graphPlan{model: m, states: m.Graph.States, cluster: titles[i], compact: true, path: paths[m], pathOnly: !whole}
		if !whole {
			s.states = slices.DeleteFunc(slices.Clone(s.states), func(state *graph.State) bool { return !s.path.visited[state] })
			if len(s.states) > maxPathStates {
				return nil
			}
		} else if len(m.Graph.States) > manyStates || len(m.Graph.Edges) > maxEdgesBehindPath {
			return nil
		}
		s.addTo(g)
	}
	return g
}

// locate finds the edge and outcome of a step. The model is nil if there is no such edge, as in a
// trace file that does not fit.
func locate(models []*model, s *trace.Step) (*model, outcomeEdge) {
	for _, m := range models {
		from := m.statesByName[s.From]
		if m.Graph.Name != s.By.Model || m.Root != (s.By.Number == 0) || from == nil || s.Abandoned {
			continue
		}
		if e := from.Edge(s.Transition); e != nil {
			for i, a := range e.Arrivals {
				if a.To.Name == s.To && (s.Outcome == "" || s.Outcome == e.Transition.Label(i)) {
					return m, outcomeEdge{e, i}
				}
			}
		}
	}
	return nil, outcomeEdge{}
}

func (p *path) mark(e *diagram.Edge, o outcomeEdge) {
	numbers := p.steps[o]
	if numbers == nil {
		e.Style = diagram.Faint
		return
	}
	e.Style, e.Label[0].Note = diagram.Highlight, spans(numbers)
	if numbers[len(numbers)-1] == p.last {
		e.Label = append(e.Label, diagram.Line{Text: fmt.Sprintf("✗ ends at step %d", p.last), Style: diagram.Missing})
	}
}

// spans writes ascending numbers as in "steps 1–3, 7".
func spans(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint("step ", numbers[0])
	}
	var parts []string
	for i := 0; i < len(numbers); i++ {
		start := numbers[i]
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		parts = append(parts, fmt.Sprint(start))
		if numbers[i] > start {
			parts[len(parts)-1] += fmt.Sprint("–", numbers[i])
		}
	}
	if len(parts) > maxSpans {
		parts = append(parts[:maxSpans-2], "…", parts[len(parts)-1])
	}
	return "steps " + strings.Join(parts, ", ")
}
