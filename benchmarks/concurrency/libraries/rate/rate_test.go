package rate

import (
	"slices"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// The limiter gains one token in each tick.
const tick = time.Second

type state struct {
	limiter *rate.Limiter
	burst   int
	asked   []time.Time // when each request began that has been granted
}

// request makes a call that may be granted one event. It then checks the promise of a token bucket: no
// span of time holds more events than the burst, and one more for each tick. An event counts only if
// its whole call lies in the span, since it may have been granted at any moment of that call.
func (s *state) request(t *mbt.T, ask func() bool) {
	began, granted := time.Now(), false
	t.Call(func() { granted = ask() })
	if !granted {
		return
	}
	s.asked = append(s.asked, began)
	slices.SortFunc(s.asked, time.Time.Compare)
	now := time.Now()
	for i, from := range s.asked {
		events, span := len(s.asked)-i, now.Sub(from)
		if events > s.burst+int(span/tick) {
			t.Fatalf("%d events within %v, with a burst of %d", events, span, s.burst)
		}
	}
}

func TestLimiter(t *testing.T) {
	if !trial.Measured() {
		t.Skip("the newest release can still exceed its rate")
	}
	m := mbt.New[*state]("rate")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		burst := t.Int("burst", 1, 3)
		return &state{limiter: rate.NewLimiter(rate.Every(tick), burst), burst: burst}
	})
	m.Transition("allow").Weight(4).Do(func(s *state, t *mbt.T) { s.request(t, s.limiter.Allow) })
	m.Transition("wait").Do(func(s *state, t *mbt.T) {
		s.request(t, func() bool { return s.limiter.Wait(t.Context()) == nil })
	})
	m.Transition("reserve").Do(func(s *state, t *mbt.T) {
		s.request(t, func() bool {
			reservation := s.limiter.Reserve()
			time.Sleep(reservation.Delay())
			return reservation.OK()
		})
	})
	m.Transition("pause").Weight(2).Do(func(_ *state, t *mbt.T) {
		length := time.Duration(t.Int("ticks", 1, 3)) * tick
		t.Call(func() { time.Sleep(length) })
	})
	trial.Run(t, m, mbt.Synctest())
}
