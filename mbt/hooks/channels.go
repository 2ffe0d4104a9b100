package hooks

import "github.com/gombat/gombat/internal/engine/schedule"

// Receive is <-c.
func Receive[T any](c <-chan T, s Site) T {
	v, _ := ReceiveOK(c, s)
	return v
}

// ReceiveOK is <-c with two results.
func ReceiveOK[T any](c <-chan T, s Site) (v T, ok bool) {
	g := schedule.Current()
	if g == nil {
		v, ok = <-c
		return v, ok
	}
	g.Point(s.engine())
	return receive(g, c, s)
}

func receive[T any](g *schedule.Goroutine, c <-chan T, s Site) (v T, ok bool) {
	select {
	case v, ok = <-c:
	case <-g.MayBlock(s.engine(), 1):
		g.Interrupted()
	}
	g.Woken()
	return v, ok
}

// A Sender is a channel that is about to be sent to. The value is given apart, so that it need only be
// assignable to T.
type Sender[T any] struct{ c chan<- T }

// To begins c <- v.
func To[T any](c chan<- T) Sender[T] { return Sender[T]{c} }

// Send completes c <- v.
func (to Sender[T]) Send(v T, s Site) {
	g := schedule.Current()
	if g == nil {
		to.c <- v
		return
	}
	g.Point(s.engine())
	defer g.Woken() // also after the panic of a closed channel
	select {
	case to.c <- v:
	case <-g.MayBlock(s.engine(), 1):
		g.Interrupted()
	}
}

// A ChannelRange is a range loop over a channel.
type ChannelRange[T any] struct {
	c    <-chan T
	site Site
}

// RangeChannel begins a loop, and returns the zero value of its variable.
func RangeChannel[T any](c <-chan T, s Site) (loop ChannelRange[T], zero T) {
	return ChannelRange[T]{c, s}, zero
}

// Next sets the variable, unless the loop is over.
func (r ChannelRange[T]) Next(variable *T) bool {
	v, ok := ReceiveOK(r.c, r.site)
	if ok {
		*variable = v
	}
	return ok
}
