package gotest

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

const (
	// The seed corpus has seedInputs inputs, of up to seedInputs*seedGrowth bytes.
	seedInputs, seedGrowth = 16, 16
	// Go's fuzzer kills a worker that spends ten seconds on one input, so a hang
	// must be noticed, and a failure shrunk, well before.
	fuzzStepTimeout, fuzzShrinkTime = 2 * time.Second, 4 * time.Second
)

// Fuzz makes a model the target of a fuzz test.
func Fuzz(f *testing.F, job Job) {
	f.Helper()
	if job.Settings.StepTimeout == nil {
		job.Settings.StepTimeout = new(fuzzStepTimeout)
	}
	rng := rand.NewChaCha8([32]byte{})
	f.Add([]byte{}) // stands for the trace files
	for i := range seedInputs {
		input := make([]byte, (i+1)*seedGrowth)
		_, _ = rng.Read(input) // it never fails
		f.Add(input)
	}
	if job.Settings.Replay != nil {
		f.Fatal("the Replay option would leave the fuzzer nothing to decide; give it to Run")
	}
	// No test runs in f itself, so its host needs only to pass the plan's checks.
	planned := newSession(f, job, runner.Host{Env: &tb.Env{}, Bubble: func(func()) {}}, nil)
	traces := folderOf(f).claim(job.Model.Name())
	// All inputs share the deadline, so it is divided only once. A testing.F does not tell the
	// deadline, so that has to wait for the first input.
	var times *deadlines
	f.Fuzz(func(t *testing.T, input []byte) {
		if times == nil {
			times = new(deadlinesOf(t))
		}
		surroundings, ctx := host(t), times.context(t)
		surroundings.FailOnRace = true
		s := *planned
		s.t, s.Run = t, planned.WithHost(surroundings).Start()
		s.Walk.Env.Late.Forward(s.printLate)
		switch {
		case ctx.Err() != nil:
			t.Fatal("this input was not run, because go test's -timeout drew near; raise that")
		case len(input) == 0:
			s.replayTraces(ctx, traces)
		default:
			s.Sum.Add(s.Try(ctx, &search.Input{Bytes: input}))
			s.checkFinished(ctx)
		}
		for i, found := range s.Sum.Findings {
			if found.File == "" {
				s.Sum.Findings[i] = s.savedFinding(ctx, found)
			}
		}
		shrinkEnd := time.Now().Add(fuzzShrinkTime)
		if !times.shrinkEnd.IsZero() && times.shrinkEnd.Before(shrinkEnd) {
			shrinkEnd = times.shrinkEnd
		}
		s.reportFindings(ctx, shrinkEnd)
		s.notify(s.skippedTraces...)
	})
}

// savedFinding returns the finding of a trace file that fails in the same way, or
// else the one given. While the fuzzer minimizes an input, it fails many times over.
func (s *session) savedFinding(ctx context.Context, found *runner.Finding) *runner.Finding {
	paths, _ := traceFiles(s.name) // what cannot be read was reported at the start
	for _, path := range paths {
		if tr, err := trace.Read(path); err == nil && tr.Model == found.Trace.Model {
			earlier := s.Start()
			earlier.ReplayTrace(ctx, tr)
			if f := earlier.Sum.Finding(found.Identity); f != nil {
				return f
			}
		}
	}
	return found
}
