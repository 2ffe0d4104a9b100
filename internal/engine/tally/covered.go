package tally

// Covered returns how many edge outcomes and guard results have occurred, and how many there
// are. It is a rough measure of coverage that is cheap to compute.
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
