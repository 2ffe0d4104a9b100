package mbt_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func TestAFalseRequireDiscardsATestAndTooManyFailTheRun(t *testing.T) {
	t.Parallel()
	for _, every := range []int{30, 31} {
		calls := 0
		res := passingRun(t, mbt.Property("p", func(t *mbt.T) {
			calls++
			t.Require("common", true)
			t.Require("rare", digit(t) >= 0 && calls%every == 0)
		}), mbt.Tests(930))
		mustBe(t, "calls", calls, 930)
		if mustBe(t, "unmet goals", len(res.Unmet), every-30); len(res.Unmet) > 0 {
			mustMention(t, res.Unmet[0], "900 of 930 tests were discarded", `Require "rare" at check_test.go:`)
		}
	}
}

var wordsOfModels = regexp.MustCompile(`(?i)\b(steps?|states?|transitions?|setup)\b`)

func TestAPropertysFailureSaysNothingOfStepsOrStates(t *testing.T) {
	t.Parallel()
	calls, block := 0, blocker(t)
	for name, fail := range map[string]func(*mbt.T){
		"assertion": func(t *mbt.T) { mbt.Equal(t, "sum", 1, 2) },
		"panic":     func(*mbt.T) { panic("broken") },
		"hang":      func(*mbt.T) { block() },
		"misuse":    func(t *mbt.T) { mbt.Pick(t, "none", []int{}) },
		"cleanup":   func(t *mbt.T) { t.Cleanup(func() { t.Require("late", false) }) },
		"pool":      func(t *mbt.T) { drawOneOfEach(t); t.Fail() },
		"flaky": func(t *mbt.T) {
			if calls++; calls == 2 {
				t.Fail()
			}
		},
	} {
		timeout := map[string]time.Duration{"hang": 100 * time.Millisecond}[name]
		f := soleFailure(t, mbt.Property("p", fail), mbt.StepTimeout(timeout))
		if printed := f.String() + f.Message + f.Trace.String(); wordsOfModels.MatchString(printed) {
			t.Errorf("%s:\n%s", name, printed)
		}
	}
}

// complaintAbout returns why a trace file cannot be read, or how it fails a model.
func complaintAbout(t *testing.T, m mbt.Runnable, text string) string {
	t.Helper()
	trace, err := traceIn(t, text)
	if err != nil {
		return err.Error()
	}
	return soleFailure(t, m, mbt.Replay(trace)).String()
}

// shipment is what the files below spell.
type shipment struct {
	Items []struct {
		Name  string
		Count uint8
	}
	Weights map[string]float64
	Due     *time.Time
}

func TestANestedValueCanBeWrittenByHand(t *testing.T) {
	t.Parallel()
	const want = `{&{{{"nut", 0x2}, {"nut", 0x2}}, {"null": +Inf}, &2024-02-29T00:00:00Z}, &{"b", "a"}, &90000000000}`
	for _, with := range []string{
		`{s: {Items: [{Name: nut, Count: 2}, {Count: 2, Name: nut}], Weights: {"null": .inf}, Due: 2024-02-29}, order: [1, 0], wait: 90s}`,
		`
      wait: 1m 30s
      order:
      - 1
      - 0
      s:
        Due: "2024-02-29T00:00:00Z"
        Weights:
          - {key: "null", value: +Inf}
        Items:
          - &nut
            Name: 'nut' # a comment
            Count: 0x2
          - *nut`,
	} {
		trace, err := traceIn(t, "version: 2\nmodel: p\nsteps:\n  - do: check\n    with: "+with)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		passingRun(t, mbt.Property("p", func(t *mbt.T) {
			got = exactly([]any{mbt.Any[shipment](t, "s"), mbt.Shuffle(t, "order", []string{"a", "b"}), t.Duration("wait", 0, time.Hour)})
		}), mbt.Replay(trace))
		mustBe(t, with, got, want)
	}
}

