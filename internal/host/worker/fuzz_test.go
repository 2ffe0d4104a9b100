package worker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/wire"
)

func callback[F any](f F) graph.Callback[F] { return graph.Wrap(f, f) }

// safe returns a model that gives a search something of every kind to remember.
func safe() *graph.Builder {
	dial := func(s graph.Subject) *uint64 { return (*uint64)(s) }
	thief := graph.New("thief", reflect.TypeFor[*uint64]())
	thief.Transition("listen").When("near", callback(func(s graph.Subject) bool { return *dial(s) > 1 }))

	b := graph.New("safe", reflect.TypeFor[*uint64]())
	b.Child(thief)
	b.Setup(callback(func(graph.Handle) graph.Subject { return graph.Subject(new(uint64)) }))
	b.Initial("shut")
	turn := b.Transition("turn")
	turn.Do(callback(func(s graph.Subject, h graph.Handle) {
		t := (*walk.Handle)(h).Test()
		c := t.Ask("to", trace.Uint, 0, 3)
		t.Answer(c)
		t.Require("moves", c.Num != *dial(s))
		*dial(s) = c.Num
	}))
	turn.NextIf("right", callback(func(s graph.Subject) bool { return *dial(s) == 3 }), "open")
	b.Transition("call").Do(callback(func(s graph.Subject, h graph.Handle) { (*walk.Handle)(h).Test().Launch(thief, s, false) }))
	slam := b.Transition("slam")
	slam.From([]string{"open"})
	slam.Do(callback(func(graph.Subject, graph.Handle) { panic("jammed") }))
	return b
}

func newServer(t testing.TB, journal *wire.Journal) *server {
	t.Helper()
	settings := runner.Settings{Overrides: runner.Overrides{Seed: new(uint64(1)), Tests: search.BatchUnit + 20, Steps: 6, MaxFailures: math.MaxInt}}
	plan, err := runner.NewPlan(safe(), settings, runner.Host{Env: &tb.Env{}})
	if err != nil {
		t.Fatal(err)
	}
	return &server{plan: plan, searcher: plan.NewSearcher(), journal: journal, limit: newMemoryLimit(0)}
}

func newJournal(t testing.TB) (journal *wire.Journal, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "journal")
	journal, err := wire.OpenJournal(path)
	if err != nil {
		t.Fatal(err)
	}
	return journal, path
}

func encode(t testing.TB, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// ask returns what mbtrun would read of a server's answer, or nil if that is an error.
func ask(t testing.TB, s *server, request *wire.Request) *wire.Reply {
	t.Helper()
	sent, err := s.answer(t.Context(), request)
	if err != nil {
		return nil
	}
	var reply wire.Reply
	if err := json.Unmarshal(encode(t, sent), &reply); err != nil {
		t.Fatal(err)
	}
	if err := reply.Check(request); err != nil {
		t.Fatalf("mbtrun would refuse the reply: %v", err)
	}
	return &reply
}

func searchUntil(test int64, open *runner.Checkpoint) *wire.Request {
	return &wire.Request{Search: &wire.Search{Span: wire.Span{Count: 1, Stride: 1, Suspended: open}, HardLimit: time.Hour, Until: test}}
}

func TestBatchSuspendedAfterEveryTestEndsTheSame(t *testing.T) {
	journal, _ := newJournal(t)
	whole := ask(t, newServer(t, journal), searchUntil(search.BatchUnit, nil)).Searched
	var last wire.Searched
	var counts tally.Counts
	for test := range int64(search.BatchUnit) {
		last = *ask(t, newServer(t, journal), searchUntil(test+1, last.Suspended)).Searched
		counts.Add(last.Counts.Models()...)
	}
	if got, want := encode(t, []any{last.Sum, &counts}), encode(t, []any{whole.Sum, whole.Counts}); string(got) != string(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func fuzzRequests(f *testing.F, valid func(*server) *wire.Request) {
	journal, _ := newJournal(f)
	mangle.Fuzz(f, encode(f, valid(newServer(f, journal))), func(t *testing.T, data []byte) {
		var request wire.Request
		if json.Unmarshal(data, &request) != nil || request.Analysis != nil || request.Search != nil && request.Replay != nil {
			return
		}
		if request.Search != nil { // a long search is no mistake, but has no place here
			request.Search.Count, request.Journaled = min(request.Search.Count, 2), false
		}
		reply := ask(t, newServer(t, journal), &request)
		if reply == nil || reply.Searched == nil || reply.Searched.Suspended == nil {
			return
		}
		// The walker takes a panic in the search for one in the model.
		for _, found := range reply.Searched.Suspended.Sum.Findings {
			if strings.Contains(found.Message, "runtime error") {
				t.Errorf("%s\n%s", found.Message, found.Stack)
			}
		}
	})
}

func FuzzResumedSearch(f *testing.F) {
	fuzzRequests(f, func(s *server) *wire.Request {
		return searchUntil(228, ask(f, s, searchUntil(140, nil)).Searched.Suspended)
	})
}

func failingReplay(t testing.TB, s *server) *wire.Request {
	failing := ask(t, s, searchUntil(search.BatchUnit, nil)).Searched.Sum.Findings[0].Trace
	return &wire.Request{Replay: &wire.Replay{Trace: failing, Detail: walk.Shrinking, Strict: true}, Journaled: true}
}

func FuzzReplay(f *testing.F) {
	fuzzRequests(f, func(s *server) *wire.Request { return failingReplay(f, s) })
}

func FuzzJournal(f *testing.F) {
	journal, path := newJournal(f)
	s := newServer(f, journal)
	ask(f, s, failingReplay(f, s))
	lines, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	// The entries are mangled as a list, which is then taken apart.
	list := "[" + strings.ReplaceAll(strings.TrimSpace(string(lines)), "\n", ",\n") + "]"
	mangle.Fuzz(f, []byte(list), func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, bytes.ReplaceAll(bytes.Trim(data, "[]"), []byte(",\n"), []byte("\n")), 0o666); err != nil {
			t.Fatal(err)
		}
		left := wire.ReadJournal(path, "safe").Trace
		if string(data) == list && left.Len() == 0 {
			t.Error("the steps of a whole journal were not read")
		}
		if err := cmp.Or(left.Check(), left.Completed().Check()); err != nil {
			t.Fatal(err)
		}
		console.Steps(left)
		_, _ = left.Encode()
	})
}
