package graph

import (
	"slices"

	"github.com/gombat/gombat/internal/base/value"
)

// MaxPairs is the most pairs of consecutive steps that are counted for one model. Each pair
// needs a counter, and their number can be the square of the number of edges.
const MaxPairs = 1 << 20

// The counters that every model has.
const (
	// LaunchSlot counts instances.
	LaunchSlot = 0
	// NoRow is a row of counters that no report reads. It lets a step count its pair without a
	// branch when it is an instance's first step, or when the model has too many pairs.
	NoRow = 1
)

// Without returns a copy of the model in which some transitions, indexed by ID, are disabled.
// The copy has the same layout of counters as m.
func (m *Model) Without(disabled []bool) *Model {
	c := *m
	c.States = make([]*State, len(m.States))
	for i, s := range m.States {
		c.States[i] = &State{Name: s.Name, Declared: s.Declared, Pos: s.Pos, Final: s.Final, Exclusive: s.Exclusive}
	}
	c.link(disabled)
	return &c
}

// link builds the edges and assigns the counters.
func (m *Model) link(disabled []bool) {
	m.Edges = nil
	for id, s := range m.States {
		s.ID, s.Terminal = id, s.Final
	}
	firstBit := value.HashString(m.Name) // so that a parent and its child use different bits
	for id, t := range m.Transitions {
		if t.ID != id { // Without shares the transitions, and must not write to them
			t.ID = id
		}
		for _, from := range t.From {
			s := m.States[from]
			e := &Edge{
				ID: len(m.Edges), Transition: t, From: s, Column: len(s.Edges),
				Bit: uint8((firstBit + uint64(id)) % 64),
			}
			for _, o := range t.Outcomes {
				to := s
				if o.To != Stay {
					to = m.States[o.To]
				}
				e.Arrivals = append(e.Arrivals, Arrival{To: to, Row: NoRow})
				s.Terminal = s.Terminal && to == s
			}
			if len(t.Outcomes) == 1 && t.Expects == "" && t.Frame == nil && t.Stay == 0 {
				e.SimpleAction = t.Do
			}
			m.Edges, s.Edges, s.HasExit = append(m.Edges, e), append(s.Edges, e), true
			if !t.Off && (disabled == nil || !disabled[id]) {
				s.Open = append(s.Open, e)
			}
		}
	}
	m.assignSlots()
	m.listChecks()
	m.computeSignature()
}

// assignSlots lays out the counters. Checkpoints store them in this order, so it must not change.
func (m *Model) assignSlots() {
	widest := slices.MaxFunc(m.States, func(a, b *State) int { return len(a.Edges) - len(b.Edges) })
	m.Slots = NoRow + len(widest.Edges)
	allocate := func(n int) int {
		m.Slots += n
		return m.Slots - n
	}
	pairs := 0
	for _, s := range m.States {
		s.OverlapSlot = allocate(2)
		s.CoverSlot = m.Slots
		for _, e := range s.Edges {
			e.GuardSlot = allocate(2 * len(e.Transition.Guards))
			for i := range e.Arrivals {
				e.Arrivals[i].Slot = allocate(1)
				pairs += len(e.Arrivals[i].To.Edges)
			}
		}
		s.EndSlot = m.Slots
	}
	m.CountsPairs = pairs <= MaxPairs
	for _, e := range m.Edges {
		e.FailedSlot = allocate(1)
		if m.CountsPairs {
			for i := range e.Arrivals {
				e.Arrivals[i].Row = allocate(len(e.Arrivals[i].To.Edges))
			}
		}
		e.Ordinary = e.Arrivals[0]
	}
}

// maxCachedChecks is the most guards that a state may have for its enabled sets to be cached.
const maxCachedChecks = 8

func (m *Model) listChecks() {
	m.EnabledSets = 0
	for _, s := range m.States {
		cacheable := !s.Exclusive
		for _, e := range s.Open {
			cacheable = cacheable && e.Transition.WeightFunc == nil
			for i, g := range e.Transition.Guards {
				s.Checks = append(s.Checks, Check{Holds: g.Holds, Later: i > 0})
			}
		}
		s.FirstSet = -1
		if cacheable && len(s.Checks) <= maxCachedChecks {
			s.FirstSet, m.EnabledSets = m.EnabledSets, m.EnabledSets+1<<len(s.Checks)
		}
		s.UseChecks = len(s.Checks) > len(s.InlineChecks) || slices.ContainsFunc(s.Checks, func(c Check) bool { return c.Later })
		for i := 0; i < len(s.Checks) && !s.UseChecks; i++ {
			s.InlineChecks[i] = s.Checks[i].Holds
		}
	}
}

func (m *Model) computeSignature() {
	h := value.HashString(m.Name)
	for _, s := range m.States {
		h = value.Mix(h, value.HashString(s.Name))
	}
	for _, e := range m.Edges {
		h = value.Mix(value.Mix(h, value.HashString(e.Transition.Name)), uint64(e.From.ID))
		for _, g := range e.Transition.Guards {
			h = value.Mix(h, value.HashString(g.Name))
		}
		for _, a := range e.Arrivals {
			h = value.Mix(h, uint64(a.To.ID))
		}
	}
	m.Signature = value.Mix(value.Mix(h, uint64(len(m.Transitions))), uint64(m.Slots))
}

// Edge returns the state's outgoing edge with the given name, or nil.
func (s *State) Edge(name string) *Edge {
	for _, e := range s.Edges {
		if e.Transition.Name == name {
			return e
		}
	}
	return nil
}

// Label names one outcome of a transition. It is empty for the ordinary outcome
// of a transition that expects nothing.
func (t *Transition) Label(outcome int) string {
	switch o := t.Outcomes[outcome]; {
	case outcome == 0:
		return t.Expects
	case o.Catch:
		return "caught " + o.Name
	default:
		return "if " + o.Name
	}
}

// WithChildren returns the model and the children that it declares, at any depth,
// each once.
func (m *Model) WithChildren() ([]*Model, error) {
	models := []*Model{m}
	for i := 0; i < len(models); i++ {
		for _, b := range models[i].Children {
			child, err := b.Freeze()
			if err != nil {
				return nil, err
			}
			if !slices.Contains(models, child) {
				models = append(models, child)
			}
		}
	}
	return models, nil
}
