package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

type errorList struct{ messages []string }

func (e *errorList) Error() string { return strings.Join(e.messages, "; ") }
func (e *errorList) add()          { e.messages = append(e.messages, "x") }

type lockedErrorList struct {
	mu   sync.Mutex
	list errorList
}

func (e *lockedErrorList) Error() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.list.Error()
}

// A codedError matches every error, by errors.Is.
type codedError struct{ code int }

func (codedError) Error() string { return "coded" }
func (codedError) Is(error) bool { return true }

type vertex struct {
	weight int
	edges  map[*vertex]bool
}

// An identified equals only itself.
type identified struct{ n int }

func (a *identified) Equal(b *identified) bool { return a == b }

// An errorHolder compares its error by address.
type errorHolder struct{ err error }

func (a errorHolder) Equal(b errorHolder) bool { return errors.Is(a.err, b.err) }

// variableModel returns a model whose state is also its variable "v".
func variableModel[V any](build func() V) (*mbt.Model[*V], *mbt.Var[V]) {
	m := mbt.New[*V]("snapshot")
	m.Setup(func(*mbt.T) *V { return new(build()) })
	return m, mbt.Observe(m, "v", func(s *V) V { return *s })
}

// assignsSees checks that Assigns passes a step that does nothing, and fails one that makes the change.
func assignsSees[V any](t *testing.T, name string, build func() (v V, change func(*V)), want string) {
	t.Run(name, func(t *testing.T) {
		var change func(*V)
		m, v := variableModel(func() (value V) {
			value, change = build()
			return value
		})
		m.Transition("idle").Assigns().Do(func(_ *V, t *mbt.T) { v.Want(t, v.Old(t)) })
		passingRun(t, m, mbt.Tests(2), mbt.Steps(3))

		m, _ = variableModel(func() (value V) {
			value, change = build()
			return value
		})
		m.Transition("change").Assigns().Do(func(s *V, _ *mbt.T) { change(s) })
		mustMention(t, soleFailure(t, m, mbt.Tests(2)).Message, `change changed variable "v"`, want)
	})
}

func TestAssignsSeesAChangeBehindAnError(t *testing.T) {
	assignsSees(t, "itself", func() (*errorList, func(**errorList)) {
		return &errorList{}, func(e **errorList) { (*e).add() }
	}, "v (in an error): now x, was")
	for name, hold := range map[string]func(*errorList) any{
		"interface":       func(e *errorList) any { return e },
		"field":           func(e *errorList) any { return struct{ e *errorList }{e} },
		"slice":           func(e *errorList) any { return []error{io.EOF, e} },
		"map":             func(e *errorList) any { return map[int]error{1: e} },
		"key":             func(e *errorList) any { return map[error]int{e: 1} },
		"wrapped":         func(e *errorList) any { return errors.Join(io.EOF, fmt.Errorf("in: %w", e)) },
		"an Equal method": func(e *errorList) any { return errorHolder{e} },
		"atomic.Pointer": func(e *errorList) any {
			var p atomic.Pointer[errorList]
			p.Store(e)
			return &p
		},
	} {
		assignsSees(t, name, func() (any, func(*any)) {
			e := &errorList{}
			return hold(e), func(*any) { e.add() }
		}, "now x, was")
	}
	assignsSees(t, "with a lock", func() (any, func(*any)) {
		e := &lockedErrorList{}
		return e, func(*any) { e.list.add() }
	}, `now "x", was ""`)
	assignsSees(t, "wrapping it", func() (any, func(*any)) {
		return io.EOF, func(e *any) { *e = fmt.Errorf("read: %w", io.EOF) }
	}, "now read: EOF, was EOF")
	assignsSees(t, "an Is method", func() (any, func(*any)) {
		return codedError{1}, func(e *any) { *e = codedError{2} }
	}, "v.code: now 2, was 1")
}

func TestAssignsSeesAChangeBehindAKey(t *testing.T) {
	type edge struct{ from, to *vertex }
	for name, hold := range map[string]func(*vertex) any{
		"pointer":   func(v *vertex) any { return map[*vertex]bool{v: true, {}: true, nil: true} },
		"struct":    func(v *vertex) any { return map[edge]bool{{to: v}: true} },
		"array":     func(v *vertex) any { return map[[2]*vertex]bool{{nil, v}: true} },
		"interface": func(v *vertex) any { return map[any]bool{edge{from: nil, to: v}: true, nil: true} },
		"clique": func(v *vertex) any {
			v.edges = map[*vertex]bool{v: true}
			for range 12 {
				v.edges[&vertex{edges: v.edges}] = true
			}
			return map[*vertex]bool{{edges: v.edges}: true}
		},
		"sync.Map": func(v *vertex) any {
			var m sync.Map
			m.Store(v, true)
			return &m
		},
	} {
		assignsSees(t, name, func() (any, func(*any)) {
			v := &vertex{}
			return hold(v), func(*any) { v.weight++ }
		}, "v (in a key")
	}
	assignsSees(t, "Equal by address", func() (map[*identified]bool, func(*map[*identified]bool)) {
		key := &identified{}
		return map[*identified]bool{key: true}, func(*map[*identified]bool) { key.n++ }
	}, "now &{n: 1}, was &{n: 0}")
}

