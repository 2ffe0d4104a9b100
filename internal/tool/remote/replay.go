package remote

import (
	"context"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// Replay runs a trace, and turns a crash into its failure. At the detail walk.Explaining, it also
// returns what the SUT printed.
func (w *Worker) Replay(ctx context.Context, replay *wire.Replay, journaled bool) (done *wire.Replayed, output string, err error) {
	request := wire.Request{Replay: replay, Journaled: journaled}
	reply, crash, err := w.Call(ctx, request)
	// A signal from outside is the trace's doing only if it comes again.
	if crash != nil && crash.Terminated {
		reply, crash, err = w.Call(ctx, request)
	}
	if err != nil {
		return nil, "", err
	}
	if crash != nil {
		f := crash.Finding()
		f.Test = -1
		sum := runner.Tally{Tests: 1, Steps: int64(f.Found), Findings: []*runner.Finding{f}}
		return &wire.Replayed{Failure: &f.Failure, Trace: f.Trace, Sum: sum, Counts: crash.ZeroCounts}, crash.Output, nil
	}
	done = reply.Replayed
	if done.Failure != nil {
		done.Failure.Spinning = false // its process has ended, so it costs nothing more
	}
	if replay.Detail == walk.Explaining && (done.Failure != nil || !replay.Strict) {
		output = w.Output(ctx)
	}
	return done, output, nil
}
