// Package worker serves mbtrun from within a test binary. Its state belongs to the
// process, and exists only in one that mbtrun has started.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/wire"
)

// Config returns what mbtrun has started this process for, or nil if the process is no worker.
func Config() *wire.Config {
	var o wire.Config
	if json.Unmarshal([]byte(os.Getenv(wire.Env)), &o) != nil || o.Parent != os.Getppid() {
		return nil
	}
	return &o
}

// ChangedDir returns the working directory if it is no longer the one in which the process began, or "".
func ChangedDir() string {
	dir, _ := os.Getwd()
	now, nowErr := os.Stat(dir)
	start, startErr := os.Stat(source.StartDir)
	if nowErr != nil || startErr != nil || os.SameFile(now, start) {
		return ""
	}
	return dir
}

// calls counts the calls of Run. Its keys are wire.Call values whose Nth is 0.
var calls sync.Map

// idleCallers holds each *testing.T that had not failed when a call of Run returned without running.
var idleCallers sync.Map

// failedAfterIdleCall reports whether one of those has failed since, perhaps over its empty Result.
func failedAfterIdleCall() bool {
	for t := range idleCallers.Range {
		if t.(*testing.T).Failed() {
			return true
		}
	}
	return false
}

// HandleCall handles a call of Run. If the process was started for this call, it serves mbtrun's
// requests and then ends the test. Otherwise it returns at once, so that the test goes on to its
// next call.
func HandleCall(t *testing.T, config *wire.Config, model *graph.Builder, settings runner.Settings, host runner.Host, problem error) {
	call := wire.Call{Test: t.Name()}
	if model != nil {
		call.Model = model.Name()
	}
	count, _ := calls.LoadOrStore(call, new(atomic.Int64))
	call.Nth = int(count.(*atomic.Int64).Add(1) - 1)
	switch {
	case config.List != "":
		if err := list(config.List, call, model, settings, host, problem); err != nil {
			t.Fatal(err)
		}
	case call == config.Call:
		settings.Apply(config.Overrides)
		settings.Disable = append(settings.Disable, config.Disable...)
		// A campaign has its own workers, goes on past failures, and checks goals at its end.
		settings.Workers, settings.MaxFailures, settings.Until, settings.Exhaustive = 1, math.MaxInt, nil, false
		plan, err := runner.NewPlan(model, settings, host)
		serve(t, config, plan, err)
		t.SkipNow()
	case !t.Failed():
		idleCallers.Store(t, nil)
	}
}

func list(path string, call wire.Call, model *graph.Builder, settings runner.Settings, host runner.Host, problem error) error {
	listing := wire.Listing{Version: wire.Version, Call: call, Settings: settings, Scenarios: settings.Replay, ChangedDir: ChangedDir(), Files: filesToList()}
	if problem == nil {
		_, problem = runner.NewPlan(model, settings, host)
	}
	if problem != nil {
		listing.Err = problem.Error()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(listing), file.Close())
}

// A server answers the requests of one run.
type server struct {
	plan      *runner.Plan
	searcher  *runner.Searcher
	prober    *observe.Prober // made when first needed
	journal   *wire.Journal
	limit     *memoryLimit
	stopAsked atomic.Bool
	reached   []wire.Reached // for the next reply

	mu  sync.Mutex
	out *json.Encoder
}

func serve(t *testing.T, config *wire.Config, plan *runner.Plan, err error) {
	ctx, failedBefore := t.Context(), t.Failed()
	s := &server{plan: plan, out: json.NewEncoder(os.NewFile(config.Out, "replies")), limit: newMemoryLimit(config.MemoryLimit)}
	if err == nil {
		s.journal, err = wire.OpenJournal(config.Journal)
	}
	if err != nil {
		s.send(wire.Reply{Err: err.Error()})
		return
	}
	s.searcher = plan.NewSearcher()
	s.noteReached(tally.TraceFileBucket)
	requests := make(chan wire.Request)
	go s.listen(json.NewDecoder(os.NewFile(config.In, "requests")), requests)
	// The Go test may look for leaked goroutines as it ends, so ours must have ended before.
	watching, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { s.watch(watching) })
	defer watcher.Wait()
	defer stopWatching()
	hello := &wire.Hello{Layout: source.Self, ZeroCounts: plan.ZeroCounts(), FailedAfterIdleCall: failedAfterIdleCall()}
	hello.FailedBeforeRun = failedBefore && !hello.FailedAfterIdleCall
	s.send(wire.Reply{Hello: hello})
	for r := range requests {
		reply, err := s.answer(ctx, &r)
		if err == nil && t.Failed() && !failedBefore {
			err = errors.New(tb.HostFailed + ". go test shows the message")
		}
		if err != nil {
			reply = wire.Reply{Err: err.Error()}
		}
		s.send(reply)
	}
}

func (s *server) answer(ctx context.Context, r *wire.Request) (wire.Reply, error) {
	if err := r.Check(); err != nil {
		return wire.Reply{}, fmt.Errorf("mbtrun's request makes no sense: %w", err)
	}
	switch {
	case r.Search != nil:
		return s.search(ctx, r.Search, r.Journaled)
	case r.Replay != nil:
		return s.replay(ctx, r.Replay, r.Journaled)
	case r.Analysis != nil && r.Analysis.Kind == wire.Infer:
		return analyse(ctx, r, s.infer)
	case r.Analysis != nil && r.Analysis.Kind == wire.Observe:
		return analyse(ctx, r, s.observe)
	}
	return wire.Reply{}, errors.New("mbtrun's request asks for nothing that this worker knows")
}

// listen passes requests on. If the pipe breaks, mbtrun has ended, and the process must exit
// whatever the SUT is doing.
func (s *server) listen(in *json.Decoder, requests chan<- wire.Request) {
	defer close(requests)
	for {
		var r wire.Request
		switch err := in.Decode(&r); {
		case err != nil:
			exitWithoutParent(err)
		case r.Stop:
			s.stopAsked.Store(true)
		case r == wire.Request{}:
			return
		default:
			requests <- r
		}
	}
}

func (s *server) send(r wire.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.out.Encode(r); err != nil {
		exitWithoutParent(err)
	}
}

func exitWithoutParent(err error) {
	fmt.Fprintln(os.Stderr, "mbt: lost touch with mbtrun:", err)
	os.Exit(1)
}

// watch sends heartbeats and checks the memory.
func (s *server) watch(ctx context.Context) {
	heartbeat, memory := time.Tick(wire.Heartbeat), time.Tick(memoryInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-heartbeat:
			s.send(wire.Reply{})
		case <-memory:
			s.limit.check()
		}
	}
}
