package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Plan says how a test is to be scheduled. The zero value makes the usual decisions.
type Plan struct {
	// Departures are those of an earlier test, by its steps.
	Departures [][]Departure
	// Random asks for a random schedule. If there are Departures, it is one that is close to them.
	Random bool
	Seed   uint64
	// Prefix has the seeds of the first steps, if those are to be scheduled as they were in an earlier test.
	Prefix []uint64
}

// SeedOf returns the seed that decides a step.
func (p *Plan) SeedOf(step int) uint64 {
	if step < len(p.Prefix) {
		return p.Prefix[step]
	}
	return p.Seed
}

// A method is a way to make random decisions. None finds every bug, so the tests of a run mix them.
type method uint8

const (
	notRandom method = iota
	// partialOrder gives a goroutine a new random priority at each point. See Yuan, Yang and Gu, "Partial
	// Order Aware Concurrency Sampling", 2018.
	partialOrder
	// delaying keeps the priorities, but at a few points it puts a goroutine behind all others, however long
	// they run. It is like PCT (Burckhardt and others, 2010), with no need to know the length of a test.
	delaying
	// sticky mostly makes the usual decision, and otherwise picks any goroutine.
	sticky
)

var methodMix = [...]method{partialOrder, partialOrder, partialOrder, partialOrder, partialOrder, delaying, delaying, sticky}

// clockOdds has the chances, one for each test, that time passes at a point where it may.
var clockOdds = [...]float64{0, 0, 1. / 4, 1. / 16, 1. / 16, 1. / 64}

type strategy struct {
	method method
	random *rand.Rand
	source rand.PCG
	// odds is the chance that delaying or sticky acts at a point.
	odds, clockOdds float64
	lowest          float64 // the least priority so far
	planned         map[point]*plannedDeparture
}

// A point is where a departure applies, in the steps of the plan.
type point struct {
	step      int
	goroutine Name
	number    int
}

type plannedDeparture struct {
	Departure
	step    int
	reached bool
}

func (st *strategy) follow(plan Plan) {
	st.source.Seed(plan.Seed, 0)
	st.random = rand.New(&st.source)
	for step, departures := range plan.Departures {
		for _, d := range departures {
			if plan.Random && st.random.IntN(4) == 0 {
				d.Point += st.random.IntN(5) - 2
			}
			if st.planned == nil {
				st.planned = map[point]*plannedDeparture{}
			}
			if d.Kind != Await { // the walk's driver sees to those
				st.planned[point{step, d.Goroutine, d.Point}] = &plannedDeparture{Departure: d, step: step}
			}
		}
	}
}

// beginStep starts the random decisions afresh if a step has another seed than the one before it.
func (st *strategy) beginStep(plan *Plan, step int) {
	if step > 0 && plan.SeedOf(step) == plan.SeedOf(step-1) {
		return
	}
	st.source.Seed(plan.SeedOf(step), 1)
	switch {
	case plan.Random && len(st.planned) > 0:
		st.method, st.odds = sticky, 1./16
	case plan.Random:
		st.method, st.odds = methodMix[st.random.IntN(len(methodMix))], 1/float64(int(4)<<st.random.IntN(6))
		st.clockOdds = clockOdds[st.random.IntN(len(clockOdds))]
	}
}

// pick returns a runnable goroutine, or the clock if that may advance.
func (s *Scheduler) pick(usual *Goroutine, mayAdvance bool) *Goroutine {
	last := s.last
	if d := s.plannedFor(last); d != nil {
		if i := slices.IndexFunc(s.runnable, func(g *Goroutine) bool { return s.inPlan(g.name) == d.To }); d.Kind == Run && i >= 0 {
			return s.runnable[i]
		} else if d.Kind == Clock && mayAdvance {
			return &s.clock
		}
		s.diverge(d, "what was to run next could not")
	}
	if mayAdvance && s.clockOdds > 0 && s.random.Float64() < s.clockOdds {
		return &s.clock
	}
	switch s.method {
	case partialOrder:
		last.priority = s.random.Float64()
	case delaying:
		if last.state == runnable && (usual != last || s.random.Float64() < s.odds) {
			s.lowest--
			last.priority = s.lowest
		}
	case sticky:
		if usual != last && len(s.planned) == 0 || s.random.Float64() < s.odds {
			return s.runnable[s.random.IntN(len(s.runnable))]
		}
		return usual
	case notRandom:
		return usual
	}
	highest := s.runnable[0]
	for _, g := range s.runnable[1:] {
		if g.priority > highest.priority {
			highest = g
		}
	}
	return highest
}

func (s *Scheduler) pickValue(g *Goroutine, n int) int {
	if d := s.plannedFor(g); d != nil {
		if d.Kind == Choose && d.Value < n {
			return d.Value
		}
		s.diverge(d, "there was no such choice")
	}
	if s.method == notRandom || len(s.planned) > 0 && s.random.Float64() >= s.odds {
		return 0
	}
	return s.random.IntN(n)
}

// inPlan returns a name as the plan has it. The numbers of the steps differ once a replay has left one out.
func (s *Scheduler) inPlan(n Name) Name { return Name{s.planSteps[n.Step], n.Nth} }

// plannedFor returns the departure for the latest point of a goroutine, or nil.
func (s *Scheduler) plannedFor(g *Goroutine) *plannedDeparture {
	if len(s.planned) == 0 {
		return nil
	}
	d := s.planned[point{s.planSteps[g.step], s.inPlan(g.name), g.points}]
	if d == nil || d.reached {
		return nil
	}
	d.reached = true
	if at := g.site.String(); d.At != "" && d.At != at {
		s.diverge(d, "it was at another place: "+at)
	}
	return d
}

func (s *Scheduler) diverge(d *plannedDeparture, how string) {
	if s.record.Divergence == "" {
		s.record.Divergence = fmt.Sprintf("point %d of %s", d.Point, d.Goroutine.InStep(d.step))
		if d.At != "" {
			s.record.Divergence += " (" + d.At + ")"
		}
		s.record.Divergence += ": " + how
	}
}

// InStep describes a goroutine at a time when some step is the latest.
func (n Name) InStep(step int) string {
	switch {
	case n.IsCall():
		return fmt.Sprint("the call of step ", n.Step)
	case n.Nth > 0:
		return fmt.Sprintf("goroutine %d.%d in step %d", n.Step, n.Nth, step)
	}
	return fmt.Sprint("the action of step ", step)
}

// finishRecord returns the record, which has the first departure that was not reached as its divergence
// if there has been no other.
func (s *Scheduler) finishRecord() Record {
	for step, departures := range s.cfg.Plan.Departures {
		for _, d := range departures {
			if planned := s.planned[point{step, d.Goroutine, d.Point}]; planned != nil && !planned.reached {
				s.diverge(planned, "there was nothing to decide there")
			}
		}
	}
	return s.record
}