func TestMistakesInANestedValueAreExplained(t *testing.T) {
	t.Parallel()
	property := mbt.Property("p", func(t *mbt.T) { mbt.Any[shipment](t, "s") })
	for value, want := range map[string]string{
		`{Items: [{Name: a, Count: 256}], Weights: null, Due: null}`:    `s.Items[0].Count: "256": it is out of range; give an integer from 0 to 255`,
		`{Items: [{Name: a}], Weights: null, Due: null}`:                `no value is given for "s.Items[0].Count"`,
		`{Items: [{Nome: a, Count: 1}], Weights: null, Due: null}`:      `but one is for "Nome"`,
		`{Items: [{Name: [], Count: 1}], Weights: null, Due: null}`:     `s.Items[0].Name: the value given: it is not a single value`,
		`{Items: [{Name: [a, b], Count: 1}], Weights: null, Due: null}`: `was not used`,
		`{Items: [], Weights: null, Due: null, Size: 3}`:                `the value 3 of "Size" was not used`,
		`{Items: {Name: a, Count: 1}, Weights: null, Due: null}`:        `s.Items: the value given: it is not a list`,
		`{Items: 3, Weights: null, Due: null}`:                          `s.Items: "3": it is a single value; give a list of 0 to 256 elements`,
		`{Items: [], Weights: {a: heavy}, Due: null}`:                   `"heavy": it is not a number`,
		`{Items: [], Weights: null, Due: tomorrow}`:                     `s.Due: "tomorrow": it is not a time`,
		`{Items: [], Weights: null, Due: }`:                             `choice "Due" has no value`,
		`{Items: [], Items: [], Weights: null, Due: null}`:              `Items`,
	} {
		complaint := complaintAbout(t, property, "version: 2\nmodel: p\nsteps:\n  - do: check\n    with: {s: "+value+"}")
		mustMention(t, complaint, "case.yaml:5", want)
		mustBe(t, complaint, wordsOfModels.MatchString(complaint), false)
	}
	mustMention(t, complaintAbout(t, property, "version: 1\nmodel: p\nsteps:\n  - do: check\n    with: {s: {Due: null}}"), `needs "version: 2"`)
}

func TestATraceMustCallAPropertyExactlyOnce(t *testing.T) {
	t.Parallel()
	for _, steps := range []string{"[]", "[{do: chek}]", "[{do: check}, {do: check}]", "[{at-end: check}]"} {
		complaint := complaintAbout(t, mbt.Property("p", func(*mbt.T) {}), "version: 2\nmodel: p\nsteps: "+steps)
		mustMention(t, complaint, `exactly one entry, "- do: check"`)
	}
}

func TestPickIfPicksOnlyWhatIsAcceptedAndKeepsOrigins(t *testing.T) {
	t.Parallel()
	type pool = mbt.Pool[int]
	m := mbt.New[*pool]("pool")
	m.Setup(func(*mbt.T) *pool { return &pool{} })
	m.Transition("add").Do(func(p *pool, t *mbt.T) { p.Add(t, digit(t)) })
	m.Transition("prune").Do(func(p *pool, t *mbt.T) {
		want := slices.DeleteFunc(slices.Collect(p.All()), func(n int) bool { return n < 5 })
		p.DeleteFunc(func(n int) bool { return n < 5 })
		mbt.Equal(t, "kept", slices.Collect(p.All()), want)
	})
	var picked []int
	m.Transition("use").Do(func(p *pool, t *mbt.T) {
		picked = append(picked, p.PickIf(t, "odd", func(n int) bool { return n%2 == 1 }))
	})
	res := passingRun(t, m, mbt.Tests(50))
	mustBe(t, "picked", slices.Compact(slices.Sorted(slices.Values(picked))), []int{1, 3, 5, 7, 9})
	if counts := guardResults(res, "odd"); counts[0] != int64(len(picked)) || counts[1] == 0 {
		t.Errorf("%d picks were counted as %v", len(picked), counts)
	}

	add := func(n int) mbt.Step {
		return mbt.Step{Transition: "add", Choices: []mbt.Choice{{Name: "digit", Value: n}}}
	}
	picked = nil
	passingRun(t, m, mbt.Replay(mbt.Trace{Steps: []mbt.Step{
		add(1), add(6), add(7), add(9), {Transition: "prune"}, {Transition: "use", Choices: []mbt.Choice{{Name: "odd", Value: "step 3"}}},
	}}))
	mustBe(t, "picked by origin", picked, []int{7})
}

func TestAPickIfThatAlwaysFindsAnElementIsNoFlaw(t *testing.T) {
	m := zeroed[mbt.Pool[int]]("pool")
	m.Transition("pick").Do(func(p *mbt.Pool[int], t *mbt.T) {
		p.Add(t, 2)
		p.PickIf(t, "even", func(n int) bool { return n%2 == 0 })
	})
	if warnings := passingRun(t, m, mbt.Tests(20)).Coverage.Warnings(); warnings != nil {
		t.Errorf("got %v", warnings)
	}
}
