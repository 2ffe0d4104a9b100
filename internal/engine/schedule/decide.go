package schedule

import (
	"math/rand/v2"
	"slices"
)

const (
	// timeSlice is how many points in a row a goroutine usually passes while others could run.
	timeSlice = 1000
	// After fairAfter points with no progress, the decisions are fair, and are neither planned nor recorded.
	// An unfair schedule would make a spin lock look like a livelock.
	fairAfter = 20_000
	// Goroutines count as blocked for a moment after so many calls of Gosched, or so many points, with no
	// progress. They may be waiting for a timer or for the next step.
	spinningGoscheds, spinningPoints = 2000, 1_000_000
)

// progress is what has happened since a step began, a call returned or time passed.
type progress struct {
	epoch            int // counts those events
	points, goscheds int
	streak           int // the points of the last goroutine since it got the turn
	fair             rand.PCG
}

func (s *Scheduler) madeProgress() { s.epoch, s.points, s.goscheds = s.epoch+1, 0, 0 }

func (s *Scheduler) fairly(n int) int { return int(s.fair.Uint64() >> 32 % uint64(n)) }

func (s *Scheduler) onlySpins() bool {
	return s.points >= spinningPoints ||
		s.goscheds >= spinningGoscheds && !slices.ContainsFunc(s.runnable, func(g *Goroutine) bool { return g.spunIn != s.epoch })
}

// decide returns the goroutine that is to run, or the clock. It returns nil, and changes nothing, if all
// wait for time to pass.
func (s *Scheduler) decide() *Goroutine {
	walkWaits := s.walk.state == awaiting
	switch {
	case len(s.urgent) > 0:
		g := s.urgent[0]
		s.urgent = s.urgent[1:]
		return g
	case walkWaits && s.wait.awaited != nil && s.wait.awaited.state == ended:
		return s.walk
	case len(s.runnable) == 0 && !s.unblockLocks() && !s.unblockIdler() || s.onlySpins():
		if walkWaits && (s.wait.purpose == forIdle || s.wait.returned) {
			s.madeProgress()
			return s.walk
		}
		return nil
	}
	s.points, s.streak = s.points+1, s.streak+1
	last, usual := s.last, s.runnable[0]
	couldGoOn := last.state == runnable && !last.yields
	if couldGoOn && s.streak < timeSlice {
		usual = last
	}
	mayAdvance := s.clockMayOvertake()
	if len(s.runnable) == 1 && !mayAdvance {
		return usual
	}
	s.record.HadChoice = true
	if s.points > fairAfter {
		const meanSlice, pointsPerTimer = 32, 4096
		if mayAdvance && s.fairly(pointsPerTimer) == 0 {
			return &s.clock
		} else if s.fairly(meanSlice) == 0 {
			return s.runnable[0]
		}
		return usual
	}
	next := s.pick(usual, mayAdvance)
	if next == &s.clock {
		s.depart(last, Departure{Kind: Clock, Preempts: couldGoOn})
	} else if next != usual {
		s.depart(last, Departure{Kind: Run, To: next.name, Preempts: couldGoOn})
	}
	return next
}

func (s *Scheduler) choose(g *Goroutine, n int, site Site) int {
	s.countPoint(g, site)
	s.record.HadChoice = true
	if s.points > fairAfter {
		return s.fairly(n)
	}
	value := s.pickValue(g, n)
	if value != 0 {
		s.depart(g, Departure{Kind: Choose, Value: value})
		s.note(g, "%s", map[string]string{
			"select": "takes a later case of the select at ", "range": "ranges in another order at ", "random": "gets other random numbers at ",
		}[site.Operation()]+site.Line())
	}
	return value
}
