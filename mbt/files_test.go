package mbt_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// readText reads a text as a trace file called t.yaml.
func readText(t *testing.T, text string) mbt.Trace {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	trace, err := mbt.ReadTrace(path)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return trace
}

func fileOf(t *testing.T, f mbt.Failure) string {
	t.Helper()
	text, err := mbt.FileOf(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// shop uses every kind of choice, and writes what it is given to a journal.
func shop(journal *[]string) *mbt.Model[*mbt.Pool[string]] {
	note := func(values ...any) { *journal = append(*journal, fmt.Sprintf("%#v", values)[len("[]interface {}"):]) }
	clerk := mbt.New[string]("clerk")
	clerk.Transition("greet").Do(func(name string, _ *mbt.T) { note(name) })
	m := mbt.New[*mbt.Pool[string]]("shop")
	m.Setup(func(t *mbt.T) *mbt.Pool[string] {
		note(t.Int("tills", 1, 8))
		var stock mbt.Pool[string]
		stock.Add(t, "sample")
		return &stock
	})
	m.Initial("open")
	m.Final("closed")
	m.Transition("hire").Do(func(_ *mbt.Pool[string], t *mbt.T) { clerk.Launch(t, t.String("name", "abnoé: #", 0, 8)) })
	m.Transition("stock").Do(func(stock *mbt.Pool[string], t *mbt.T) {
		for range 2 {
			stock.Add(t, mbt.Pick(t, "item", []string{"tea", "jam", "oil"}))
		}
	})
	m.Transition("sell").When("in stock", func(stock *mbt.Pool[string]) bool { return stock.Len() > 0 }).Do(func(stock *mbt.Pool[string], t *mbt.T) {
		note(stock.Take(t, "item"))
	})
	m.Transition("scan").Do(func(_ *mbt.Pool[string], t *mbt.T) {
		note(string(t.Bytes("code", 0, 4)), t.Uint64("serial", 0, math.MaxUint64), t.Float64("kilos", 0, 9), t.Bool("gift"))
	})
	m.Transition("refund").Do(func(_ *mbt.Pool[string], t *mbt.T) { t.Require("small", t.Int("sum", -9, 99) < 50) })
	m.Transition("close").To("closed").Do(func(_ *mbt.Pool[string], t *mbt.T) { t.Maybe("lock", 1) })
	return m
}

// The files spell one scenario as people and their editors do.
func TestHandWrittenFilesAreFollowedExactly(t *testing.T) {
	const want = `{2} {"no"} {"é: #"} {"oil"} {"sample"} {"jam"} {"\xff\x00", 0xffffffffffffffff, 0.5, true}`
	paths, err := filepath.Glob("testdata/traces/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, path := range paths {
		trace, err := mbt.ReadTrace(path)
		if err != nil {
			t.Fatal(err)
		}
		var journal []string
		res := explore(t, shop(&journal), mbt.Replay(trace))
		if got := strings.Join(journal, " "); got != want || len(res.Failures) > 0 || res.Tests != 1 || res.Steps != 10 {
			t.Errorf("%s: %d tests, %d steps, %v\n got %s\nwant %s", path, res.Tests, res.Steps, res.Failures, got, want)
		}
	}
}

func TestAFileThatDoesNotFitFailsAtItsLine(t *testing.T) {
	const head = "version: 1\nmodel: shop\nsetup: {tills: 1}\nsteps:\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{head + "- do: sel", 5, `has no transition "sel"; rename it to one of: "hire"`},
		{head + "- {do: close, with: {lock: true}}\n- do: hire", 6, `"hire" does not leave state "closed"`},
		{head + "- {do: sell, with: {item: setup}}\n- do: sell", 6, `"in stock"`},
		{head + "- do: refund\n  with:\n    sum: 100", 7, "out of range; give an integer from -9 to 99"},
		{head + "- {do: refund, with: {sum: 1.5}}", 5, "not an integer"},
		{head + "- {do: refund, with: {sum: 60}}", 5, `Require "small" was false`},
		{head + "- {do: refund, with: {sum: 6}, abandoned: true}", 5, `remove "abandoned"`},
		{head + "- do: refund", 5, `no value is given for "sum"`},
		{head + "- do: refund\n  with:\n    sum: 1\n    tip: 2", 8, `"tip" was not used`},
		{head + "- {do: refund, with: {sum: [1, 2]}}", 5, `the value 2 of "sum" was not used`},
		{head + "- {do: stock, with: {item: 0}}", 5, `no value is given for "item"`},
		{head + "- {do: stock, with: {item: [0, 3]}}", 5, "a position from 0 to 2"},
		{head + "- {do: stock, with: {item: [0, tea]}}", 5, "a position from 0 to 2"},
		{head + "- {do: sell, with: {item: step 7}}", 5, "the pool holds only elements from setup"},
		{head + "- {do: sell, with: {item: 0}}", 5, `as "step 2" or "setup" does`},
		{head + "- {do: hire, with: {name: xyz}}", 5, "0 to 8 characters of"},
		{head + "- {do: scan, with: {code: fives}}", 5, "0 to 4 bytes"},
		{head + "- {do: scan, with: {code: a, serial: 1, kilos: NaN}}", 5, "a number from 0 to 9"},
		{head + "- {do: close, with: {lock: false}}", 5, "give true"},
		{head + "- {do: hire, with: {name: a}}\n- {do: greet, by: clerk#2}", 6, "no child clerk#2 to make it (children so far: clerk#1)"},
		{"version: 1\nmodel: shop\nsetup: {tills: 9}\nsteps: []", 3, "the setup does not fit"},
		{"version: 1\nmodel: shop\nsteps: []", 1, `no value is given for "tills"`},
		{"version: 1\nmodel: bank\nsetup: {tills: 1}\nsteps: []", 2, `is for model "bank", not "shop"`},
		{"version: 1\nmodel: bank\nsetup: {tills: 1}\nsteps: [do: close]", 2, `is for model "bank", not "shop"`},
	} {
		res := explore(t, shop(new([]string)), mbt.Replay(readText(t, c.text)))
		if len(res.Failures) != 1 {
			t.Errorf("passed in silence:\n%s", c.text)
		} else if f := res.Failures[0]; f.Kind != "misfit" || !strings.HasSuffix(f.Pos, fmt.Sprint("t.yaml:", c.line)) || !strings.Contains(f.Message, c.want) {
			t.Errorf("%s\n got %s at %s: %s\nwant a misfit at line %d: %s", c.text, f.Kind, f.Pos, f.Message, c.line, c.want)
		}
	}
}

func TestASavedFileIsShort(t *testing.T) {
	m := shop(new([]string))
	m.Transition("audit").When("stocked", func(stock *mbt.Pool[string]) bool { return stock.Len() > 1 }).Do(func(stock *mbt.Pool[string], t *mbt.T) {
		mbt.Equal(t, "forged", stock.Pick(t, "item") != "sample" && len(t.Bytes("seal", 0, 3)) == 1, false)
	})
	const want = `version: 2
model: shop
failure: 'forged: got true, want false'
setup: {tills: 1}
steps:
  - do: stock # step 1
    with: {item: [0 ("tea"), 0 ("tea")]}
  - do: audit
    with: {item: step 1, seal: "\0"}
`
	for seed := range uint64(10) {
		if got := fileOf(t, soleFailure(t, m, mbt.Seed(seed))); got != want {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, want)
		}
	}
}

