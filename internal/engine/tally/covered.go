package tally

// Covered counts the outcomes of edges and the results of guards: those that have
// occurred, and all. It is a rough figure that is quick to get.
func (m *Model) Covered() (occurred, all int) {
	for _, e := range m.Graph.Edges {
		if e.Transition.Off || m.IsDisabled(e.Transition) {
			continue
		}
		for _, n := range m.Slots[e.GuardSlot : e.Arrivals[len(e.Arrivals)-1].Slot+1] {
			occurred, all = occurred+int(min(n, 1)), all+1
		}
	}
	return occurred, all
}
