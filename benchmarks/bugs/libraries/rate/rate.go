// Package rate describes the limiter of golang.org/x/time v0.3.0.
//
// With a limit of zero, the limiter ignores its tokens and spends its burst size in their place,
// which it never gets back. The report is issue 68541 of golang/go, and v0.7.0 has the fix. The
// shortest trace makes a limiter with limit 0 and burst 1, allows one event, and asks for the burst.
package rate

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// A bucket counts whole tokens and whole seconds, so that no rounding can come between
// it and the limiter.
type bucket struct {
	sut                  *rate.Limiter
	now                  time.Time
	limit, burst, tokens int
}

// Spec describes a limiter that is compared with the token bucket of its documentation.
func Spec() trial.Machine {
	type args = []trial.Arg[*bucket]
	limit, burst := trial.Arg[*bucket]{Name: "limit", Hi: 10}, trial.Arg[*bucket]{Name: "burst", Hi: 20}
	return &trial.Spec[*bucket]{
		Name:      "limiter",
		SetupArgs: args{limit, burst},
		Setup: func(v trial.Values) *bucket {
			return &bucket{sut: rate.NewLimiter(rate.Limit(v[0]), v[1]), now: time.Unix(0, 0), limit: v[0], burst: v[1], tokens: v[1]}
		},
		Actions: []trial.Action[*bucket]{
			{Name: "allow", Args: args{{Name: "n", Lo: 1, Hi: 10}}, Do: func(b *bucket, v trial.Values) error {
				want := v[0] <= b.tokens
				if want {
					b.tokens -= v[0]
				}
				return trial.Expect("allowed", b.sut.AllowN(b.now, v[0]), want)
			}},
			{Name: "wait", Args: args{{Name: "seconds", Lo: 1, Hi: 5}}, Do: func(b *bucket, v trial.Values) error {
				b.now = b.now.Add(time.Duration(v[0]) * time.Second)
				b.tokens = min(b.tokens+v[0]*b.limit, b.burst)
				return nil
			}},
			{Name: "set limit", Args: args{limit}, Do: func(b *bucket, v trial.Values) error {
				b.sut.SetLimitAt(b.now, rate.Limit(v[0]))
				b.limit = v[0]
				return nil
			}},
			{Name: "set burst", Args: args{burst}, Do: func(b *bucket, v trial.Values) error {
				b.sut.SetBurstAt(b.now, v[0])
				b.burst, b.tokens = v[0], min(b.tokens, v[0])
				return nil
			}},
			{Name: "burst", Do: func(b *bucket, _ trial.Values) error { return trial.Expect("burst", b.sut.Burst(), b.burst) }},
		},
	}
}
