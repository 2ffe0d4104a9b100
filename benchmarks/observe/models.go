package observe

import "github.com/gombat/gombat/mbt"

// TreeModel calls a Tree with three items and nil.
func TreeModel() *mbt.Model[*Tree] {
	m := mbt.New[*Tree]("tree")
	m.Setup(func(*mbt.T) *Tree { return &Tree{} })
	mbt.Observe(m, "isEmpty", (*Tree).IsEmpty)
	mbt.Observe(m, "repOK", (*Tree).RepOK)
	mbt.Observe(m, "contains", func(s *Tree) []bool { return []bool{s.Contains(&Item{1}), s.Contains(&Item{2})} })

	item := func(t *mbt.T) *Item { return mbt.Pick(t, "item", []*Item{{1}, {2}, {3}, nil}) }
	m.Transition("add").Do(func(s *Tree, t *mbt.T) { mbt.Record(t, "added", s.Add(item(t))) })
	m.Transition("remove").Do(func(s *Tree, t *mbt.T) { mbt.Record(t, "removed", s.Remove(item(t))) })
	return m
}

// MapModel calls a Map with two keys, of which get and contains look at the first.
func MapModel() *mbt.Model[*Map] {
	m := mbt.New[*Map]("map")
	m.Setup(func(*mbt.T) *Map { return NewMap() })
	mbt.Observe(m, "isEmpty", (*Map).IsEmpty)
	mbt.Observe(m, "repOK", (*Map).RepOK)
	mbt.Observe(m, "get", func(s *Map) any { return s.Get(0) })
	mbt.Observe(m, "contains", func(s *Map) bool { return s.Contains(0) })

	m.Transition("put").Do(func(s *Map, t *mbt.T) { s.Put(t.Int("k", 0, 1), mbt.Pick(t, "v", []any{"a", nil})) })
	m.Transition("remove").Do(func(s *Map, t *mbt.T) { mbt.Record(t, "removed", s.Remove(t.Int("k", 0, 1))) })
	m.Transition("clear").Do(func(s *Map, _ *mbt.T) { s.Clear() })
	m.Transition("putAll").Do(func(s *Map, t *mbt.T) {
		var other *Map
		if !t.Bool("nil") {
			other = NewMap()
			other.Put(1, "a")
		}
		s.PutAll(other)
	})
	m.Transition("setLoadFactor").Do(func(s *Map, t *mbt.T) { s.SetLoadFactor(mbt.Pick(t, "f", []float64{0.75, 2})) })
	return m
}
