// Package redis models a few commands of miniredis, a Redis server in Go, over loopback.
// Version 2.39.0 panics on a goroutine of the server, which ends the process: go test
// can only die with it, while mbtrun reports and shrinks it.
package redis

import (
	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/proto"

	"github.com/gombat/gombat/mbt"
)

// keys are few, so that commands meet.
var keys = []string{"a", "b", "c", "d"}

// A session is a client of a server of its own, with what the server should hold.
type session struct {
	client *proto.Client
	ref    map[string]string
}

// Model returns the model. The replies that it expects are those of Redis.
func Model() mbt.Runnable {
	m := mbt.New[*session]("redis")
	m.Setup(connect)
	m.Transition("SET").Do((*session).set)
	m.Transition("GET").Do((*session).get)
	m.Transition("STRLEN").Do((*session).strlen)
	m.Transition("DEL").Do((*session).del)
	m.Transition("RENAME").Do((*session).rename)
	m.Transition("DBSIZE").Do((*session).dbsize)
	return m
}

func connect(t *mbt.T) *session {
	client, err := proto.Dial(miniredis.RunT(t).Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return &session{client, map[string]string{}}
}

// expect sends a command, and compares the reply in its wire form.
func (s *session) expect(t *mbt.T, want string, command ...string) {
	t.Helper()
	got, err := s.client.Do(command...)
	if err != nil {
		t.Fatal(err)
	}
	mbt.Equal(t, "reply", got, want)
}

func (s *session) set(t *mbt.T) {
	key, value := mbt.Pick(t, "key", keys), t.String("value", "xyz", 0, 8)
	s.expect(t, proto.Inline("OK"), "SET", key, value)
	s.ref[key] = value
}

func (s *session) get(t *mbt.T) {
	key, want := mbt.Pick(t, "key", keys), proto.Nil
	if value, ok := s.ref[key]; ok {
		want = proto.String(value)
	}
	s.expect(t, want, "GET", key)
}

func (s *session) strlen(t *mbt.T) {
	key := mbt.Pick(t, "key", keys)
	s.expect(t, proto.Int(len(s.ref[key])), "STRLEN", key)
}

func (s *session) del(t *mbt.T) {
	key, before := mbt.Pick(t, "key", keys), len(s.ref)
	delete(s.ref, key)
	s.expect(t, proto.Int(before-len(s.ref)), "DEL", key)
}

func (s *session) rename(t *mbt.T) {
	from, to, want := mbt.Pick(t, "from", keys), mbt.Pick(t, "to", keys), proto.Error("ERR no such key")
	if value, ok := s.ref[from]; ok {
		delete(s.ref, from)
		s.ref[to], want = value, proto.Inline("OK")
	}
	s.expect(t, want, "RENAME", from, to)
}

func (s *session) dbsize(t *mbt.T) { s.expect(t, proto.Int(len(s.ref)), "DBSIZE") }
