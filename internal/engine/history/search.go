package history

import "slices"

const (
	// maxPending is how many calls may run at once, since a config has a bit for each.
	maxPending = 64
	// maxWork bounds the effects and comparisons for one call that returns.
	maxWork = 1 << 17
	// A config is looked up by its hash in a set of more than fewConfigs.
	fewConfigs = 12
)

// A config stands for the orders that have placed the same pending calls, and lead to one state.
type config struct {
	state  State
	placed uint64 // by slot
	last   *link  // one of those orders
}

// A link is the last call of an order.
type link struct {
	op     *Op
	before *link
	length int
}

func (l *link) len() int {
	if l == nil {
		return 0
	}
	return l.length
}

// A search holds the memory that each call's return reuses.
type search struct {
	// open has the configs that lack the returning call, and done those that have it.
	open, done configSet
	states     []State
	work       int
}

// end replaces the configs by those in which a call that returns has been placed.
func (h *History) end(at *point, e event) {
	slot := slices.Index(at.pending, e.op)
	bit := uint64(1) << slot
	h.open.reset(h.open.configs[:0])
	h.done.reset(nil) // a point keeps them
	h.work = 0
	for _, c := range at.configs {
		// Configs that were distinct stay so, which saves comparing them.
		if c.placed&bit == 0 {
			h.open.configs = append(h.open.configs, c)
		} else {
			h.done.configs = append(h.done.configs, config{c.state, c.placed &^ bit, c.last})
		}
	}
	for i := 0; i < len(h.open.configs) && !h.tooLarge; i++ {
		c := h.open.configs[i]
		if e.op.Optional {
			h.add(&h.done, c)
		}
		for k, op := range at.pending {
			if op != nil && c.placed>>k&1 == 0 {
				h.place(c, op, 1<<k, op == e.op)
			}
		}
	}
	at.configs = h.done.configs
	if len(at.configs) == 0 && !h.tooLarge {
		at.violation = violation(h.open.configs, at.pending, e.op)
	}
	at.pending[slot] = nil
}

// place adds the configs in which a pending call follows an order.
func (h *History) place(c config, op *Op, bit uint64, returning bool) {
	var listed bool
	h.states, listed = op.Effect.Apply(c.state, h.states[:0])
	h.work += 1 + len(h.states)
	h.tooLarge = h.tooLarge || !listed || h.work > maxWork
	for _, state := range h.states {
		last := &link{op, c.last, c.last.len() + 1}
		if returning {
			h.add(&h.done, config{state, c.placed, last})
		} else {
			h.add(&h.open, config{state, c.placed | bit, last})
		}
	}
}

// violation describes the longest of the orders after which a returning call does not fit.
func violation(configs []config, pending []*Op, returning *Op) *Violation {
	longest := slices.MaxFunc(configs, func(a, b config) int { return a.last.len() - b.last.len() })
	v := &Violation{State: longest.state, Next: []*Op{returning}, last: longest.last}
	for slot, op := range pending {
		if op != nil && op != returning && !op.Optional && longest.placed>>slot&1 == 0 {
			v.Next = append(v.Next, op)
		}
	}
	return v
}

type configSet struct {
	configs []config
	byHash  map[[2]uint64][]State // those of configs[:hashed], by their placed calls and their hash
	hashed  int
}

func (s *configSet) reset(configs []config) { *s = configSet{configs: configs} }

// add adds a config to a set, unless an equal one is there.
func (h *History) add(s *configSet, c config) {
	if len(s.configs) <= fewConfigs {
		if !slices.ContainsFunc(s.configs, func(o config) bool { return o.placed == c.placed && h.spec.Equal(o.state, c.state) }) {
			s.configs = append(s.configs, c)
		}
		return
	}
	if s.byHash == nil {
		s.byHash = map[[2]uint64][]State{}
	}
	for _, o := range s.configs[s.hashed:] {
		key := [2]uint64{o.placed, h.spec.Hash(o.state)}
		s.byHash[key] = append(s.byHash[key], o.state)
	}
	key := [2]uint64{c.placed, h.spec.Hash(c.state)}
	alike := s.byHash[key]
	h.work += len(alike)
	if !slices.ContainsFunc(alike, func(o State) bool { return h.spec.Equal(o, c.state) }) {
		s.configs, s.byHash[key] = append(s.configs, c), append(alike, c.state)
	}
	s.hashed = len(s.configs)
}
