package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/mbt"
)

// machines explores a model as mbtrun observe does by default, which must cut nothing.
func machines[S any](t *testing.T, m *mbt.Model[S]) func(variables ...string) *observe.Machine {
	plan, err := runner.NewPlan((*graph.Builder)(m), runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}, runner.Host{Env: &tb.Env{}})
	if err != nil {
		t.Fatal(err)
	}
	prober := observe.NewProber(plan)
	x := observe.NewExplorer(observe.Limits{Steps: observe.DefaultSteps, States: observe.DefaultStates, Args: observe.DefaultArgs},
		func(ctx context.Context, r *observe.Request) (*observe.Reply, error) {
			return prober.Probe(ctx, r, nil)
		})
	err = x.RunSuite(t.Context(), observe.DefaultTests, func(i int) observe.Case { return observe.Case{Number: int64(i)} }, func(int) bool { return true })
	err = errors.Join(err, x.Augment(t.Context()))
	if err != nil || len(x.Caveats()) > 0 {
		t.Fatal(err, x.Caveats())
	}
	return func(names ...string) *observe.Machine {
		var variables []observe.Variable
		for _, name := range names {
			variables = append(variables, observe.Variable{Model: plan.Walk.Model.Name, Name: name})
		}
		return x.Machine(variables...)
	}
}

func want(t *testing.T, got []string, want ...string) {
	t.Helper()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// drawing returns the edges that a variable's picture has.
func drawing(m *observe.Machine) (edges []string) {
	for _, e := range m.Edges {
		if e.To.Kind == observe.Ordinary {
			edges = append(edges, fmt.Sprintf("%v -%s-> %v", e.From, e.Transition, e.To))
		}
	}
	return edges
}

// into returns the edges that enter the states whose label has a text, each with its witness.
func into(m *observe.Machine, text string) (edges []string) {
	for _, e := range m.Edges {
		if e.From != e.To && e.From.Kind != observe.Start && strings.Contains(e.To.String(), text) {
			var calls []string
			for _, s := range e.Witness.Steps[1:] {
				calls = append(calls, s.Call())
			}
			edges = append(edges, fmt.Sprintf("%v: %s, as in %s", e.From, e.Call(), strings.Join(calls, "; ")))
		}
	}
	return edges
}

func TestTreeMachines(t *testing.T) {
	machine := machines(t, TreeModel())
	t.Run("isEmpty is that of any container", func(t *testing.T) {
		want(t, drawing(machine("isEmpty")),
			"start -setup-> isEmpty = true",
			"isEmpty = true -add-> isEmpty = false",
			"isEmpty = true -remove-> isEmpty = true",
			"isEmpty = false -add-> isEmpty = false",
			"isEmpty = false -remove-> isEmpty = false",
			"isEmpty = false -remove-> isEmpty = true")
	})
	t.Run("both calls can panic, but never on an empty tree", func(t *testing.T) {
		var failing []string
		for _, e := range slices.Concat(machine().Edges, machine("isEmpty").Edges) {
			if strings.Contains(e.To.Label, "nil pointer dereference") {
				failing = append(failing, fmt.Sprint(e.From, ": ", e.Transition))
			}
		}
		want(t, failing, "normal: add", "normal: remove", "isEmpty = false: add", "isEmpty = false: remove")
	})
	t.Run("adding nil is the rare edge that breaks the tree", func(t *testing.T) {
		m := machine("repOK")
		want(t, into(m, "repOK = false"), "repOK = true: add(item=nil), as in add(item=nil)")
		if rare := m.Rare(); len(rare) != 1 || rare[0].To.Label != "repOK = false" {
			t.Errorf("the rare edges are %v", rare)
		}
	})
	t.Run("contains has a state for each subset, and one in which it panics", func(t *testing.T) {
		m := machine("contains")
		want(t, into(m, "contains = panic"), "contains = [false, false]: add(item=nil), as in add(item=nil)")
		var subsets []string
		for _, s := range m.States {
			if subset, ok := strings.CutPrefix(s.Label, "contains = ["); ok {
				subsets = append(subsets, subset)
			}
		}
		want(t, subsets, "false, false]", "true, false]", "false, true]", "true, true]")
	})
}

func TestMapMachines(t *testing.T) {
	machine := machines(t, MapModel())
	t.Run("isEmpty is that of any container", func(t *testing.T) {
		want(t, drawing(machine("isEmpty")),
			"start -setup-> isEmpty = true",
			"isEmpty = true -put-> isEmpty = false",
			"isEmpty = true -putAll-> isEmpty = false",
			"isEmpty = true -remove-> isEmpty = true",
			"isEmpty = true -clear-> isEmpty = true",
			"isEmpty = true -setLoadFactor-> isEmpty = true",
			"isEmpty = false -put-> isEmpty = false",
			"isEmpty = false -putAll-> isEmpty = false",
			"isEmpty = false -remove-> isEmpty = false",
			"isEmpty = false -remove-> isEmpty = true",
			"isEmpty = false -clear-> isEmpty = true",
			"isEmpty = false -setLoadFactor-> isEmpty = false")
	})
	t.Run("only a nil map panics", func(t *testing.T) {
		want(t, into(machine(), "panic"), "normal: putAll(nil=true), as in putAll(nil=true)")
	})
	t.Run("only the setter breaks the threshold", func(t *testing.T) {
		want(t, into(machine("repOK"), "repOK = false"), "repOK = true: setLoadFactor, as in setLoadFactor(f=2)")
	})
	t.Run("to get, putting nil is like removing", func(t *testing.T) {
		want(t, into(machine("get"), "get = nil"),
			`get = "a": clear, as in put(k=0, v="a"); clear`,
			`get = "a": remove(k=0), as in put(k=0, v="a"); remove(k=0)`,
			`get = "a": put(k=0, v=nil), as in put(k=0, v="a"); put(k=0, v=nil)`)
	})
	t.Run("contains tells the two apart", func(t *testing.T) {
		want(t, into(machine("get", "contains"), "get = nil, contains = true"),
			`get = nil, contains = false: put(k=0, v=nil), as in put(k=0, v=nil)`,
			`get = "a", contains = true: put(k=0, v=nil), as in put(k=0, v="a"); put(k=0, v=nil)`)
	})
}
