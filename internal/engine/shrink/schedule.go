package shrink

import (
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
)

// Schedule is Shrink for the departures of a trace alone.
func Schedule(failing *trace.Trace, subject Subject) *trace.Trace {
	s := newShrinker(failing, subject)
	s.adopt(failing)
	for before := (*trace.Trace)(nil); s.best != before; {
		before = s.best
		s.dropDepartures()
	}
	return s.best
}

// Simpler returns the simpler of two traces, and the first if they are alike.
func Simpler(a, b *trace.Trace) *trace.Trace {
	if compare(b, a) < 0 {
		return b
	}
	return a
}

// dropDepartures removes runs of departures, from all of them down to each one. A schedule that switches
// away and back again needs both or neither, so the last runs are pairs at any offset.
func (s *shrinker) dropDepartures() {
	const mostPaired = 12
	count := func() int {
		all, _ := s.best.CountDepartures()
		return all
	}
	without := func(dropped func(int) bool) *trace.Trace {
		return s.best.WithDepartures(func(n int, _ *schedule.Departure) bool { return !dropped(n) })
	}
	if count() == 0 || s.try(s.best.WithDepartures(func(_ int, d *schedule.Departure) bool { return d.Kind == schedule.Await })) {
		return
	}
	for size := count(); size > 0 && !s.Spent(); size /= 2 {
		for end := count(); end > 0; end = min(end-size, count()) {
			s.try(without(func(n int) bool { return end-size <= n && n < end }))
		}
	}
	for first := 0; first < count() && count() <= mostPaired; first++ {
		for second := first + 1; second < count(); second++ {
			s.try(without(func(n int) bool { return n == first || n == second }))
		}
	}
}
