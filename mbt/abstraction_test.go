package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/mbt"
)

// These are the tests of internal/analysis/observe, which need models.

type observation struct {
	*observe.Explorer
	t    *testing.T
	plan *runner.Plan
}

var ampleLimits = observe.Limits{Steps: 12, States: 200, Args: 12}

// observeModel explores a model from some tests, or from generated ones.
func observeModel[S any](t *testing.T, m *mbt.Model[S], limits observe.Limits, tests ...*trace.Trace) observation {
	t.Helper()
	plan, err := runner.NewPlan((*graph.Builder)(m), runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}, runner.Host{Env: &tb.Env{}})
	if err != nil {
		t.Fatal(err)
	}
	prober := observe.NewProber(plan)
	x := observe.NewExplorer(limits, func(ctx context.Context, r *observe.Request) (*observe.Reply, error) {
		return prober.Probe(ctx, r, nil)
	})
	count, test := 20, func(i int) observe.Case { return observe.Case{Number: int64(i)} }
	if tests != nil {
		count, test = len(tests), func(i int) observe.Case { return observe.Case{Test: tests[i]} }
	}
	if err := errors.Join(x.RunSuite(t.Context(), count, test, func(int) bool { return true }), x.Augment(t.Context())); err != nil {
		t.Fatal(err)
	}
	return observation{x, t, plan}
}

// machine returns a machine, after a strict replay of each witness.
func (o observation) machine(variables ...string) *observe.Machine {
	o.t.Helper()
	var set []observe.Variable
	for _, name := range variables {
		v, err := o.Find(name)
		if err != nil {
			o.t.Fatal(err)
		}
		set = append(set, v)
	}
	m := o.Machine(set...)
	if left, err := o.ShrinkWitnesses(o.t.Context(), []*observe.Machine{m}); left > 0 || err != nil {
		o.t.Fatalf("%d witnesses are not shrunk: %v", left, err)
	}
	plan := *o.plan
	plan.Walk.Tolerant = true
	for _, e := range m.Edges {
		one, _, _ := plan.RunOne(o.t.Context(), &walk.Script{Trace: e.Witness, Strict: true}, false)
		if failed := len(one.Findings) > 0; failed != (e.To.Kind == observe.Failing) || failed && one.Findings[0].Kind == tb.Misfit {
			o.t.Errorf("%v: its witness gives %+v", e, one.Findings)
		}
	}
	return m
}

func (o observation) wantStates(want int) {
	o.t.Helper()
	if got, _ := o.Size(); got != want {
		o.t.Errorf("%d concrete states, want %d", got, want)
	}
}

