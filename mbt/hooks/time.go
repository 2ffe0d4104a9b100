package hooks

import (
	"time"

	"github.com/gombat/gombat/internal/engine/schedule"
)

func setTimer(timer any, after, period time.Duration) {
	if g := schedule.Current(); g != nil {
		g.SetTimer(timer, after, period)
	}
}

func (s Site) callback(f func()) func() {
	if g := schedule.Current(); g != nil {
		return g.Callback(f, s.engine())
	}
	return f
}

// Sleep is time.Sleep.
func (s Site) Sleep(d time.Duration) {
	if g := schedule.Current(); g != nil {
		g.Sleep(d, s.engine())
	} else {
		time.Sleep(d)
	}
}

// After is time.After.
func (Site) After(d time.Duration) <-chan time.Time {
	setTimer(nil, d, 0)
	return time.After(d)
}

// Tick is time.Tick.
func (Site) Tick(d time.Duration) <-chan time.Time {
	setTimer(nil, d, d)
	return time.Tick(d)
}

// NewTimer is time.NewTimer.
func (Site) NewTimer(d time.Duration) *time.Timer {
	timer := time.NewTimer(d)
	setTimer(timer, d, 0)
	return timer
}

// NewTicker is time.NewTicker.
func (Site) NewTicker(d time.Duration) *time.Ticker {
	ticker := time.NewTicker(d)
	setTimer(ticker, d, d)
	return ticker
}

// AfterFunc is time.AfterFunc.
func (s Site) AfterFunc(d time.Duration, f func()) *time.Timer {
	timer := time.AfterFunc(d, s.callback(f))
	setTimer(timer, d, 0)
	return timer
}

// A TimerAt has the methods of a time.Timer.
type TimerAt struct {
	timer *time.Timer
	site  Site
}

// Timer wraps a time.Timer.
func Timer(timer *time.Timer, s Site) TimerAt { return TimerAt{timer, s} }

// Stop calls that method.
func (t TimerAt) Stop() bool {
	t.site.Yield()
	setTimer(t.timer, 0, 0)
	return t.timer.Stop()
}

// Reset calls that method.
func (t TimerAt) Reset(d time.Duration) bool {
	t.site.Yield()
	setTimer(t.timer, d, 0)
	return t.timer.Reset(d)
}

// A TickerAt has the methods of a time.Ticker.
type TickerAt struct{ ticker *time.Ticker }

// Ticker wraps a time.Ticker.
func Ticker(ticker *time.Ticker, _ Site) TickerAt { return TickerAt{ticker} }

// Stop calls that method.
func (t TickerAt) Stop() {
	setTimer(t.ticker, 0, 0)
	t.ticker.Stop()
}

// Reset calls that method.
func (t TickerAt) Reset(d time.Duration) {
	setTimer(t.ticker, d, d)
	t.ticker.Reset(d)
}
