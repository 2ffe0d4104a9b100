// Package remote is mbtrun's side of a worker. It lists the runs of a test binary, starts a process
// for one, talks to it, and turns a crash of the process into a failure.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/child"
	"github.com/gombat/gombat/internal/tool/suite"
)

const (
	// frozenBeats is how many heartbeats a worker may miss before it counts as frozen.
	// shortTimeoutBeats is the same for a replay with a short timeout.
	frozenBeats, shortTimeoutBeats = 60, 6
	// stopTime is how long a worker gets to answer once the campaign is interrupted.
	stopTime = time.Second
	// exitTime is how long a worker gets for its test's cleanups and TestMain's.
	exitTime, interruptedExitTime = 30 * time.Second, time.Second
)

// A Target is a run that workers can be started for.
type Target struct {
	Package *suite.Package
	Config  wire.Config
	// Flags are given to the test binary.
	Flags []string
	// Log gets warnings about a process that is slow to start, or is ended from outside.
	Log zerolog.Logger
	// Failed, if set, is given the output of a process that failed after its last request: in a
	// cleanup of the Go test, say, or in TestMain.
	Failed func(output string)
	// FailsWhenIdle says that a Go test of the package failed when it was listed, with no test of
	// a model run. It may be this one, checking that its model has done something.
	FailsWhenIdle bool
	// Scenarios is the number of the call's Replay options.
	Scenarios int
}

// FailedAfterRun explains the output that is given to Target.Failed.
const FailedAfterRun = "the Go test failed outside its model's tests: before mbt.Run, in a deferred call or a Cleanup, or in TestMain"

// WarnTerminated logs that a process was ended from outside, and that this is not taken for a crash.
func (t *Target) WarnTerminated() {
	t.Log.Warn().Str("test", t.Config.Call.Test).Msg("a worker was ended from outside; its work is done again")
}

// A Worker serves a target. It starts a process whenever it needs one, so it can go on after a
// crash. It is not safe for concurrent use.
type Worker struct {
	Target *Target
	// Journal is a file of the worker's own.
	Journal string
	// StartTime is how long its last process took to get ready.
	StartTime time.Duration

	p       *process
	printed *tail         // by the last process
	beat    time.Duration // if not 0, it replaces wire.Heartbeat, for tests
}

type process struct {
	cmd      *exec.Cmd
	requests *json.Encoder
	replies  chan wire.Reply // closed once the process has ended and its output is in
	output   *tail
	hello    wire.Hello
	cleanup  func()
	searched bool     // it has been asked for a search
	replays  int      // how many strict replays it has been asked for
	reached  []uint32 // the counters that it has reported
}

// Models returns the target's model and the children that it declares, and runs no test.
func (w *Worker) Models(ctx context.Context) (*tally.Counts, error) {
	if err := w.start(ctx); err != nil {
		return nil, err
	}
	defer w.Close(ctx)
	return w.p.hello.ZeroCounts, nil
}

func badReply(err error) error {
	return fmt.Errorf("a worker's reply makes no sense: %w; does the code under test write to a file descriptor that it did not open?", err)
}

// forwardReplies passes replies on until the process ends.
func (p *process) forwardReplies(in, out *os.File) {
	var reading sync.WaitGroup
	reading.Go(func() {
		for decoder := json.NewDecoder(in); ; {
			var r wire.Reply
			if err := decoder.Decode(&r); err != nil {
				// A reply that is cut short means a crash, which handleExit reports.
				if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, os.ErrClosed) {
					p.replies <- wire.Reply{Err: badReply(err).Error()}
				}
				return
			}
			p.replies <- r
		}
	})
	_ = p.cmd.Wait() // ProcessState has the outcome
	_ = child.Kill(p.cmd)
	// Its last replies are still in the pipe, but its children may keep that open for ever.
	closing := time.AfterFunc(time.Second, func() { _ = in.Close() })
	reading.Wait()
	closing.Stop()
	_, _ = in.Close(), out.Close()
	p.cleanup()
	close(p.replies)
}