func TestAFileOutlivesEditsToTheModel(t *testing.T) {
	build := func(fixed bool, transitions ...string) mbt.Runnable {
		m := zeroed[int]("counter")
		for _, name := range transitions {
			m.Transition(name).Do(func(n *int, t *mbt.T) {
				switch name {
				case "add":
					*n += t.Int("n", 0, 3*len(transitions))
				case "check":
					mbt.Equal(t, "five", *n == 5 && !fixed, false)
					t.Bool("drawn after the failure")
				}
			})
		}
		return m
	}
	found := soleFailure(t, build(false, "add", "check"))
	saved := mbt.Replay(readText(t, fileOf(t, found)))
	if f := soleFailure(t, build(false, "new", "check", "newer", "add"), saved); f.Pos != found.Pos || spelled(f.Trace) != "add(n=5) check" {
		t.Errorf("the edited model failed otherwise: %v", f)
	}
	if res := explore(t, build(true, "check", "add"), saved); len(res.Failures) > 0 || res.Steps != 2 {
		t.Errorf("the fixed model made %d steps: %v", res.Steps, res.Failures)
	}
}

type unprintable string

func (u unprintable) String() string { return string(u) }

func TestAwkwardPickedElementsSurviveAFile(t *testing.T) {
	for _, element := range []any{unprintable("a\xff"), unprintable("a\nb: c"), unprintable("\u2028"), math.NaN(), []byte{0}, nil} {
		m := failsIf(func(t *mbt.T) bool { return mbt.Pick(t, "v", []any{"harmless", element}) != "harmless" })
		found := soleFailure(t, m)
		for _, trace := range []mbt.Trace{found.Trace, readText(t, fileOf(t, found))} {
			if f := soleFailure(t, m, mbt.Replay(trace)); f.Message != found.Message {
				t.Errorf("%q: %v", element, f)
			}
		}
	}
}

