package observe

import (
	"container/heap"
	"maps"
	"slices"
)

// A frontier decides which state is explored next. For half of the limit that is the
// shallowest. If states are left then, breadth alone would never get far, so lanes take turns:
// one for the states of the suite, and one for each variable, with the states in
// which it has a value that no explored state has. So every state of a small machine gets
// explored, however deep it lies.
type frontier struct {
	fresh  []*state           // found, or found again by a shorter path, and not in the lanes yet
	lanes  []*lane            // the first has all states, and the second those of the suite
	byName map[Variable]*lane // one with no name stands for its model's own states
	turn   int
}

// A lane is a heap of states, the shallowest first.
type lane struct {
	entries []entry
	covered map[string]bool // the values in explored states
}

type entry struct {
	*state
	depth int
	value string
}

func (l *lane) Len() int      { return len(l.entries) }
func (l *lane) Swap(i, j int) { l.entries[i], l.entries[j] = l.entries[j], l.entries[i] }
func (l *lane) Push(x any)    { l.entries = append(l.entries, x.(entry)) }

func (l *lane) Less(i, j int) bool {
	a, b := l.entries[i], l.entries[j]
	return a.depth < b.depth || a.depth == b.depth && a.number < b.number
}

func (l *lane) Pop() any {
	l.entries = l.entries[:len(l.entries)-1]
	return nil
}

// first returns the shallowest state that is still worth exploring, or nil.
func (l *lane) first() *state {
	for ; len(l.entries) > 0; heap.Pop(l) {
		if e := l.entries[0]; !e.explored && !l.covered[e.value] {
			return e.state
		}
	}
	return nil
}

// values yields the lanes of a state's variables, each with the value.
func (f *frontier) values(s *state, yield func(*lane, string)) {
	visit := func(v Variable, value string) {
		if f.byName[v] == nil {
			f.byName[v] = &lane{covered: map[string]bool{}}
			f.lanes = append(f.lanes, f.byName[v])
		}
		yield(f.byName[v], value)
	}
	for _, in := range s.Instances {
		visit(Variable{Model: in.Ref.Model}, in.State)
		for _, name := range slices.Sorted(maps.Keys(in.Values)) {
			visit(Variable{in.Ref.Model, name}, in.Values[name])
		}
	}
}

func (x *Explorer) markExplored(s *state) {
	s.explored = true
	x.Explored++
	x.values(s, func(l *lane, value string) { l.covered[value] = true })
}

// next returns the state to explore, or nil.
func (x *Explorer) next() *state {
	if x.lanes == nil {
		x.lanes, x.byName = []*lane{{}, {}}, map[Variable]*lane{}
	}
	for _, s := range x.fresh {
		if s.explored || s.depth() >= x.Steps || !s.canMove() {
			continue
		}
		e := entry{state: s, depth: s.depth()}
		if heap.Push(x.lanes[0], e); s.initial {
			heap.Push(x.lanes[1], e)
		}
		x.values(s, func(l *lane, value string) {
			if !l.covered[value] {
				heap.Push(l, entry{s, e.depth, value})
			}
		})
	}
	x.fresh = x.fresh[:0]
	shallowest := x.lanes[0].first()
	if shallowest == nil || 2*x.Explored < x.States {
		return shallowest
	}
	x.proved = min(x.proved, shallowest.depth())
	for range x.lanes[1:] {
		x.turn = x.turn%(len(x.lanes)-1) + 1
		if s := x.lanes[x.turn].first(); s != nil {
			return s
		}
	}
	return shallowest
}

func (s *Snapshot) canMove() bool {
	return slices.ContainsFunc(s.Instances, func(in Instance) bool {
		return slices.ContainsFunc(in.Offers, func(o Offer) bool { return o.Obstacle == "" })
	})
}
