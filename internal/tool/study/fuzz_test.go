package study

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/internal/tool/remote"
	"github.com/gombat/gombat/internal/tool/report"
	"github.com/gombat/gombat/internal/tool/suite"
	"github.com/gombat/gombat/mbt"
)

// counterPlan is that of a model with a variable, a result, a child, an error and a failure.
func counterPlan(t testing.TB) *runner.Plan {
	errEmpty := errors.New("empty")
	child := mbt.New[*int]("taker")
	child.Transition("take").Catch(errEmpty, "").Try(func(n *int, _ *mbt.T) error {
		if *n == 0 {
			return errEmpty
		}
		*n--
		return nil
	})
	m := mbt.New[*int]("counter")
	m.Setup(func(t *mbt.T) *int {
		n := new(0)
		child.Launch(t, n)
		return n
	})
	mbt.Observe(m, "n", func(n *int) int { return *n })
	m.Transition("add").Do(func(n *int, t *mbt.T) {
		*n += t.Int("v", 1, 2)
		mbt.Equal(t, "small", *n < 4, true)
	})
	plan, err := runner.NewPlan((*graph.Builder)(m), runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}, runner.Host{Env: &tb.Env{}})
	require.NoError(t, err)
	return plan
}

func counterRun() *campaign.SingleRun {
	return &campaign.SingleRun{
		Run:    &campaign.Run{Call: wire.Call{Test: "TestCounter", Model: "counter"}},
		Worker: &remote.Worker{Target: &remote.Target{Package: &suite.Package{}}},
	}
}

// accept reads a result as remote.Analyse does.
func accept[Result any](data []byte, check func(*Result) error) (*Result, error) {
	var result Result
	if err := json.Unmarshal(data, &result); err != nil {
		return nil, err
	}
	return &result, check(&result)
}

// FuzzInferred checks that a report which is accepted can be written out.
func FuzzInferred(f *testing.F) {
	order := infer.Request{Technique: infer.Removal, Tests: 200, Steps: 8, Rounds: 1, Time: time.Hour, All: true}
	inferred, err := infer.Run(f.Context(), counterPlan(f), order, func(d walk.Driver) walk.Driver { return d })
	require.NoError(f, err)
	require.NotEmpty(f, inferred.Selected)
	document, err := json.Marshal(inferred)
	require.NoError(f, err)
	_, err = accept(document, (*infer.Report).Check)
	require.NoError(f, err)

	mangle.Fuzz(f, document, func(t *testing.T, data []byte) {
		if reply, err := accept(data, (*infer.Report).Check); err == nil && reply.Hung == nil {
			in := &inference{Report: reply, single: counterRun(), request: order}
			require.Contains(t, in.summary("out"), "selected of")
			require.Contains(t, in.invariants(), "What holds of counter")
			require.Contains(t, in.checks(), "Paste what you agree with")
		}
	})
}

// FuzzObserved checks that an exploration ends in machines or in an error, whatever it is told.
func FuzzObserved(f *testing.F) {
	var honest []json.RawMessage
	prober := observe.NewProber(counterPlan(f))
	require.NoError(f, explore(f.Context(), func(r *observe.Request) ([]byte, error) {
		observed, err := prober.Probe(f.Context(), r, nil)
		require.NoError(f, err)
		data, err := json.Marshal(observed)
		honest = append(honest, data)
		return data, err
	}))
	document, err := json.Marshal(honest)
	require.NoError(f, err)

	mangle.Fuzz(f, document, func(t *testing.T, data []byte) {
		var replies []json.RawMessage
		if json.Unmarshal(data, &replies) != nil {
			return
		}
		err := explore(t.Context(), func(*observe.Request) (reply []byte, err error) {
			if len(replies) == 0 {
				return nil, errors.New("the worker has no more to say")
			}
			reply, replies = replies[0], replies[1:]
			return reply, nil
		})
		if slices.Equal(data, document) {
			require.NoError(t, err)
		}
	})
}

// explore does all of observe that depends on replies, short of laying out pictures.
func explore(ctx context.Context, answer func(*observe.Request) ([]byte, error)) error {
	s := &observer{ObserveOptions: &ObserveOptions{Options: &campaign.Options{Seed: new(uint64)}, Generated: 3}, single: counterRun()}
	s.Explorer = observe.NewExplorer(observe.Limits{Steps: 4, States: 3, Args: 2}, func(_ context.Context, r *observe.Request) (*observe.Reply, error) {
		data, err := answer(r)
		if err != nil {
			return nil, err
		}
		return accept(data, func(reply *observe.Reply) error { return reply.Check(r) })
	})
	_, machines, err := s.explore(ctx)
	if err != nil {
		return err
	}
	o := &report.Observation{Caveats: s.Caveats(), Replay: func(file string) string { return file }}
	for _, m := range machines {
		o.Machines = append(o.Machines, &report.Abstraction{Machine: m})
	}
	if _, err := witnessFiles(o); err != nil {
		return err
	}
	summariseObservation(o, "out")
	return o.WritePage(io.Discard)
}