func TestReplayOfTracesWrittenInGo(t *testing.T) {
	setup := []mbt.Choice{{Name: "tills", Value: 3}}
	scan := mbt.Step{Transition: "scan", Choices: []mbt.Choice{
		{Name: "gift", Value: true}, {Name: "kilos", Value: 2}, {Name: "serial", Value: 7}, {Name: "code", Value: []byte{0xff}},
	}}
	hire := mbt.Step{Transition: "hire", Choices: []mbt.Choice{{Name: "name", Value: "bo"}}}
	var journal []string
	res := explore(t, shop(&journal),
		mbt.Replay(mbt.Trace{Setup: setup, Steps: []mbt.Step{scan}}),
		mbt.Replay(mbt.Trace{Setup: setup, Steps: []mbt.Step{hire, {Model: "clerk", Instance: 1, Transition: "greet"}}}))
	if got, want := strings.Join(journal, " "), `{3} {"\xff", 0x7, 2, true} {3} {"bo"}`; got != want || res.Tests != 2 || len(res.Failures) > 0 {
		t.Errorf("%d tests, %v\n got %s\nwant %s", res.Tests, res.Failures, got, want)
	}
}

func TestAFailuresTraceCanBeEditedAndReplayed(t *testing.T) {
	m := failsIf(func(t *mbt.T) bool { return mbt.Pick(t, "v", []string{"a", "b"}) == "b" })
	trace := soleFailure(t, m).Trace
	trace.Steps[0].Choices[0].Value = 0
	if res := explore(t, m, mbt.Replay(trace)); len(res.Failures) > 0 || res.Steps != 1 {
		t.Errorf("%d steps: %v", res.Steps, res.Failures)
	}
}

func TestReadTraceOfAMissingFile(t *testing.T) {
	if _, err := mbt.ReadTrace("testdata/traces/missing.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAMisfitShowsWhatTheTraceSaid(t *testing.T) {
	const head = "version: 1\nmodel: shop\nsetup: {tills: 1}\nsteps:\n"
	for step, want := range map[string]string{
		"- {do: refund, with: {sum: 100}}": "refund(sum=100)",
		"- {do: refund, with: {smu: 1}}":   `but one is for "smu"; correct that name`,
		"- do: sel":                        "shop failed in the replay:",
	} {
		mentionsAll(t, soleFailure(t, shop(new([]string)), mbt.Replay(readText(t, head+step))).String(), want)
	}
}

func TestTraceShowsValuesAsFailureDoes(t *testing.T) {
	type point struct{ X int }
	m := mbt.New[int]("m")
	m.Setup(func(*mbt.T) int { return 0 })
	m.Transition("go").Do(func(_ int, t *mbt.T) {
		mbt.Record(t, "word", "7")
		mbt.Equal(t, "at", mbt.Pick(t, "p", []point{{1}}), point{})
	})
	trace := soleFailure(t, m).Trace
	mentionsAll(t, trace.String(), `go(p={X: 1}) ⇒ word="7", at={X: 1}`)
	trace.Steps[0].Choices[0].Value = 0
	mentionsAll(t, trace.String(), "go(p=0)")
}