// wantEdges compares all edges but those from the start, each followed by its witness's length.
func wantEdges(t *testing.T, m *observe.Machine, want ...string) {
	t.Helper()
	var got []string
	for _, e := range m.Edges {
		if e.From.Kind != observe.Start {
			got = append(got, fmt.Sprintf("%v in %d", e, e.Witness.Len()))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the edges are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func scenario(steps ...*trace.Step) *trace.Trace {
	return &trace.Trace{Steps: append([]*trace.Step{{}}, steps...)}
}

func pushOf(v string) *trace.Step {
	return &trace.Step{Transition: "push", Choices: []trace.Choice{{Name: "v", Text: v}}}
}

type pile struct {
	items []int
	t     *mbt.T
	calls int
}

func pileModel(capacity, most int) *mbt.Model[*pile] {
	m := mbt.New[*pile]("pile")
	m.Setup(func(t *mbt.T) *pile { return &pile{items: make([]int, 0, capacity), t: t} })
	mbt.Observe(m, "empty", func(p *pile) bool { return len(p.items) == 0 })
	mbt.Observe(m, "full", func(p *pile) bool { return len(p.items) == capacity })
	m.Transition("push").When("has room", func(p *pile) bool { return len(p.items) < capacity }).Do(func(p *pile, t *mbt.T) {
		p.items = append(p.items, t.Int("v", 1, most))
	})
	m.Transition("pop").Do(func(p *pile, _ *mbt.T) { p.items = p.items[:len(p.items)-1] })
	return m
}

func TestObserveAugmentsTestsWithTheArgumentsSeen(t *testing.T) {
	o := observeModel(t, pileModel(3, 99), ampleLimits, scenario(pushOf("7")), scenario(pushOf("8")))
	o.wantStates(1 + 2 + 4 + 8)
	m := o.machine("empty")
	wantEdges(t, m,
		"empty = true: push [2/2] → empty = false in 1",
		"empty = true: pop [1/1] → panic: runtime error: slice bounds out of range [:-1] in 1",
		"empty = false: push [12/12] → empty = false in 2",
		"empty = false: pop [12/14] → empty = false in 3",
		"empty = false: pop [2/14] → empty = true in 2")
	if rare := m.Rare(); len(rare) != 1 || rare[0].Count != 2 || rare[0].Common.Count != 12 {
		t.Errorf("the rare edges are %v", rare)
	}
	if gaps := o.machine("full").Gaps; len(gaps) != 1 || fmt.Sprint(gaps[0]) != `{full = true push guard "has room" was false false}` {
		t.Errorf("the gaps are %v", gaps)
	}
	if caveats := o.Caveats(); len(caveats) != 1 {
		t.Errorf("the caveats are %q", caveats)
	} else {
		mustMention(t, caveats[0], `The suite never takes "pop"`)
	}
}

func TestObserveReachesDeepValuesPastItsLimitsAndSaysSo(t *testing.T) {
	o := observeModel(t, pileModel(6, 99), observe.Limits{Steps: 20, States: 40, Args: 3})
	lengths := map[string]int{}
	for _, e := range o.machine("full").Edges {
		lengths[fmt.Sprint(e.From, e.Transition, e.To)] = e.Witness.Len()
	}
	if lengths["full = falsepushfull = true"] != 6 || lengths["full = truepopfull = false"] != 7 || o.Explored != 40 {
		t.Errorf("%d states explored; the witnesses have the lengths %v", o.Explored, lengths)
	}
	mustMention(t, strings.Join(o.Caveats(), "\n"), "--max-states was reached", `Only 3 lists of choices (--max-args) were tried in each state for "push"`)
}

func TestDistinguishLeavesOutWhatDoesNotCount(t *testing.T) {
	counting := func() *mbt.Model[*pile] {
		m := pileModel(1, 2)
		reader := mbt.New[*pile]("reader")
		reader.Transition("look").Do(func(p *pile, _ *mbt.T) { p.calls++ })
		m.Transition("lend").When("new", func(p *pile) bool { return p.calls == 0 }).Do(func(p *pile, t *mbt.T) {
			p.calls++
			reader.Launch(t, p)
		})
		return m
	}
	if states, _ := observeModel(t, counting(), ampleLimits).Size(); states < 20 {
		t.Errorf("the counter makes only %d states", states)
	}
	m := counting()
	mbt.Distinguish(m, func(p *pile) []int { return p.items })
	observeModel(t, m, ampleLimits).wantStates(2 * 3) // with a reader and without
}

func TestObserveTakesAVariableThatPanicsForAValue(t *testing.T) {
	m := pileModel(1, 1)
	mbt.Observe(m, "top", func(p *pile) int { return p.items[0] })
	const broken = "top = panic: runtime error: index out of range [0] with length 0"
	wantEdges(t, observeModel(t, m, ampleLimits).machine("top"),
		broken+": push(v=1) [1/1] → top = 1 in 1",
		broken+": pop [1/1] → panic: runtime error: slice bounds out of range [:-1] in 1",
		"top = 1: pop [1/1] → "+broken+" in 2")
}

func TestObserveTellsLongValuesApart(t *testing.T) {
	m := pileModel(1, 2)
	mbt.Observe(m, "long", func(p *pile) []int { return append(make([]int, 200), p.items...) })
	if states := observeModel(t, m, ampleLimits).machine("long").States; len(states) != 5 { // with the start and the panic
		t.Errorf("the states are %v", states)
	}
}

func TestExceptionMachineHasTheModelsStatesAndEveryKindOfFailure(t *testing.T) {
	shut := errors.New("shut")
	m := mbt.New[*int]("gate")
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Initial("open")
	m.Invariant("whole", func(n *int, t *mbt.T) { mbt.Equal(t, "n", *n, 0) })
	m.Transition("shut").From("open").To("shut")
	m.Transition("break").From("open").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("ask").From("open").Try(func(_ *int, t *mbt.T) error { return fmt.Errorf("no key %d", t.Int("k", 1, 3)) })
	m.Transition("pass").From("shut").Expect(shut).Try(func(_ *int, t *mbt.T) error { return fmt.Errorf("pass %v: %w", t.Bool("b"), shut) })
	m.Transition("push").From("shut").ExpectPanic("stuck").Do(func(*int, *mbt.T) { panic("it is stuck") })
	o := observeModel(t, m, ampleLimits)
	o.wantStates(2)
	wantEdges(t, o.machine(),
		"open: shut [1/1] → shut in 1",
		`open: break [1/1] → failed check, in invariant "whole" in 1`,
		"open: ask [3/3] → error: no key … in 1",
		"shut: pass [2/2] → error: shut in 2",
		"shut: push [1/1] → panic: it is stuck in 2")
}

func TestObserveTriesEachElementOfAPoolAndPassesOverFalseRequires(t *testing.T) {
	type desk struct {
		files mbt.Pool[string]
		last  string
	}
	m := mbt.New[*desk]("desk")
	m.Setup(func(*mbt.T) *desk { return &desk{} })
	mbt.Observe(m, "last", func(d *desk) string { return d.last })
	m.Transition("open").Do(func(d *desk, t *mbt.T) {
		t.Require("none", d.files.Len() == 0 && d.last == "")
		d.files.Add(t, "a")
		d.files.Add(t, "b")
	})
	m.Transition("close").When("two", func(d *desk) bool { return d.files.Len() == 2 }).Do(func(d *desk, t *mbt.T) { d.last = d.files.Take(t, "file") })
	machine := observeModel(t, m, ampleLimits, scenario(&trace.Step{Transition: "open"})).machine("last")
	wantEdges(t, machine,
		`last = "": open [1/1] → last = "" in 1`,
		`last = "": close(file="a") [1/2] → last = "a" in 2`,
		`last = "": close(file="b") [1/2] → last = "b" in 2`)
	mustMention(t, fmt.Sprint(machine.Gaps), `last = "a" open Require "none" was false`)
}

func TestEachChildIsAnObjectOfItsVariablesMachine(t *testing.T) {
	type lamp struct{ lit *bool }
	child := mbt.New[lamp]("switch")
	mbt.Observe(child, "lit", func(l lamp) bool { return *l.lit })
	child.Transition("on").Do(func(l lamp, _ *mbt.T) { *l.lit = true })
	m := mbt.New[*bool]("room")
	m.Setup(func(t *mbt.T) *bool {
		lit := new(bool)
		child.Launch(t, lamp{lit})
		child.Launch(t, lamp{lit})
		return lit
	})
	m.Transition("fuse").Do(func(lit *bool, _ *mbt.T) { *lit = false })
	wantEdges(t, observeModel(t, m, ampleLimits).machine("lit"),
		"lit = false: switch.on [2/2] → lit = true in 1",
		"lit = false: switch.on by another [2/2] → lit = true in 1",
		"lit = true: switch.on [2/2] → lit = true in 2",
		"lit = true: fuse [1/1] → lit = false in 2")
}

func TestObserveCopesWithStateThatDiffersInEveryReplay(t *testing.T) {
	m, serial := mbt.New[*[2]int]("ticket"), 0
	m.Setup(func(*mbt.T) *[2]int { serial++; return &[2]int{serial} })
	mbt.Observe(m, "side", func(s *[2]int) int { return s[1] })
	m.Transition("flip").Do(func(s *[2]int, _ *mbt.T) { s[1] ^= 1 })
	o := observeModel(t, m, ampleLimits)
	if edges := o.machine("side").Edges; len(edges) != 3 {
		t.Errorf("the edges are %v", edges)
	}
	mustMention(t, strings.Join(o.Caveats(), "\n"), "do not always give the same concrete state")
}

func TestFiltersKeepTheCountsOfTheWholeMachine(t *testing.T) {
	m := observeModel(t, pileModel(3, 1), ampleLimits).machine("empty", "full")
	if !m.KeepStates(regexp.MustCompile("empty = false")) || !m.KeepTransitions(regexp.MustCompile("pop")) || m.KeepStates(regexp.MustCompile("none")) {
		t.Error("the filters do not say whether they matched")
	}
	wantEdges(t, m,
		"empty = false, full = false: pop [1/2] → empty = false, full = false in 3",
		"empty = false, full = true: pop [1/1] → empty = false, full = false in 4")
}
