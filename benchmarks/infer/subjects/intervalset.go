package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	nestedShrinks fault = iota // a merged span ends where the later one does, even if that lies inside
	emptyRemnant               // a removal up to the very end of a span leaves an empty one
)

// A span has the integers from Lo up to, but without, Hi.
type span struct{ Lo, Hi int }

// An intervalSet keeps spans in order, none of them empty and no two touching.
type intervalSet struct {
	fixes
	spans []span
}

func (s *intervalSet) add(added span) {
	all := append(slices.Clone(s.spans), added)
	slices.SortStableFunc(all, func(a, b span) int { return a.Lo - b.Lo })
	s.spans = all[:1]
	for _, next := range all[1:] {
		last := &s.spans[len(s.spans)-1]
		if next.Lo > last.Hi {
			s.spans = append(s.spans, next)
		} else if next.Hi > last.Hi || !s.mends(nestedShrinks) {
			last.Hi = next.Hi
		}
	}
}

func (s *intervalSet) remove(cut span) {
	var kept []span
	for _, old := range s.spans {
		if old.Hi <= cut.Lo || cut.Hi <= old.Lo {
			kept = append(kept, old)
			continue
		}
		if old.Lo < cut.Lo {
			kept = append(kept, span{old.Lo, cut.Lo})
		}
		if cut.Hi < old.Hi || !s.mends(emptyRemnant) && cut.Hi == old.Hi {
			kept = append(kept, span{cut.Hi, old.Hi})
		}
	}
	s.spans = kept
}

// around returns the span that has x, or an empty one.
func (s *intervalSet) around(x int) span {
	for _, sp := range s.spans {
		if sp.Lo <= x && x < sp.Hi {
			return sp
		}
	}
	return span{}
}

func (s *intervalSet) contains(x int) bool { return s.around(x) != span{} }

func (s *intervalSet) hull() span { return span{s.spans[0].Lo, s.spans[len(s.spans)-1].Hi} }

func (s *intervalSet) covered() (n int) {
	for _, sp := range s.spans {
		n += sp.Hi - sp.Lo
	}
	return n
}

func intervalSetModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("intervalset", log, func(*mbt.T) *intervalSet { return &intervalSet{fixes: fixed} })
	observe(m, "spans", func(s *intervalSet) []span { return s.spans })
	observe(m, "covered", (*intervalSet).covered)
	draw := func(t *mbt.T) span {
		lo := t.Int("lo", 0, 99)
		return span{lo, t.Int("hi", lo+1, 100)}
	}
	m.Transition("add").Do(func(s *intervalSet, t *mbt.T) { s.add(draw(t)) })
	m.Transition("remove").Do(func(s *intervalSet, t *mbt.T) { s.remove(draw(t)) })
	m.Transition("contains").Do(func(s *intervalSet, t *mbt.T) { record(m, t, s.contains(t.Int("x", 0, 100))) })
	m.Transition("around").Do(func(s *intervalSet, t *mbt.T) { record(m, t, s.around(t.Int("x", 0, 100))) })
	m.Transition("hull").When("not empty", func(s *intervalSet) bool { return len(s.spans) > 0 }).
		Do(func(s *intervalSet, t *mbt.T) { record(m, t, s.hull()) })
	return m.Model
}
