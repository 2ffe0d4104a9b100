package service

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/gombat/gombat/mbt"
)

// A fixture is a running server with its database.
type fixture struct {
	db     *bolt.DB
	server *httptest.Server
}

// fixtures returns a function that lends a test a fixture. Each worker has one test at a time, so no
// more are started than there are workers. They belong to the Go test, which stops them at its end.
func fixtures(owner *testing.T, workers int) func(*mbt.T) *fixture {
	idle := make(chan *fixture, workers)
	return func(t *mbt.T) (f *fixture) {
		select {
		case f = <-idle:
		default:
			db, err := bolt.Open(filepath.Join(owner.TempDir(), "db"), 0o600, &bolt.Options{NoSync: true})
			if err != nil {
				t.Fatal(err)
			}
			f = &fixture{db, httptest.NewServer(Handler(db))}
			owner.Cleanup(func() {
				f.server.Close()
				_ = db.Close() // its folder is about to be removed
			})
		}
		t.Cleanup(func() { idle <- f })
		// Resetting before a test, not after it, also covers one that failed halfway.
		if err := Reset(f.db); err != nil {
			t.Fatal(err)
		}
		return f
	}
}

type reply struct {
	Status int
	Body   string
}

func (f *fixture) request(t *mbt.T, method, name, body string) reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, f.server.URL+"/notes/"+name, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := f.server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	received, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{response.StatusCode, string(received)}
}

func TestNotes(t *testing.T) {
	const workers = 2
	borrow := fixtures(t, workers)
	type state struct {
		*fixture
		notes map[string]string
	}
	name := func(t *mbt.T) string { return t.String("name", "ab", 1, 2) }

	m := mbt.New[*state]("notes")
	m.Setup(func(t *mbt.T) *state { return &state{borrow(t), map[string]string{}} })
	m.Transition("put").Do(func(s *state, t *mbt.T) {
		name, note := name(t), t.Text("note", 1, 40)
		mbt.Equal(t, "status", s.request(t, http.MethodPut, name, note).Status, http.StatusNoContent)
		s.notes[name] = note
	})
	m.Transition("delete").Do(func(s *state, t *mbt.T) {
		name := name(t)
		mbt.Equal(t, "status", s.request(t, http.MethodDelete, name, "").Status, http.StatusNoContent)
		delete(s.notes, name)
	})
	m.Transition("get").Do(func(s *state, t *mbt.T) {
		name, want := name(t), reply{Status: http.StatusNotFound}
		if note, known := s.notes[name]; known {
			want = reply{http.StatusOK, note}
		}
		mbt.Equal(t, "reply", s.request(t, http.MethodGet, name, ""), want)
	})
	mbt.Run(t, m, mbt.Tests(300), mbt.Steps(20), mbt.Workers(workers))
}
