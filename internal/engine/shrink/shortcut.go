package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// maxRoutes is how many ways between two states are tried. A guard may block the
// shortest.
const maxRoutes = 3

// takeShortcuts replaces a stretch of one instance's steps by a shorter way through
// its graph, the longest stretches first.
func (s *shrinker) takeShortcuts() {
	if s.best.Len() > medium {
		return
	}
	distances := map[*graph.State][]int{}
	for to := s.best.Len(); to > 1 && !s.Spent(); to-- {
		last := s.best.Steps[to]
		m := s.modelOf(last)
		if m == nil || len(m.States) == 1 {
			continue
		}
		own := s.best.Where(func(i int, step *trace.Step) bool { return i < to && step.By == last.By })[1:]
		goal := stateNamed(m, last.From)
		if distances[goal] == nil {
			distances[goal] = distancesTo(m, goal)
		}
		for n, from := range own {
			for _, route := range routes(stateNamed(m, s.best.Steps[from].From), distances[goal], len(own)-n-1) {
				if s.try(s.spliced(from, to, route)) {
					return
				}
			}
		}
	}
}

func (s *shrinker) modelOf(step *trace.Step) *graph.Model {
	if i := slices.IndexFunc(s.Models, func(m *graph.Model) bool { return m.Name == step.By.Model }); i >= 0 {
		return s.Models[i]
	}
	return nil
}

func stateNamed(m *graph.Model, name string) *graph.State {
	return m.States[slices.IndexFunc(m.States, func(s *graph.State) bool { return s.Name == name })]
}

// distancesTo returns, by state, the fewest steps to a goal, or -1.
func distancesTo(m *graph.Model, goal *graph.State) []int {
	sources := make([][]int, len(m.States))
	for _, e := range m.Edges {
		for _, a := range e.Arrivals {
			sources[a.To.ID] = append(sources[a.To.ID], e.From.ID)
		}
	}
	distance := slices.Repeat([]int{-1}, len(m.States))
	distance[goal.ID] = 0
	for queue := []int{goal.ID}; len(queue) > 0; queue = queue[1:] {
		for _, source := range sources[queue[0]] {
			if distance[source] < 0 {
				distance[source], queue = distance[queue[0]]+1, append(queue, source)
			}
		}
	}
	return distance
}

// routes returns the shortest few ways to the goal that have at most limit steps
// and visit no state twice.
func routes(start *graph.State, distance []int, limit int) [][]*graph.Edge {
	const maxDetour, maxVisits = 3, 10_000
	var found [][]*graph.Edge
	var route []*graph.Edge
	visits := 0
	var extend func(at *graph.State, left int)
	extend = func(at *graph.State, left int) {
		visits++
		if distance[at.ID] < 0 || distance[at.ID] > left || len(found) == maxRoutes || visits > maxVisits ||
			slices.ContainsFunc(route, func(e *graph.Edge) bool { return e.From == at }) {
			return
		}
		if left == 0 {
			found = append(found, slices.Clone(route))
			return
		}
		for _, e := range at.Open {
			route = append(route, e)
			for _, a := range e.Arrivals {
				extend(a.To, left-1)
			}
			route = route[:len(route)-1]
		}
	}
	for length := max(1, distance[start.ID]); length <= min(limit, distance[start.ID]+maxDetour); length++ {
		extend(start, length)
	}
	return found
}

// spliced replaces one instance's steps between the indices from and to by a route. The instance
// is the one that makes step to.
func (s *shrinker) spliced(from, to int, route []*graph.Edge) *trace.Trace {
	by := s.best.Steps[to].By
	t := *s.best
	t.Steps = slices.Clone(t.Steps)
	order := s.best.Where(func(i int, step *trace.Step) bool { return i < from || i >= to || step.By != by })
	next := from
	var inserted []int
	for _, e := range route {
		// A step of the stretch that is on the route stays, with what refers to it.
		if i := slices.IndexFunc(t.Steps[next:to], func(step *trace.Step) bool {
			return step.By == by && step.Transition == e.Transition.Name
		}); i >= 0 {
			inserted, next = append(inserted, next+i), next+i+1
		} else {
			inserted, t.Steps = append(inserted, len(t.Steps)), append(t.Steps, s.newStep(by, e.Transition.Name))
		}
	}
	at, _ := slices.BinarySearch(order, from)
	return t.Rearranged(slices.Insert(order, at, inserted...))
}

// newStep makes a step, with the choices of one like it if the trace has any.
func (s *shrinker) newStep(by trace.Ref, transition string) *trace.Step {
	step := &trace.Step{By: by, Transition: transition}
	if i := slices.IndexFunc(s.best.Steps, func(o *trace.Step) bool { return kindOf(o) == kindOf(step) }); i >= 0 {
		step.Choices = valuesWhere(s.best.Steps[i].Choices, func(c *trace.Choice) bool { return c.Kind != trace.Pooled })
	}
	return step
}
