package trace

import (
	"iter"
	"strings"
)

// A file gives a Pick by its position, and by the element's text too if that is known to be the same
// in every replay, as in `2 ("append")`. A replay then finds the element wherever it has moved to.

// cutElement splits the spelling of a Pick into its position and its element, which may be "".
func cutElement(literal string) (position, element string) {
	position, element, found := strings.Cut(literal, "(")
	if element, closed := strings.CutSuffix(strings.TrimSpace(element), ")"); found && closed {
		return strings.TrimSpace(position), strings.TrimSpace(element)
	}
	return literal, ""
}

// savesElement reports whether a file is to have the choice's element.
func (c *Choice) savesElement() bool { return c.Kind == Pick && c.Element != nil && c.Element.Stable }

// constantPicks yields the Picks whose element is a constant value, with their places.
func (t *Trace) constantPicks() iter.Seq2[[2]int, *Choice] {
	return func(yield func([2]int, *Choice) bool) {
		for i, s := range t.Steps {
			for k := range s.Choices {
				if c := &s.Choices[k]; c.Kind == Pick && c.Element != nil && c.Element.Constant && !yield([2]int{i, k}, c) {
					return
				}
			}
		}
	}
}

// WithStableElements returns a copy of the trace in which each constant element that reads the same
// in another replay is marked Stable. It calls replay only if there is such an element. That may
// return nil.
func (t *Trace) WithStableElements(replay func() *Trace) *Trace {
	marked := *t
	marked.Steps = append([]*Step{}, t.Steps...)
	var again map[[2]int]string
	for at, c := range t.constantPicks() {
		if again == nil {
			again = map[[2]int]string{}
			if other := replay(); other != nil {
				for at, c := range other.constantPicks() {
					again[at] = c.Text
				}
			}
		}
		if again[at] != c.Text {
			continue
		}
		if marked.Steps[at[0]] == t.Steps[at[0]] {
			marked.Steps[at[0]] = t.Steps[at[0]].Clone()
		}
		element := *c.Element
		element.Stable = true
		marked.Steps[at[0]].Choices[at[1]].Element = &element
	}
	return &marked
}
