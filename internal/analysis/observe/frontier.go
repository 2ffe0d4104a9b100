package observe

import (
	"container/heap"
	"maps"
	"slices"
)

// A frontier decides which state is explored next. Until half of Limits.States is used, it picks
// the shallowest state. Breadth-first search alone would never get deep, so after that it takes
// from several queues in rotation. One queue has the states that the suite reached. Each variable
// also has a queue, of the states in which it has a value that no explored state has. So every
// state of a small machine is explored, however deep it lies.
type frontier struct {
	pending    []*state                 // states that are new or have a shorter path, and are not queued yet
	queues     []*stateQueue            // the first has all states, and the second those of the suite
	byVariable map[Variable]*stateQueue // a Variable with no name stands for the model's own state
	turn       int
}

// A stateQueue is a heap of states, the shallowest first.
type stateQueue struct {
	entries []queueEntry
	covered map[string]bool // the values in explored states
}

type queueEntry struct {
	*state
	depth int
	value string
}

func (q *stateQueue) Len() int      { return len(q.entries) }
func (q *stateQueue) Swap(i, j int) { q.entries[i], q.entries[j] = q.entries[j], q.entries[i] }
func (q *stateQueue) Push(x any)    { q.entries = append(q.entries, x.(queueEntry)) }

func (q *stateQueue) Less(i, j int) bool {
	a, b := q.entries[i], q.entries[j]
	return a.depth < b.depth || a.depth == b.depth && a.number < b.number
}

func (q *stateQueue) Pop() any {
	q.entries = q.entries[:len(q.entries)-1]
	return nil
}

// first returns the shallowest state that is still worth exploring, or nil.
func (q *stateQueue) first() *state {
	for ; len(q.entries) > 0; heap.Pop(q) {
		if e := q.entries[0]; !e.explored && !q.covered[e.value] {
			return e.state
		}
	}
	return nil
}

// forEachValue calls yield with the queue and the value of each variable in a state.
func (f *frontier) forEachValue(s *state, yield func(*stateQueue, string)) {
	visit := func(v Variable, value string) {
		if f.byVariable[v] == nil {
			f.byVariable[v] = &stateQueue{covered: map[string]bool{}}
			f.queues = append(f.queues, f.byVariable[v])
		}
		yield(f.byVariable[v], value)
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
	x.forEachValue(s, func(q *stateQueue, value string) { q.covered[value] = true })
}

// nextState returns the state to explore, or nil.
func (x *Explorer) nextState() *state {
	if x.queues == nil {
		x.queues, x.byVariable = []*stateQueue{{}, {}}, map[Variable]*stateQueue{}
	}
	for _, s := range x.pending {
		if s.explored || s.depth() >= x.Steps || !s.canMove() {
			continue
		}
		e := queueEntry{state: s, depth: s.depth()}
		heap.Push(x.queues[0], e)
		if s.inSuite {
			heap.Push(x.queues[1], e)
		}
		x.forEachValue(s, func(q *stateQueue, value string) {
			if !q.covered[value] {
				heap.Push(q, queueEntry{s, e.depth, value})
			}
		})
	}
	x.pending = x.pending[:0]
	shallowest := x.queues[0].first()
	if shallowest == nil || 2*x.Explored < x.States {
		return shallowest
	}
	x.completeDepth = min(x.completeDepth, shallowest.depth())
	for range x.queues[1:] {
		x.turn = x.turn%(len(x.queues)-1) + 1
		if s := x.queues[x.turn].first(); s != nil {
			return s
		}
	}
	return shallowest
}

func (s *Snapshot) canMove() bool {
	return slices.ContainsFunc(s.Instances, func(in Instance) bool {
		return slices.ContainsFunc(in.Outgoing, func(o Outgoing) bool { return o.WhyDisabled == "" })
	})
}
