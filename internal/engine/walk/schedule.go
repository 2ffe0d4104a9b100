package walk

import (
	"container/heap"
	"math"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
)

// stepTime is how much virtual time a step takes. If it took none, an instance
// would rest for ever beside one that can always move.
const stepTime = time.Millisecond

// A instanceSet is the instances of a test, listed by what must be done with them, so
// that a step costs the same however many there are.
type instanceSet struct {
	instances      []*Instance
	awake          []*Instance // those that may be picked, in no order
	resting        restHeap
	monitors       []*Instance
	checked        []*Instance // the live ones with invariants
	observed       int         // how many have variables
	notTerminal    int
	caught         *Instance // it goes next, if it can
	now            time.Duration
	needsAfterStep bool // a step needs more than its action and its counts
	limited        bool // the loop limit has held an edge back from this step

	seen        []*graph.State // by the running monitor, after this step
	monitorEdge *graph.Edge
}

func (c *instanceSet) reset() {
	*c = instanceSet{
		instances: c.instances[:0], awake: c.awake[:0], resting: c.resting[:0],
		monitors: c.monitors[:0], checked: c.checked[:0], seen: c.seen,
	}
}

// AllTerminal reports whether every instance has moved into a final state that only
// self-loops leave.
func (c *instanceSet) AllTerminal() bool { return c.notTerminal == 0 }

// SeveralAwake reports whether several instances are awake.
func (c *instanceSet) SeveralAwake() bool { return len(c.awake) > 1 }

// Instance returns the instance with an ID, or nil.
func (c *instanceSet) Instance(id int32) *Instance {
	if int(id) < len(c.instances) {
		return c.instances[id]
	}
	return nil
}

// Instances returns the instances of the test so far, in the order of their launch.
func (c *instanceSet) Instances() []*Instance { return c.instances }

// A Picker chooses among the first n instances that are awake.
type Picker interface {
	Pick(n int) int
}

// Mover finds an instance that can move, and its enabled edges, which stay valid
// until the next call. If there is none, it notes the dead ends and returns nil.
//
// It draws instances without replacement until one can move. That is uniform
// over those that can, and evaluates no more guards than it must.
func (w *Walker) Mover(p Picker) (*Instance, *EnabledSet) { return w.moverAmong(p, len(w.awake)) }

// SoleInstance returns the only instance that could move, if its guards alone decide how, and it
// has not settled. A driver in a hurry then calls Evaluate in place of Mover, and
// AfterLone if nothing is enabled.
func (w *Walker) SoleInstance() *Instance {
	if len(w.awake) != 1 || w.AllTerminal() || len(w.attempts) > 0 || w.cfg.LoopLimit > 0 {
		return nil
	}
	return w.awake[0]
}

// MoverAfterSole is Mover when the lone instance is stuck.
func (w *Walker) MoverAfterSole(p Picker) (*Instance, *EnabledSet) { return w.moverAmong(p, 0) }

// moverAmong is Mover when all but the first n that are awake are known to be stuck.
func (w *Walker) moverAmong(p Picker, n int) (*Instance, *EnabledSet) {
	w.limited = false
	for ; ; n = len(w.awake) {
		for first := true; n > 0; n, first = n-1, false {
			i := 0
			if n > 1 {
				if first && w.caught != nil && w.caught.place >= 0 {
					i = w.caught.place
				} else {
					i = p.Pick(n)
				}
			}
			in := w.awake[i]
			menu := w.enabled(in)
			if len(menu.Options) > 0 {
				return in, menu
			}
			w.swap(i, n-1)
		}
		if !w.skipRest() && !w.retry() {
			w.noteDeadEnds()
			return nil, nil
		}
	}
}

// EachMover calls visit for every instance that can move, with a menu that is valid during the
// call. After a Catch that is only the instance which caught, if it can move. If none can, it
// notes the dead ends.
func (w *Walker) EachMover(visit func(*Instance, *EnabledSet)) {
	w.limited = false
	offer := func(in *Instance) bool {
		menu := w.enabled(in)
		if len(menu.Options) > 0 {
			visit(in, menu)
		}
		return len(menu.Options) > 0
	}
	for {
		if w.caught != nil && w.caught.place >= 0 && offer(w.caught) {
			return
		}
		found := false
		for _, in := range w.awake {
			found = in != w.caught && offer(in) || found
		}
		if found {
			return
		}
		if !w.skipRest() && !w.retry() {
			w.noteDeadEnds()
			return
		}
	}
}

// enabled returns the edges that an instance may take now.
func (w *Walker) enabled(in *Instance) *EnabledSet {
	menu := w.Evaluate(in)
	if len(w.attempts) > 0 || in.visits != nil {
		return w.withoutBarred(in, menu)
	}
	return menu
}

func (c *instanceSet) swap(i, j int) {
	c.awake[i], c.awake[j] = c.awake[j], c.awake[i]
	c.awake[i].place, c.awake[j].place = i, j
}

func (c *instanceSet) activate(in *Instance) {
	in.place, in.resting = len(c.awake), false
	c.awake = append(c.awake, in)
}

func (c *instanceSet) deactivate(in *Instance) {
	last := len(c.awake) - 1
	c.swap(in.place, last)
	c.awake, in.place = c.awake[:last], -1
}

// rest takes an instance out of the walk for a while after its step.
func (c *instanceSet) rest(in *Instance, d time.Duration) {
	if d > 0 && in.live() {
		c.deactivate(in)
		in.resting, c.needsAfterStep = true, true
		in.until = later(later(c.now, stepTime), d)
		heap.Push(&c.resting, in)
	}
}

// tick lets the time of a step pass.
func (c *instanceSet) tick() { c.advanceTo(later(c.now, stepTime)) }

// skipRest moves the clock to the end of the next rest, if an instance is resting.
func (w *Walker) skipRest() bool {
	if len(w.resting) == 0 {
		return false
	}
	if w.cfg.Bubble != nil {
		time.Sleep(w.resting[0].until - w.now)
	}
	w.advanceTo(w.resting[0].until)
	return true
}

func (c *instanceSet) advanceTo(now time.Duration) {
	for c.now = now; len(c.resting) > 0 && c.resting[0].until <= now; {
		c.activate(c.resting[0])
		heap.Pop(&c.resting)
	}
}

func later(t, d time.Duration) time.Duration { return t + min(d, math.MaxInt64-t) }

// A restHeap holds the resting instances, the next to wake first.
type restHeap []*Instance

func (h *restHeap) Len() int           { return len(*h) }
func (h *restHeap) Less(i, j int) bool { return (*h)[i].until < (*h)[j].until }
func (h *restHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *restHeap) Push(x any)         { *h = append(*h, x.(*Instance)) }
func (h *restHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
