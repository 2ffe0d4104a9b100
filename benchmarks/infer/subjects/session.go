package subjects

import (
	"errors"
	"maps"

	"github.com/gombat/gombat/mbt"
)

const (
	failuresAddUp  fault = iota // a good login does not clear the count of bad ones
	pendingSurvive              // hanging up in a transaction keeps its writes, for the next commit
	readOnlySticks              // after a read-only transaction, no later one may write
)

const maxLoginFailures = 3

var (
	errPassword  = errors.New("wrong password")
	errLockedOut = errors.New("too many wrong passwords")
	errReadOnly  = errors.New("the transaction is read-only")
)

// A session is a client's link to a small database. It may be connected again after it is closed.
type session struct {
	fixes
	user          string
	failures      int // since the last good login on this connection
	readOnly      bool
	pending, data map[string]int
}

func (s *session) login(user, password string) error {
	if password != "secret" {
		s.failures++
		if s.failures == maxLoginFailures {
			s.hangUp()
			return errLockedOut
		}
		return errPassword
	}
	s.user = user
	if s.mends(failuresAddUp) {
		s.failures = 0
	}
	return nil
}

func (s *session) hangUp() {
	s.user, s.failures, s.readOnly = "", 0, false
	if s.mends(pendingSurvive) {
		clear(s.pending)
	}
}

func (s *session) begin(readOnly bool) {
	if readOnly || s.mends(readOnlySticks) {
		s.readOnly = readOnly
	}
}

func (s *session) put(key string, v int) error {
	if s.readOnly {
		return errReadOnly
	}
	s.pending[key] = v
	return nil
}

func (s *session) get(key string) (int, bool) {
	if v, ok := s.pending[key]; ok {
		return v, true
	}
	v, ok := s.data[key]
	return v, ok
}

// commit returns the number of keys written.
func (s *session) commit() int {
	n := len(s.pending)
	maps.Copy(s.data, s.pending)
	clear(s.pending)
	return n
}

func sessionModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("session", log, func(*mbt.T) *session {
		return &session{fixes: fixed, pending: map[string]int{}, data: map[string]int{}}
	})
	observe(m, "user", func(s *session) string { return s.user })
	observe(m, "failures", func(s *session) int { return s.failures })
	observe(m, "pending", func(s *session) int { return len(s.pending) })
	observe(m, "data", func(s *session) map[string]int { return s.data })
	key := func(t *mbt.T) string { return t.String("key", "abc", 1, 1) }
	m.Initial("closed")
	m.Transition("connect").From("closed").To("connected")
	m.Transition("login").From("connected").To("ready").Catch(errPassword, "").Catch(errLockedOut, "closed").
		Try(func(s *session, t *mbt.T) error {
			user := mbt.Pick(t, "user", []string{"admin", "guest"})
			return m.returned(s.login(user, mbt.Pick(t, "password", []string{"secret", "guess", ""})))
		})
	m.Transition("logout").From("ready").To("connected").Do(func(s *session, _ *mbt.T) { s.user = "" })
	m.Transition("begin").From("ready").To("transaction").Do(func(s *session, t *mbt.T) { s.begin(t.Bool("readOnly")) })
	m.Transition("put").From("transaction").Catch(errReadOnly, "").
		Try(func(s *session, t *mbt.T) error { return m.returned(s.put(key(t), element(t))) })
	m.Transition("get").From("ready", "transaction").Do(func(s *session, t *mbt.T) { m.lookup(t)(s.get(key(t))) })
	m.Transition("commit").From("transaction").To("ready").Do(func(s *session, t *mbt.T) { record(m, t, s.commit()) })
	m.Transition("rollback").From("transaction").To("ready").Do(func(s *session, _ *mbt.T) { clear(s.pending) })
	m.Transition("close").From("connected", "ready", "transaction").To("closed").Do(func(s *session, _ *mbt.T) { s.hangUp() })
	return m.Model
}
