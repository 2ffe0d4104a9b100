package hooks

import (
	"reflect"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// A rewritten select stays a select, so that its cases keep their meaning. But each case receives from a
// stand-in. One more case comes last, and its operand makes the real operation, and then makes the
// stand-in of the winner ready.

// A Selection is one execution of a select statement. It is nil if the statement can use the real channels.
type Selection struct {
	g          *schedule.Goroutine
	site       Site
	hasDefault bool
	cases      []reflect.SelectCase
	// deliver has a function for each case, which makes its stand-in ready.
	deliver []func(received reflect.Value, ok bool)
}

// Select begins a select statement.
func Select(s Site, hasDefault, hasSend bool) *Selection {
	g := schedule.Current()
	if g == nil && !hasSend {
		return nil
	}
	return &Selection{g: g, site: s, hasDefault: hasDefault}
}

// ReceiveCase returns the stand-in for <-c.
func ReceiveCase[T any](s *Selection, c <-chan T) <-chan T {
	if s == nil {
		return c
	}
	standIn := make(chan T, 1)
	s.add(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(c)}, func(received reflect.Value, ok bool) {
		if ok {
			v, _ := reflect.TypeAssert[T](received) // it fails only for a nil interface
			standIn <- v
		}
		close(standIn)
	})
	return standIn
}

// Case returns the stand-in for c <- v.
func (to Sender[T]) Case(v T, s *Selection) <-chan struct{} {
	standIn := make(chan struct{})
	s.add(reflect.SelectCase{Dir: reflect.SelectSend, Chan: reflect.ValueOf(to.c), Send: reflect.ValueOf(&v).Elem()}, func(reflect.Value, bool) { close(standIn) })
	return standIn
}

func (s *Selection) add(c reflect.SelectCase, deliver func(reflect.Value, bool)) {
	s.cases, s.deliver = append(s.cases, c), append(s.deliver, deliver)
}

// Decide makes the real operation. It returns a channel that is never ready.
func (s *Selection) Decide() <-chan struct{} {
	switch {
	case s == nil:
	case s.g == nil && s.hasDefault:
		s.selectWith(reflect.SelectCase{Dir: reflect.SelectDefault})
	case s.g == nil:
		s.selectWith(reflect.SelectCase{Dir: reflect.SelectRecv})
	default:
		s.g.Point(s.site.engine())
		for !s.poll() && !s.hasDefault && !s.block() {
		}
	}
	return nil
}

// selectWith selects among the cases and one more, and reports whether one of the cases has won.
func (s *Selection) selectWith(other reflect.SelectCase) bool {
	i, received, ok := reflect.Select(append(s.cases, other))
	if i < len(s.cases) {
		s.deliver[i](received, ok)
	}
	return i < len(s.cases)
}

// poll tries each case without blocking, from the one that the scheduler chooses.
func (s *Selection) poll() bool {
	first := s.g.Choose(len(s.cases), s.site.engine())
	for k := range s.cases {
		i := (first + k) % len(s.cases)
		var received reflect.Value
		var ok, won bool
		if c := &s.cases[i]; c.Dir == reflect.SelectSend {
			won = c.Chan.TrySend(c.Send)
		} else {
			received, ok = c.Chan.TryRecv()
			won = received.IsValid()
		}
		if won {
			s.deliver[i](received, ok)
			return true
		}
	}
	return false
}

func (s *Selection) block() bool {
	defer s.g.Woken()
	// To wait for a channel from outside the bubble would stall it. A context that outlives the test is
	// taken not to end during this select.
	for i, c := range s.cases {
		if _, isOuter := outerChannels.Load(c.Chan.UnsafePointer()); isOuter {
			s.cases[i].Chan = reflect.Zero(c.Chan.Type())
		}
	}
	won := s.selectWith(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(s.g.MayBlock(s.site.engine(), max(len(s.cases), 1)))})
	if !won {
		s.g.Interrupted()
	}
	return won
}
