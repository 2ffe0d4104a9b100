package clean

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

type httpStore struct {
	server *httptest.Server
	ref    *mbt.Reference[map[int]string]
}

func newHTTPStore(t *mbt.T) *httpStore {
	var contents sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if t.Fault("request lost") {
			panic(http.ErrAbortHandler)
		}
		if r.Method == http.MethodPost {
			contents.Store(r.URL.Path, r.URL.RawQuery)
		}
		stored, found := contents.Load(r.URL.Path)
		if t.Fault("reply lost") {
			panic(http.ErrAbortHandler)
		}
		if found {
			_, _ = fmt.Fprint(w, stored) // the client sees what went wrong
		}
	}))
	t.Cleanup(server.Close)
	return &httpStore{server, mbt.NewReference(t, "contents", map[int]string{})}
}

func (s *httpStore) request(t *mbt.T, method string, k int, v string) (body string, err error) {
	request, err := http.NewRequestWithContext(t.Context(), method, fmt.Sprintf("%s/%d?%s", s.server.URL, k, v), nil)
	if err != nil {
		return "", err
	}
	response, err := s.server.Client().Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }() // it has been read
	data, err := io.ReadAll(response.Body)
	return string(data), err
}

func TestHTTPStoreThatLosesReplies(t *testing.T) {
	if os.Getenv(trial.FakeTime) != "" {
		t.Skip("sockets stall a bubble")
	}
	m := mbt.New[*httpStore]("store")
	m.Clients(clients)
	m.Setup(newHTTPStore)
	m.Transition("put").Do(func(s *httpStore, t *mbt.T) {
		k, v := key(t), fmt.Sprint(value(t))
		var err error
		s.ref.Call(t, func() { _, err = s.request(t, http.MethodPost, k, v) }, func(ref map[int]string, t *mbt.T) {
			if err == nil || t.Bool("applied") {
				ref[k] = v
			}
		})
	})
	m.Transition("get").Do(func(s *httpStore, t *mbt.T) {
		k, got := key(t), ""
		var err error
		s.ref.Call(t, func() { got, err = s.request(t, http.MethodGet, k, "") }, func(ref map[int]string, t *mbt.T) {
			if err == nil {
				mbt.Equal(t, "value", got, ref[k])
			}
		})
	})
	trial.Run(t, m, mbt.Steps(steps))
}
