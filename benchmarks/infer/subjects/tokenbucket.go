package subjects

import (
	"errors"
	"math"
	"time"

	"github.com/gombat/gombat/mbt"
)

const (
	idleTimeBanked  fault = iota // the time that a full bucket stands idle is credited later
	rateRetroactive              // a new rate also applies to the time before it was set
)

var errOverBurst = errors.New("more tokens than the bucket holds")

// A tokenBucket limits a rate. It starts full, and is refilled when it is used.
type tokenBucket struct {
	fixes
	burst       int
	rate        float64 // tokens a second
	tokens      float64 // at the time filled
	filled, now time.Duration
}

func (b *tokenBucket) available() float64 {
	return min(b.tokens+b.rate*(b.now-b.filled).Seconds(), float64(b.burst))
}

func (b *tokenBucket) refill() {
	if b.tokens < float64(b.burst) || b.mends(idleTimeBanked) {
		b.tokens, b.filled = b.available(), b.now
	}
}

func (b *tokenBucket) allow(n int) bool {
	b.refill()
	if float64(n) > b.tokens {
		return false
	}
	b.tokens -= float64(n)
	return true
}

// delay says how long it is until n tokens are there.
func (b *tokenBucket) delay(n int) (time.Duration, error) {
	if n > b.burst {
		return 0, errOverBurst
	}
	missing := float64(n) - b.available()
	if missing <= 0 {
		return 0, nil
	}
	return time.Duration(missing / b.rate * float64(time.Second)), nil
}

func (b *tokenBucket) setRate(rate float64) {
	if b.mends(rateRetroactive) {
		b.refill()
	}
	b.rate = rate
}

func tokenBucketModel(fixed fixes, log *transcript) mbt.Runnable {
	rate := func(t *mbt.T) float64 { return t.Float64("rate", 0.5, 20) }
	m := newModel("tokenbucket", log, func(t *mbt.T) *tokenBucket {
		burst := t.Int("burst", 1, 10)
		return &tokenBucket{fixes: fixed, burst: burst, rate: rate(t), tokens: float64(burst)}
	})
	// Rounded, so that the moment of a refill makes no difference in the last bits.
	observe(m, "available", func(b *tokenBucket) float64 { return math.Round(b.available()*1e6) / 1e6 })
	observe(m, "burst", func(b *tokenBucket) int { return b.burst })
	observe(m, "rate", func(b *tokenBucket) float64 { return b.rate })
	observe(m, "now", func(b *tokenBucket) time.Duration { return b.now })
	n := func(t *mbt.T) int { return t.Int("n", 1, 12) }
	m.Transition("advance").Do(func(b *tokenBucket, t *mbt.T) { b.now += time.Duration(t.Int("ms", 0, 5000)) * time.Millisecond })
	m.Transition("allow").Do(func(b *tokenBucket, t *mbt.T) { record(m, t, b.allow(n(t))) })
	m.Transition("setRate").Do(func(b *tokenBucket, t *mbt.T) { b.setRate(rate(t)) })
	m.Transition("delay").Catch(errOverBurst, "").Try(func(b *tokenBucket, t *mbt.T) error {
		d, err := b.delay(n(t))
		record(m, t, d.Round(time.Microsecond))
		return m.returned(err)
	})
	return m.Model
}