// Call sends a request. If the process ends before it replies, Call returns a crash in place of the
// reply. When ctx ends, it asks the worker to stop, and kills it after stopTime.
func (w *Worker) Call(ctx context.Context, r wire.Request) (*wire.Reply, *Crash, error) {
	if w.p == nil {
		if err := w.start(ctx); err != nil {
			return nil, nil, err
		}
	}
	p := w.p
	p.searched = p.searched || r.Search != nil
	if r.Replay != nil && r.Replay.Strict {
		p.replays++
	}
	_ = p.requests.Encode(r) // if this fails, the process has ended, which shows below
	beat, mayMiss := cmp.Or(w.beat, wire.Heartbeat), frozenBeats
	if r.Replay != nil && r.Replay.ShortTimeout {
		mayMiss = shortTimeoutBeats
	}
	beats := time.NewTicker(beat)
	defer beats.Stop()
	var timeout <-chan time.Time
	for interrupted, missed := ctx.Done(), 0; ; {
		select {
		case reply, alive := <-p.replies:
			missed = 0
			switch {
			case !alive:
				w.p = nil
				return w.handleExit(ctx, p, r.Journaled, 0)
			case reply.Err != "":
				return nil, nil, errors.New(reply.Err)
			case reply != wire.Reply{}:
				if err := reply.Check(&r); err != nil {
					return nil, nil, badReply(err)
				}
				w.makePortable(&reply)
				p.noteReached(&reply)
				if reply.NeedsRestart {
					w.Kill()
				}
				return &reply, nil, nil
			}
		case <-beats.C:
			missed++
			if missed == mayMiss {
				w.Kill()
				return w.handleExit(ctx, p, r.Journaled, time.Duration(missed)*beat)
			}
		case <-interrupted:
			_ = p.requests.Encode(wire.Request{Stop: true})
			interrupted, timeout = nil, time.After(stopTime)
		case <-timeout:
			w.Kill()
			return nil, nil, ctx.Err()
		}
	}
}

func (p *process) noteReached(reply *wire.Reply) {
	var reached []wire.Reached
	if reply.Searched != nil {
		reached = reply.Searched.Reached
	} else if reply.Replayed != nil {
		reached = reply.Replayed.Reached
	}
	for _, r := range reached {
		p.reached = append(p.reached, r.Counters...)
	}
}

// Reached returns the counters of instrumented code that the current process has passed, and will not report again.
func (w *Worker) Reached() []uint32 {
	if w.p == nil {
		return nil
	}
	return w.p.reached
}

// Kill ends the process, if there is one, at once.
func (w *Worker) Kill() {
	if w.p != nil {
		_ = child.Kill(w.p.cmd) // it may have ended already
		for range w.p.replies {
		}
		w.p = nil
	}
}

// Close lets the process, if there is one, finish its test and end.
func (w *Worker) Close(ctx context.Context) {
	p := w.p
	if p == nil {
		return
	}
	defer w.Kill()
	_ = p.requests.Encode(wire.Request{})
	for interrupted, timeout := ctx.Done(), time.After(exitTime); ; {
		select {
		case _, alive := <-p.replies:
			if !alive {
				w.p = nil
				w.checkExit(ctx, p)
				return
			}
		case <-interrupted:
			interrupted, timeout = nil, time.After(interruptedExitTime)
		case <-timeout:
			if ctx.Err() == nil {
				w.Target.Log.Warn().Str("test", w.Target.Config.Call.Test).
					Msgf("the Go test had not ended %v after its run, and was killed; what its cleanups or TestMain check is not known", exitTime)
			}
			return
		}
	}
}

// checkExit reports a process that was asked to end, and failed in doing so.
func (w *Worker) checkExit(ctx context.Context, p *process) {
	t, state := w.Target, p.cmd.ProcessState
	if t.Failed != nil && !state.Success() && ctx.Err() == nil && !child.Terminated(state) && p.exitIsVerdict(t) {
		t.Failed(cmp.Or(p.output.afterReplays(), state.String()))
	}
}

// exitIsVerdict reports whether the Go test would also fail under go test, if it fails in this
// process. It might not if it has failed over an empty Result, or if it checks for work that this
// process was not given.
func (p *process) exitIsVerdict(t *Target) bool {
	if p.hello.FailedAfterIdleCall {
		return false
	}
	return p.hello.FailedBeforeRun || !t.FailsWhenIdle || p.searched || t.Scenarios > 0 && p.replays >= t.Scenarios
}

// Output ends the process, and returns the end of what it printed during its last replay at the
// detail walk.Explaining.
func (w *Worker) Output(ctx context.Context) string {
	w.Close(ctx)
	return w.printed.ofReplay()
}
