package collections

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// maxChildren keeps the children from starving their parent: every instance gets an
// equal share of the steps.
const maxChildren = 3

// children holds the instances that a model has launched, so that guards can count them.
type children []*mbt.Instance

// add appends a child and drops those that are done, so that counting stays cheap.
func (c *children) add(child *mbt.Instance) {
	*c = append(slices.DeleteFunc(*c, (*mbt.Instance).Done), child)
}

func (c children) active() int {
	n := 0
	for _, child := range c {
		if !child.Done() {
			n++
		}
	}
	return n
}
