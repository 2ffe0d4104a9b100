package infer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/mbt"
)

// study runs a request, whose zero fields get small defaults.
func study[S any](t testing.TB, m *mbt.Model[S], o infer.Request) *infer.Report {
	t.Helper()
	report, err := attempt(t, m, o)
	require.NoError(t, err)
	return report
}

func attempt[S any](t testing.TB, m *mbt.Model[S], o infer.Request) (*infer.Report, error) {
	plan, err := runner.NewPlan((*graph.Builder)(m), runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}, runner.Host{Env: &tb.Env{}})
	require.NoError(t, err)
	if o.Technique == "" {
		o.Technique = infer.Removal
	}
	if o.Tests == 0 {
		o.Tests = 1000
	}
	o.Steps, o.Rounds, o.Time = 16, max(o.Rounds, 1), time.Hour
	return infer.Run(t.Context(), plan, o, func(d walk.Driver) walk.Driver { return d })
}

// suite reads tests such as "push 1; pop". A step's value is that of its choice v.
func suite(t testing.TB, model string, tests ...string) []*trace.Trace {
	var traces []*trace.Trace
	for i, test := range tests {
		text := fmt.Sprintf("version: 1\nmodel: %s\nsteps:\n", model)
		for step := range strings.SplitSeq(test, "; ") {
			name, v, hasValue := strings.Cut(step, " ")
			text += "- do: " + name + "\n"
			if hasValue {
				text += "  with: {v: " + v + "}\n"
			}
		}
		tr, err := trace.Decode(fmt.Sprintf("%d.yaml", i), []byte(text))
		require.NoError(t, err)
		traces = append(traces, tr)
	}
	return traces
}

// properties lists what was inferred, as "push: size >= 1" or "pop requires size >= 1".
func properties(r *infer.Report, outgrown bool) []string {
	var all []string
	for _, s := range r.Sections {
		for _, p := range s.Properties {
			place := s.Transition
			if s.Start {
				place = "setup"
			} else if place == "" {
				place = s.Model
			}
			if p.Outgrown == outgrown {
				all = append(all, place+[]string{": ", " requires ", ": "}[p.Stage]+p.Text)
			}
		}
	}
	return all
}

func about(place string, properties []string) []string {
	return slices.DeleteFunc(slices.Clone(properties), func(p string) bool { return !strings.HasPrefix(p, place+": ") })
}

func selected(r *infer.Report) []string {
	var tests []string
	for _, s := range r.Selected {
		var calls []string
		for _, step := range s.Trace.Steps[1:] {
			calls = append(calls, step.Call())
		}
		tests = append(tests, strings.Join(calls, "; "))
	}
	return tests
}