func TestOfSeveralChangedKeysTheSameIsAlwaysShown(t *testing.T) {
	m, _ := variableModel(func() map[*vertex]bool {
		return map[*vertex]bool{{weight: 1}: true, {weight: 2}: true, {weight: 3}: true}
	})
	m.Transition("change").Assigns().Do(func(s *map[*vertex]bool, _ *mbt.T) {
		for v := range *s {
			v.weight++
		}
	})
	first := soleFailure(t, m).Message
	for range 20 {
		mustBe(t, "message", soleFailure(t, m).Message, first)
	}
}

func TestOldKeepsSentinelsAndKeys(t *testing.T) {
	type state struct {
		err   error
		coded *codedError
		set   map[*vertex]bool
	}
	joined, coded := errors.Join(io.EOF, context.Canceled), &codedError{}
	for _, sentinel := range []error{io.EOF, context.DeadlineExceeded, net.ErrClosed, joined} {
		m, v := variableModel(func() state { return state{sentinel, coded, map[*vertex]bool{{}: true}} })
		m.Transition("replace").Do(func(s *state, t *mbt.T) {
			var removed *vertex
			for removed = range s.set {
				removed.weight++
			}
			added := &vertex{}
			s.set = map[*vertex]bool{added: true}

			old := v.Old(t)
			mbt.Equal(t, "same errors", old.err == sentinel && old.coded == coded, true) //nolint:errorlint // The address is what is tested.
			old.set[added] = true
			delete(old.set, removed)
			v.Want(t, old)
		})
		passingRun(t, m, mbt.Tests(2), mbt.Steps(3))
	}
}

func TestOldHasTheOldContentsOfAnError(t *testing.T) {
	list, v := variableModel(func() *errorList { return &errorList{} })
	list.Transition("add").Do(func(s **errorList, t *mbt.T) {
		want := v.Old(t)
		want.add()
		mbt.Equal(t, "length", len((*s).messages), len(want.messages)-1)
		(*s).add()
		v.Want(t, want)
	})
	passingRun(t, list, mbt.Tests(2), mbt.Steps(3))

	var inner *errorList
	joined, w := variableModel(func() error {
		inner = &errorList{}
		return errors.Join(io.EOF, inner)
	})
	joined.Transition("add").Do(func(s *error, t *mbt.T) {
		before := (*s).Error()
		inner.add()
		mbt.Equal(t, "text", w.Old(t).Error(), before)
		mbt.Equal(t, "cause", w.Old(t), io.EOF)
	})
	passingRun(t, joined, mbt.Tests(2), mbt.Steps(3))
}

type session struct {
	mu       sync.Mutex
	requests map[int]int
}

type sessionError struct {
	session *session
	cause   error
}

func (e *sessionError) Error() string { return e.cause.Error() }

// With -race, this also shows that the objects are not read.
func TestLiveObjectsBehindErrorsAndKeysCountByAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	live := &session{requests: map[int]int{}}
	serve := func() {
		live.mu.Lock()
		defer live.mu.Unlock()
		live.requests[0]++
		_, cancel := context.WithCancel(t.Context())
		cancel()
	}
	var background sync.WaitGroup
	t.Cleanup(background.Wait)
	background.Go(func() {
		_, _ = listener.Accept() // It ends when a step closes the listener.
		for t.Context().Err() == nil {
			serve()
			time.Sleep(10 * time.Microsecond)
		}
	})
	m, v := variableModel(func() []any {
		return []any{
			&sessionError{live, &net.OpError{Op: "accept", Addr: listener.Addr(), Err: net.ErrClosed}},
			map[any]bool{live: true, listener: true, t.Context(): true},
		}
	})
	m.Transition("serve").Assigns().Do(func(_ *[]any, t *mbt.T) {
		_ = listener.Close()
		serve()
		v.Want(t, v.Old(t))
	})
	passingRun(t, m, mbt.Tests(20), mbt.Steps(20))
}
