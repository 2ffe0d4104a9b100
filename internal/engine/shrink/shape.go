package shrink

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// This file finds the lists and the trees in a step's choices. Slice, Map and Draw declare theirs.
// Those that a model builds from plain draws are inferred from the names that recur, and from the
// depth of the call stack. A wrong guess costs only a replay.

// An extent is the choices of one step from an index up to another.
type extent struct{ from, to int }

func (e extent) of(choices []trace.Choice) []trace.Choice { return choices[e.from:e.to] }

// A sequence is the elements of one list, which follow each other without a gap.
type sequence struct {
	step     int
	elements []extent
	// head is the index of the list, map or optional value that has the elements. It is -1 for a
	// list of plain draws, which has a label in its place.
	head  int
	label string
}

// between returns the extent from one element up to another.
func (q *sequence) between(first, end int) extent {
	return extent{q.elements[first].from, q.elements[end-1].to}
}

// A node is a value that may contain, or be contained in, another of the same sort.
type node struct {
	extent
	sort string
}

// A shape is what has been found in one step. Outer things come before inner ones.
type shape struct {
	sequences []sequence
	nodes     []node
}

func shapeOf(t *trace.Trace, step int) *shape {
	sh, choices := &shape{}, t.Steps[step].Choices
	sh.addPlain(step, choices, childrenOf(choices, 0, len(choices)))
	for i := range choices {
		if !choices[i].HasParts() {
			continue
		}
		end := trace.End(choices, i)
		if sort := sortOf(choices[i:end]); sort != "" {
			sh.nodes = append(sh.nodes, node{extent{i, end}, sort})
		}
		if parts := childrenOf(choices, i+1, end); choices[i].Kind == trace.Group {
			sh.addPlain(step, choices, parts)
		} else {
			sh.sequences = append(sh.sequences, sequence{step: step, elements: parts, head: i})
		}
	}
	return sh
}

// childrenOf returns the outermost values between two indices.
func childrenOf(choices []trace.Choice, from, to int) (children []extent) {
	for i, v := range trace.Values(choices[from:to]) {
		children = append(children, extent{from + i, from + i + len(v)})
	}
	return children
}

// sortOf returns a text that is equal for values that one generator has probably made, or "" if
// the value is empty. It goes by the name of the first part, since the value's own name often says
// only where it is, such as "left".
func sortOf(v trace.Value) string {
	switch {
	case len(v) == 1:
		return ""
	case v[0].Kind == trace.Group:
		return "{" + v[1].Name
	case v[1].HasParts():
		return "[" + sortOf(v[1:trace.End(v, 1)])
	}
	return "["
}

// varyingPart matches what tells apart the names of one draw in a loop or in a recursion: the
// index in "item 3" or "xs[3]", and the path in "root.left.kind".
var varyingPart = regexp.MustCompile(`^.*[./]|\d+`)

func labelOf(c *trace.Choice) string {
	if !strings.ContainsAny(c.Name, "./0123456789") {
		return c.Name
	}
	return varyingPart.ReplaceAllString(c.Name, "")
}

// addPlain looks for lists and trees among some sibling values.
//
// Each draw whose label recurs begins an element. A loop draws a label for the first time before it
// draws those of the loops within it. So the element ends at the next draw of its own label, or of
// one that first occurred earlier. In a recursion it goes on past the draws of deeper calls.
func (sh *shape) addPlain(step int, choices []trace.Choice, siblings []extent) {
	if len(siblings) < 2 {
		return
	}
	type usage struct {
		order, count, last int
		callDepth          int32
		recursive          bool
	}
	var labels []string
	usages, usageOf := map[string]*usage{}, make([]*usage, len(siblings))
	for i, e := range siblings {
		c := &choices[e.from]
		label := labelOf(c)
		if usages[label] == nil {
			usages[label], labels = &usage{order: len(usages), callDepth: c.CallDepth}, append(labels, label)
		}
		u := usages[label]
		u.count, u.last, u.recursive = u.count+1, i, u.recursive || c.CallDepth != 0 && c.CallDepth != u.callDepth
		usageOf[i] = u
	}
	type place struct {
		*usage
		index     int
		callDepth int32
	}
	open := map[place]int{} // the sequence that an element at a place would continue
	for i, e := range siblings {
		u, depth := usageOf[i], choices[e.from].CallDepth
		if u.count < 2 {
			continue
		}
		if !u.recursive {
			depth = 0
		}
		end := i + 1
		for ; end < len(siblings); end++ {
			next, nextDepth := usageOf[end], choices[siblings[end].from].CallDepth
			if u.recursive && nextDepth != depth {
				if nextDepth < depth {
					break
				}
			} else if next.order <= u.order || i == u.last && next.count == 1 && !u.recursive {
				break // a draw that occurs once, after the last element, is no part of the list
			}
		}
		element, label := extent{e.from, siblings[end-1].to}, labels[u.order]
		if u.recursive {
			sh.nodes = append(sh.nodes, node{element, label})
		}
		key := place{u, e.from, depth}
		at, continues := open[key]
		if !continues {
			at, sh.sequences = len(sh.sequences), append(sh.sequences, sequence{step: step, head: -1, label: label})
		}
		sh.sequences[at].elements = append(sh.sequences[at].elements, element)
		key.index = element.to
		open[key] = at
	}
}

// movedTo returns a copy of some choices as they would be drawn in the place of others: at their
// depth, and under their names.
func movedTo(choices []trace.Choice, place *trace.Choice) []trace.Choice {
	moved, first := slices.Clone(choices), choices[0]
	// What the two names end with is the draw's own name, and the rest is an index or a path.
	from, to := first.Name, place.Name
	for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] && (from[len(from)-1] < '0' || from[len(from)-1] > '9') {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	index, newIndex := strings.TrimLeftFunc(from, isNoDigit), strings.TrimLeftFunc(to, isNoDigit)
	for i := range moved {
		c := &moved[i]
		if c.Depth == first.Depth && from != to {
			if rest, ok := strings.CutPrefix(c.Name, from); ok {
				c.Name = to + rest
			} else if index != "" {
				c.Name = strings.Replace(c.Name, index, newIndex, 1)
			}
		}
		c.Depth += place.Depth - first.Depth
	}
	return moved
}

func isNoDigit(r rune) bool { return r < '0' || r > '9' }
