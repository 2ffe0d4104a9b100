package singleflight

import (
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

var keys = []string{"a", "b"}

// A request is one call of Do or DoChan.
type request struct {
	key    string
	length time.Duration // of its function
	// forgotten counts the Forgets of the key that had returned when the request began. Those cannot
	// be what has let another function start beside this one.
	forgotten int
}

type state struct {
	group singleflight.Group

	mu                        sync.Mutex // The functions run inside calls, which overlap.
	running                   map[*request]bool
	forgetsBegun, forgetsDone map[string]int
}

// function returns what a request hands to the group. It checks that it runs alone for its key, unless
// a Forget may have come in between.
func (s *state) function(t *mbt.T, r *request) func() (any, error) {
	return func() (any, error) {
		s.mu.Lock()
		for other := range s.running {
			if other.key == r.key && s.forgetsBegun[r.key] == min(r.forgotten, other.forgotten) {
				t.Errorf("two functions run for the key %q, with no Forget between them", r.key)
			}
		}
		s.running[r] = true
		s.mu.Unlock()

		time.Sleep(r.length)

		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, r)
		return r.key, nil
	}
}

func TestGroup(t *testing.T) {
	m := mbt.New[*state]("singleflight")
	m.Clients(3)
	m.Setup(func(*mbt.T) *state {
		return &state{
			running:      map[*request]bool{},
			forgetsBegun: map[string]int{},
			forgetsDone:  map[string]int{},
		}
	})
	m.Transition("do").Weight(3).Do(func(s *state, t *mbt.T) {
		r := &request{key: mbt.Pick(t, "key", keys), length: time.Duration(t.Int("seconds", 0, 3)) * time.Second}
		r.forgotten = s.forgetsDone[r.key]
		byChannel := t.Bool("by channel")
		var result singleflight.Result
		t.Call(func() {
			if byChannel {
				result = <-s.group.DoChan(r.key, s.function(t, r))
			} else {
				result.Val, result.Err, _ = s.group.Do(r.key, s.function(t, r))
			}
		})
		mbt.Equal(t, "error", result.Err, nil)
		mbt.Equal(t, "value", result.Val, any(r.key))
	})
	m.Transition("forget").Do(func(s *state, t *mbt.T) {
		key := mbt.Pick(t, "key", keys)
		s.mu.Lock()
		s.forgetsBegun[key]++
		s.mu.Unlock()
		t.Call(func() { s.group.Forget(key) })
		s.forgetsDone[key]++
	})
	trial.Run(t, m, mbt.Synctest())
}
