package clockwork

import (
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// A fakeClock is what all versions have in common: the library's own type was once an interface, and
// is now a struct.
type fakeClock interface {
	clockwork.Clock
	Advance(time.Duration)
}

type spec struct {
	Now      time.Duration // since the start
	Received int
	// Due says that a period has ended since a tick was last received. Ticks that nobody receives in
	// time may be dropped, but not all of them.
	Due bool
}

type state struct {
	clock  fakeClock
	start  time.Time
	period time.Duration
	ticker clockwork.Ticker
	ref    *mbt.Reference[*spec]
}

// TestTicker checks that a fake clock adds up its advances, and that its ticker keeps to its period.
func TestTicker(t *testing.T) {
	m := mbt.New[*state]("clockwork")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		clock, period := clockwork.NewFakeClock(), drawSeconds(t, "period")
		ticker := clock.NewTicker(period)
		t.Cleanup(ticker.Stop)
		return &state{clock, clock.Now(), period, ticker, mbt.NewReference(t, "clock", &spec{})}
	})
	m.Transition("advance").Weight(2).Do(func(s *state, t *mbt.T) {
		by := drawSeconds(t, "seconds")
		s.ref.Call(t, func() { s.clock.Advance(by) }, func(c *spec, _ *mbt.T) {
			c.Due = c.Due || (c.Now+by)/s.period > c.Now/s.period
			c.Now += by
		})
	})
	m.Transition("now").Do(func(s *state, t *mbt.T) {
		var now time.Duration
		s.ref.Call(t, func() { now = s.clock.Since(s.start) }, func(c *spec, t *mbt.T) { mbt.Equal(t, "time", now, c.Now) })
	})
	m.Transition("receive a tick").Do(func(s *state, t *mbt.T) {
		s.ref.CallWhen(t, func(c *spec) bool { return c.Due }, func() {
			select {
			case <-s.ticker.Chan():
			case <-t.Context().Done():
			}
		}, func(c *spec, t *mbt.T) {
			c.Received++
			c.Due = false
			if c.Received > int(c.Now/s.period) {
				t.Errorf("%d ticks in %v", c.Received, c.Now)
			}
		})
	})
	trial.Run(t, m)
}

func drawSeconds(t *mbt.T, name string) time.Duration {
	return time.Duration(t.Int(name, 1, 3)) * time.Second
}
