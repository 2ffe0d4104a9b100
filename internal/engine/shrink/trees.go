package shrink

import (
	"slices"
)

// replaceByParts replaces a recursive value by one inside it, or by the smallest of its sort in the
// step, which is likely a leaf. Outer values come first, since they make the largest cuts.
func (s *shrinker) replaceByParts() {
	for step := 0; step < len(s.best.Steps) && !s.Spent(); step++ {
		for nodes, i := shapeOf(s.best, step).nodes, 0; i < len(nodes) && !s.Spent(); {
			if !s.replaceNode(step, nodes, i) {
				i++
			} else if step < len(s.best.Steps) {
				nodes = shapeOf(s.best, step).nodes
			} else {
				return
			}
		}
	}
}

func (s *shrinker) replaceNode(step int, nodes []node, i int) bool {
	// A small value is replaced by any of its descendants, and a large one only by its children.
	const small = 64
	outer := nodes[i]
	var inside []node
	childEnd := outer.from
	for _, n := range nodes[i+1:] {
		if n.from >= outer.to {
			break
		}
		if n.sort == outer.sort && n.from > outer.from && n.to <= outer.to && (n.from >= childEnd || outer.to-outer.from <= small) {
			inside, childEnd = append(inside, n), max(childEnd, n.to)
		}
	}
	if inside == nil {
		return false
	}
	bySize := func(a, b node) int { return (a.to - a.from) - (b.to - b.from) }
	leaf := slices.MinFunc(slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.sort != outer.sort }), bySize)
	choices := s.best.Steps[step].Choices
	for _, n := range append([]node{leaf}, inside...) {
		if s.try(withChoices(s.best, step, choices[:outer.from], movedTo(n.of(choices), &choices[outer.from]), choices[outer.to:])) {
			return true
		}
	}
	return false
}
