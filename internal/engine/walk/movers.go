package walk

import (
	"container/heap"
	"math"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// stepTime is how much virtual time a step takes. If steps took no time, a Stay would never end
// while another instance can always move.
const stepTime = time.Millisecond

// An instanceSet holds the instances of a test. It keeps a separate list for each kind of work, so
// that the cost of a step does not depend on the number of instances.
type instanceSet struct {
	instances        []*Instance
	awake            []*Instance // those that may be picked, in no order
	resting          stayHeap    // those that are waiting out a Stay
	monitors         []*Instance
	withInvariants   []*Instance // those whose invariants are still to be checked
	hasEndChecks     bool
	numWithVariables int
	notTerminal      int           // how many, other than monitors, have not moved into a terminal state
	caught           *Instance     // the one whose last step ended in a Catch; it moves next if it can
	now              time.Duration // virtual time
	needsAfterStep   bool          // afterStep has work to do
	hitLoopLimit     bool          // the loop limit has excluded an edge from this step

	monitorStates []*graph.State // the states that the running monitor has been in since the last step
	monitorEdge   *graph.Edge
}

func (s *instanceSet) reset() {
	*s = instanceSet{
		instances: s.instances[:0], awake: s.awake[:0], resting: s.resting[:0],
		monitors: s.monitors[:0], withInvariants: s.withInvariants[:0], monitorStates: s.monitorStates,
	}
}

// AllTerminal reports whether every instance has moved into a final state that only
// self-loops leave.
func (s *instanceSet) AllTerminal() bool { return s.notTerminal == 0 }

// SeveralAwake reports whether more than one instance may be picked for the next step.
func (s *instanceSet) SeveralAwake() bool { return len(s.awake) > 1 }

// Awake returns the instances that may be picked for the next step, by their places.
func (s *instanceSet) Awake() []*Instance { return s.awake }

// Instance returns the instance with an ID, or nil.
func (s *instanceSet) Instance(id int32) *Instance {
	if int(id) < len(s.instances) {
		return s.instances[id]
	}
	return nil
}

// Instances returns the instances of the test so far, in the order of their launch.
func (s *instanceSet) Instances() []*Instance { return s.instances }

// A Picker chooses which instance to try next. Pick returns an Instance.Place below n.
type Picker interface {
	Pick(n int) int
}

// Mover finds an instance that can move, and its enabled edges, which stay valid
// until the next call. If there is none, it notes the dead ends and returns nil.
//
// It draws instances without replacement until one can move. That is uniform
// over those that can, and evaluates no more guards than it must.
func (w *Walker) Mover(p Picker) (*Instance, *EnabledSet) { return w.moverAmong(p, len(w.awake)) }

// SoleInstance is a fast path for drivers. It returns the only instance that may be picked, or nil
// if there is not exactly one, if AllTerminal is true, or if anything but its guards may exclude
// an edge. The driver then calls Evaluate in place of Mover, and MoverAfterSole if nothing is enabled.
func (w *Walker) SoleInstance() *Instance {
	if len(w.awake) != 1 || w.AllTerminal() || len(w.attempts) > 0 || w.cfg.LoopLimit > 0 {
		return nil
	}
	return w.awake[0]
}

// MoverAfterSole is like Mover, for a driver that has found that the SoleInstance cannot move.
func (w *Walker) MoverAfterSole(p Picker) (*Instance, *EnabledSet) { return w.moverAmong(p, 0) }

// moverAmong is like Mover, but assumes that the instances from w.awake[n] on cannot move.
func (w *Walker) moverAmong(p Picker, n int) (*Instance, *EnabledSet) {
	w.hitLoopLimit = false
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
			set := w.enabled(in)
			if len(set.Options) > 0 {
				return in, set
			}
			w.swap(i, n-1)
		}
		if !w.makeWay() {
			return nil, nil
		}
	}
}

// EachMover calls visit for every instance that can move, with an enabled set that is valid during
// the call. After a Catch it visits only the instance that caught the error, if that can move. If no
// instance can move, it notes the dead ends.
func (w *Walker) EachMover(visit func(*Instance, *EnabledSet)) {
	w.hitLoopLimit = false
	offer := func(in *Instance) bool {
		set := w.enabled(in)
		if len(set.Options) > 0 {
			visit(in, set)
		}
		return len(set.Options) > 0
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
		if !w.makeWay() {
			return
		}
	}
}

// makeWay is called when no instance can move. It reports whether one may be able to now, and otherwise
// notes the dead ends.
func (w *Walker) makeWay() bool {
	if w.settleForStep() || w.skipRest() || w.retry() || w.waitForBlocked() {
		return true
	}
	w.noteDeadEnds()
	return false
}

// enabled returns the edges that an instance may take now.
func (w *Walker) enabled(in *Instance) *EnabledSet {
	set := w.Evaluate(in)
	if len(w.attempts) > 0 || in.visits != nil {
		return w.withoutBarred(in, set)
	}
	return set
}

func (s *instanceSet) swap(i, j int) {
	s.awake[i], s.awake[j] = s.awake[j], s.awake[i]
	s.awake[i].place, s.awake[j].place = i, j
}

func (s *instanceSet) activate(in *Instance) {
	in.place, in.resting = len(s.awake), false
	s.awake = append(s.awake, in)
}

func (s *instanceSet) deactivate(in *Instance) {
	last := len(s.awake) - 1
	s.swap(in.place, last)
	s.awake, in.place = s.awake[:last], -1
}

// beginStay keeps an instance from being picked for a span of virtual time after its step.
func (s *instanceSet) beginStay(in *Instance, d time.Duration) {
	if d > 0 && in.live() {
		s.deactivate(in)
		in.resting, s.needsAfterStep = true, true
		in.until = saturatingAdd(saturatingAdd(s.now, stepTime), d)
		heap.Push(&s.resting, in)
	}
}

// tick advances virtual time by one step.
func (s *instanceSet) tick() { s.advanceTo(saturatingAdd(s.now, stepTime)) }

// skipRest advances virtual time to the end of the earliest Stay. It returns false if there is none.
func (w *Walker) skipRest() bool {
	if len(w.resting) == 0 {
		return false
	}
	if w.scheduler != nil {
		schedule.Current().Sleep(w.resting[0].until-w.now, "")
	} else if w.cfg.Bubble != nil {
		time.Sleep(w.resting[0].until - w.now)
	}
	w.advanceTo(w.resting[0].until)
	if w.cfg.Bubble != nil && w.calls != nil { // timers may have fired
		w.calls.unsettled = true
		w.Settle()
	}
	return true
}

func (s *instanceSet) advanceTo(now time.Duration) {
	for s.now = now; len(s.resting) > 0 && s.resting[0].until <= now; {
		s.activate(s.resting[0])
		heap.Pop(&s.resting)
	}
}

func saturatingAdd(t, d time.Duration) time.Duration { return t + min(d, math.MaxInt64-t) }

// A stayHeap holds the instances that are waiting out a Stay, ordered by when it ends.
type stayHeap []*Instance

func (h *stayHeap) Len() int           { return len(*h) }
func (h *stayHeap) Less(i, j int) bool { return (*h)[i].until < (*h)[j].until }
func (h *stayHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *stayHeap) Push(x any)         { *h = append(*h, x.(*Instance)) }
func (h *stayHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
