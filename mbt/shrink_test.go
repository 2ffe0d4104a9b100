package mbt_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// spelled writes a trace on one line, as in "setup(n=1) put(k=0) worker#1.run".
func spelled(trace mbt.Trace) string {
	call := func(name string, choices []mbt.Choice) string {
		var args []string
		for _, c := range choices {
			args = append(args, fmt.Sprintf("%s=%v", c.Name, c.Value))
		}
		if args == nil {
			return name
		}
		return name + "(" + strings.Join(args, ",") + ")"
	}
	var calls []string
	if len(trace.Setup) > 0 {
		calls = append(calls, call("setup", trace.Setup))
	}
	for _, s := range trace.Steps {
		name := s.Transition
		if s.Instance > 0 {
			name = fmt.Sprintf("%s#%d.%s", s.Model, s.Instance, name)
		}
		calls = append(calls, call(name, s.Choices))
	}
	return strings.Join(calls, " ")
}

// shrinksTo demands one result, whichever test finds the failure.
func shrinksTo(t *testing.T, m mbt.Runnable, want string, opts ...mbt.Option) {
	t.Helper()
	for seed := range uint64(10) {
		f := soleFailure(t, m, append([]mbt.Option{mbt.Seed(seed)}, opts...)...)
		if got := spelled(f.Trace); got != want || f.Flaky {
			t.Fatalf("seed %d (flaky: %v):\n got %s\nwant %s", seed, f.Flaky, got, want)
		}
	}
}

// zeroed returns a model whose state starts as the zero S.
func zeroed[S any](name string) *mbt.Model[*S] {
	m := mbt.New[*S](name)
	m.Setup(func(*mbt.T) *S { return new(S) })
	return m
}

// failsIf returns a model with one transition, "draw", which fails if bad holds.
func failsIf(bad func(*mbt.T) bool) mbt.Runnable {
	m := zeroed[int]("values")
	m.Transition("draw").Do(func(_ *int, t *mbt.T) { mbt.Equal(t, "bad", bad(t), false) })
	return m
}

func TestShrinkingRemovesSpans(t *testing.T) {
	m := zeroed[int]("fuse")
	m.Transition("idle").Weight(20).Do(func(_ *int, t *mbt.T) { t.Int("noise", 0, 99) })
	m.Transition("arm").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("fire").Do(func(n *int, t *mbt.T) { mbt.Equal(t, "armed thrice", *n >= 3, false) })
	shrinksTo(t, m, "arm arm arm fire", mbt.RandomWalk())
}

func TestShrinkingRemovesCycles(t *testing.T) {
	m := zeroed[bool]("carousel")
	m.Initial("0")
	for i := range 5 {
		m.Transition(fmt.Sprint("leave", i)).From(fmt.Sprint(i)).To(fmt.Sprint((i + 1) % 5))
	}
	m.Transition("load").From("1").Weight(0.1).Do(func(loaded *bool, _ *mbt.T) { *loaded = true })
	m.Transition("check").From("2").Weight(0.1).Do(func(loaded *bool, t *mbt.T) { mbt.Equal(t, "loaded", *loaded, false) })
	shrinksTo(t, m, "leave0 load leave1 check", mbt.RandomWalk())
}

func TestShrinkingTakesAShorterWayThatTheTestDidNot(t *testing.T) {
	m := zeroed[int]("maze")
	m.Initial("0")
	for i := range 6 {
		m.Transition("walk").From(fmt.Sprint(i)).To(fmt.Sprint(i + 1))
	}
	m.Transition("barred").From("0").To("6").When("never", func(*int) bool { return false })
	m.Transition("climb").From("0").To("roof").Weight(1e-9)
	m.Transition("jump").From("roof").To("6").Do(func(_ *int, t *mbt.T) { t.Int("height", 2, 9) })
	m.Transition("fall").From("6").Do(func(_ *int, t *mbt.T) { t.Fatal("fell") })
	shrinksTo(t, m, "climb jump(height=2) fall", mbt.RandomWalk())
}

func TestShrinkingDropsAChildWithItsLaunch(t *testing.T) {
	worker := mbt.New[int]("worker")
	worker.Initial("new")
	worker.Transition("start").From("new").To("running")
	worker.Transition("work").From("running").Do(func(id int, t *mbt.T) { mbt.Equal(t, "cursed", id == 7, false) })
	m := zeroed[int]("boss")
	m.Transition("hire").Do(func(_ *int, t *mbt.T) { worker.Launch(t, t.Int("id", 0, 20)) })
	shrinksTo(t, m, "hire(id=7) worker#1.start worker#1.work", mbt.RandomWalk())
}

func TestShrinkingRepairsPicksWhenAHandleGoes(t *testing.T) {
	type file struct {
		mode    int
		written bool
	}
	type files struct {
		list []*file
		pool mbt.Pool[*file]
	}
	for name, pick := range map[string]func(*files, *mbt.T) *file{
		"Pick": func(f *files, t *mbt.T) *file { return mbt.Pick(t, "file", f.list) },
		"Pool": func(f *files, t *mbt.T) *file { return f.pool.Pick(t, "file") },
	} {
		t.Run(name, func(t *testing.T) {
			opened := func(f *files) bool { return len(f.list) > 0 }
			m := zeroed[files]("files")
			m.Transition("open").Do(func(f *files, t *mbt.T) {
				f.list = append(f.list, &file{mode: t.Int("mode", 0, 9)})
				f.pool.Add(t, f.list[len(f.list)-1])
			})
			m.Transition("write").When("open", opened).Do(func(f *files, t *mbt.T) { pick(f, t).written = true })
			m.Transition("read").When("open", opened).Do(func(f *files, t *mbt.T) {
				mbt.Equal(t, "garbled", *pick(f, t) == file{7, true}, false)
			})
			shrinksTo(t, m, "open(mode=7) write(file=&{mode: 7, written: false}) read(file=&{mode: 7, written: true})", mbt.RandomWalk())
		})
	}
}

func TestShrinkingMergesAmounts(t *testing.T) {
	m := zeroed[int]("tank")
	m.Transition("fill").Do(func(level *int, t *mbt.T) { *level += t.Int("litres", 1, 100) })
	m.Transition("drain").Do(func(level *int, t *mbt.T) { *level = max(0, *level-t.Int("litres", 1, 30)) })
	m.Invariant("holds", func(level *int, t *mbt.T) { mbt.Equal(t, "spills", *level >= 250, false) })
	shrinksTo(t, m, "fill(litres=50) fill(litres=100) fill(litres=100)", mbt.RandomWalk())
}

func TestShrinkingLowersEqualChoicesTogether(t *testing.T) {
	m := mbt.New[map[int]bool]("set")
	m.Setup(func(*mbt.T) map[int]bool { return map[int]bool{} })
	m.Transition("put").Do(func(s map[int]bool, t *mbt.T) { s[t.Int("key", 0, 1<<30)] = true })
	m.Transition("get").Do(func(s map[int]bool, t *mbt.T) {
		k := t.Int("wanted", 0, 1<<30)
		mbt.Equal(t, "lost", s[k] && k >= 1000, false)
	})
	shrinksTo(t, m, "put(key=1000) get(wanted=1000)")
}

func TestShrinkingLowersSetupWithTheStepsThatItCosts(t *testing.T) {
	for _, sign := range []int{1, -1} {
		m := mbt.New[*int]("buffer")
		m.Setup(func(t *mbt.T) *int {
			t.Bool("verbose")
			return new(sign * t.Int("room", min(2*sign, 30*sign), max(2*sign, 30*sign)))
		})
		m.Transition("push").When("has room", func(room *int) bool { return *room > 0 }).Do(func(room *int, _ *mbt.T) { *room-- })
		m.Transition("flush").Do(func(room *int, t *mbt.T) { mbt.Equal(t, "full", *room == 0, false) })
		shrinksTo(t, m, fmt.Sprintf("setup(verbose=false,room=%d) push push flush", 2*sign))
	}
}

func TestShrinkingDropsStepsThatSimplerValuesMadeIdle(t *testing.T) {
	// Only with nothing borrowed can the repayment go, and nothing else changes then.
	m := zeroed[[2]int]("loan")
	m.Initial("new")
	m.Transition("borrow").From("new").To("open").Do(func(s *[2]int, t *mbt.T) { s[0] = t.Int("months", 0, 40) })
	m.Transition("repay").From("open").Do(func(s *[2]int, _ *mbt.T) { s[1]++ })
	m.Transition("close").From("open").When("repaid", func(s *[2]int) bool { return s[1] >= s[0] }).Do(func(_ *[2]int, t *mbt.T) { t.Fatal("stuck") })
	shrinksTo(t, m, "borrow(months=0) close", mbt.RandomWalk())
}

func TestShrinkingSimplifiesValues(t *testing.T) {
	for _, c := range []struct {
		name, want string
		bad        func(*mbt.T) bool
	}{
		{"threshold", "v=12345", func(t *mbt.T) bool { return t.Int("v", 0, 1<<30) >= 12345 }},
		{"negative", "v=-17", func(t *mbt.T) bool { return t.Int("v", math.MinInt, math.MaxInt) <= -17 }},
		{"either sign", "v=40", func(t *mbt.T) bool { v := t.Int("v", -999, 999); return v*v >= 1600 }},
		{"nearer on the other side", "v=-3", func(t *mbt.T) bool { v := t.Int("v", -999, 999); return v <= -3 || v >= 500 }},
		{"range below zero", "v=-5", func(t *mbt.T) bool { return t.Int("v", -90, -5) < 0 }},
		{"least integer", fmt.Sprint("v=", math.MinInt), func(t *mbt.T) bool { return t.Int("v", math.MinInt, 0) == math.MinInt }},
		{"remainder", "v=5", func(t *mbt.T) bool { return t.Int("v", 0, 9999)%7 == 5 }},
		{"top bit", "v=9223372036854775808", func(t *mbt.T) bool { return t.Uint64("v", 0, math.MaxUint64)>>63 == 1 }},
		{"ordered pair", "a=1,b=0", func(t *mbt.T) bool { return t.Int("a", 0, 9999) > t.Int("b", 0, 9999) }},
		{"pair one apart", "a=100,b=101", func(t *mbt.T) bool { a := t.Int("a", 0, 1<<30); return t.Int("b", 0, 1<<30) == a+1 && a >= 100 }},
		{"booleans", "a=false,b=true", func(t *mbt.T) bool { t.Bool("a"); return t.Maybe("b", 0.1) }},
		{"pick", "v=c", func(t *mbt.T) bool { return mbt.Pick(t, "v", strings.Split("abcdefgh", "")) >= "c" }},
		{"whole float", "v=4", func(t *mbt.T) bool { return t.Float64("v", -1e9, 1e9) > 3.5 }},
		{"negative float", "v=-3", func(t *mbt.T) bool { return t.Float64("v", -math.MaxFloat64, math.MaxFloat64) < -2.5 }},
		{"fraction", "v=0.3", func(t *mbt.T) bool { return t.Float64("v", 0, 0.99) > 0.25 }},
		{"any fraction", "v=0.1", func(t *mbt.T) bool { v := t.Float64("v", 0, 1000); return v != math.Trunc(v) }},
		{"length of bytes", "v=[0 0 0 0 0]", func(t *mbt.T) bool { return len(t.Bytes("v", 0, 300)) >= 5 }},
		{"one byte", "v=[128]", func(t *mbt.T) bool {
			return slices.ContainsFunc(t.Bytes("v", 0, 300), func(b byte) bool { return b > 127 })
		}},
		{"least length", "v=[0 0 10]", func(t *mbt.T) bool { return bytes.HasSuffix(t.Bytes("v", 3, 9), []byte("\n")) }},
		{"substring", "v=/é", func(t *mbt.T) bool { return strings.Contains(t.String("v", "zé/a", 0, 40), "/é") }},
		{"start of the alphabet", "v=zzz", func(t *mbt.T) bool { return len(t.String("v", "zyx", 0, 40)) >= 3 }},
	} {
		t.Run(c.name, func(t *testing.T) { shrinksTo(t, failsIf(c.bad), "draw("+c.want+")") })
	}
}

func TestShrinkingKeepsTheFailureTheSame(t *testing.T) {
	m := zeroed[int]("two bugs")
	m.Transition("draw").Do(func(_ *int, t *mbt.T) {
		v := t.Int("v", 0, 1<<30)
		if v < 10 {
			t.Fatal("simpler, but another bug")
		}
		t.Fatalf("%d is large", v)
	})
	shrinksTo(t, m, "draw(v=10)", mbt.RandomWalk())
	if f := soleFailure(t, m, mbt.RandomWalk()); f.Message != "10 is large" {
		t.Errorf("the message is %q, want that of the shrunk trace", f.Message)
	}
}

func TestShrinkingKeepsAnAbandonedStepOnlyIfItMatters(t *testing.T) {
	m := zeroed[bool]("careless")
	m.Transition("try").Do(func(touched *bool, t *mbt.T) {
		*touched = t.Int("v", 0, 9) >= 5 || *touched
		t.Require("never", false)
	})
	m.Transition("check").Do(func(touched *bool, t *mbt.T) { mbt.Equal(t, "touched", *touched, false) })
	shrinksTo(t, m, "try(v=5) check")
	if steps := soleFailure(t, m).Trace.Steps; !steps[0].Abandoned || steps[1].Abandoned {
		t.Errorf("only the first step should be marked abandoned: %+v", steps)
	}
}

func TestShrinkingAHundredThousandSteps(t *testing.T) {
	const length = 100_000
	var executed int64
	searching := true
	type lock struct{ steps, progress int }
	m := zeroed[lock]("haystack")
	m.Transition("noise").Weight(50).Do(func(l *lock, t *mbt.T) { t.Int("v", 0, 999); l.steps++; executed++ })
	for i := range 5 {
		// While searching, the five steps of the cause are held far apart.
		due := func(l *lock) bool { return !searching || l.steps >= (i+1)*(length/5)-1000 }
		m.Transition(fmt.Sprint("turn", i)).When("due", due).Do(func(l *lock, t *mbt.T) {
			l.steps++
			executed++
			if l.progress == i {
				l.progress++
			}
			searching = searching && l.progress < 5
			mbt.Equal(t, "open", l.progress == 5, false)
		})
	}
	res := explore(t, m, mbt.Steps(length), mbt.Tests(1), mbt.RandomWalk())
	if len(res.Failures) != 1 || res.Steps < length-1000 {
		t.Fatalf("%d failures in %d steps, want one near the end", len(res.Failures), res.Steps)
	}
	if got, want := spelled(res.Failures[0].Trace), "turn0 turn1 turn2 turn3 turn4"; got != want {
		t.Errorf("got %.200s, want %s", got, want)
	}
	t.Logf("%d steps replayed", executed-res.Steps)
	if replayed := executed - res.Steps; replayed > 20*length {
		t.Errorf("shrinking replayed %d steps, want at most %d", replayed, 20*length)
	}
}

func TestShrinkingLowersAStepsNumberWithTheStepsThatItCosts(t *testing.T) {
	m := zeroed[int]("buffer")
	m.Initial("new")
	m.Transition("create").From("new").To("open").Do(func(room *int, t *mbt.T) { *room = t.Int("room", 2, 60) })
	m.Transition("push").From("open").When("has room", func(room *int) bool { return *room > 0 }).Do(func(room *int, _ *mbt.T) { *room-- })
	m.Transition("flush").From("open").Do(func(room *int, t *mbt.T) { mbt.Equal(t, "full", *room == 0, false) })
	shrinksTo(t, m, "create(room=2) push push flush", mbt.RandomWalk())
}

func TestShrinkingLowersACapacityThatIsFilledAndDrained(t *testing.T) {
	type ring struct{ capacity, pushed, popped int }
	m := mbt.New[*ring]("ring")
	m.Setup(func(t *mbt.T) *ring { return &ring{capacity: t.Int("capacity", 2, 25)} })
	m.Transition("push").Do(func(r *ring, t *mbt.T) { t.Require("room", r.pushed-r.popped < r.capacity); r.pushed++ })
	m.Transition("pop").When("not empty", func(r *ring) bool { return r.pushed > r.popped }).Do(func(r *ring, _ *mbt.T) { r.popped++ })
	m.Transition("peek").Do(func(r *ring, t *mbt.T) { mbt.Equal(t, "at the seam", r.popped == r.capacity, false) })
	for seed := range uint64(10) {
		if f := soleFailure(t, m, mbt.Seed(seed), mbt.RandomWalk()); len(f.Trace.Steps) != 5 {
			t.Fatalf("seed %d: got %s, want two pushes, two pops and a peek", seed, spelled(f.Trace))
		}
	}
}

func TestShrinkingALongTextOfWhichOnlyTheLengthMatters(t *testing.T) {
	const length = 40_000
	m := failsIf(func(t *mbt.T) bool { return len(t.Bytes("v", 0, 1<<16)) >= length })
	var f mbt.Failure
	// A candidate that has been tried costs no replay, but it is still built.
	if allocations := testing.AllocsPerRun(1, func() { f = soleFailure(t, m) }); allocations > length {
		t.Errorf("%v allocations: shrinking went through the text byte by byte", allocations)
	}
	if got := f.Trace.Steps[0].Choices[0].Value.([]byte); !bytes.Equal(got, make([]byte, length)) {
		t.Errorf("got %d bytes, want %d zeros", len(got), length)
	}
}

func TestShrinkingSwapsATransitionForOneThatNeedsNoFollowUp(t *testing.T) {
	type store struct{ staged, stored int }
	m := zeroed[store]("store")
	m.Transition("stage").Weight(5).Do(func(s *store, t *mbt.T) { s.staged += t.Int("n", 1, 1) })
	m.Transition("commit").Weight(5).Do(func(s *store, _ *mbt.T) { s.staged, s.stored = 0, s.stored+s.staged })
	m.Transition("put").Do(func(s *store, t *mbt.T) { s.stored += t.Int("n", 1, 1) })
	m.Transition("count").Weight(0.1).Do(func(s *store, t *mbt.T) { mbt.Equal(t, "many", s.stored >= 3, false) })
	shrinksTo(t, m, "put(n=1) put(n=1) put(n=1) count", mbt.RandomWalk())
}

func TestShrinkingGivesTwoChildrensStepsToOne(t *testing.T) {
	child := mbt.New[*int]("user")
	child.Transition("lock").Do(func(held *int, _ *mbt.T) { *held++ })
	child.Transition("probe").Do(func(held *int, t *mbt.T) { mbt.Equal(t, "held thrice", *held >= 3, false) })
	m := zeroed[int]("lock")
	m.Transition("join").Weight(5).Do(func(held *int, t *mbt.T) { child.Launch(t, held) })
	shrinksTo(t, m, "join user#1.lock user#1.lock user#1.lock user#1.probe", mbt.RandomWalk())
}

func TestShrinkingPutsOneBulkStepForSeveral(t *testing.T) {
	m := zeroed[int]("cursor")
	m.Transition("next").Weight(5).Do(func(at *int, _ *mbt.T) { *at++ })
	m.Transition("skip").Do(func(at *int, t *mbt.T) { *at += t.Int("n", 0, 9) })
	m.Transition("read").Weight(0.1).Do(func(at *int, t *mbt.T) { mbt.Equal(t, "past the end", *at >= 4, false) })
	shrinksTo(t, m, "skip(n=4) read", mbt.RandomWalk())
}

func TestShrinkingNeedsNoStepsToPassTheTimeOfARest(t *testing.T) {
	child := mbt.New[*int]("timer")
	child.Transition("tick").Stay(20 * time.Millisecond).Do(func(ticks *int, t *mbt.T) {
		*ticks++
		mbt.Equal(t, "ticks", *ticks, 1)
	})
	m := mbt.New[int]("busy")
	m.Setup(func(t *mbt.T) int { child.Launch(t, new(int)); return 0 })
	m.Transition("idle")
	shrinksTo(t, m, "timer#1.tick timer#1.tick")
}

func TestShrinkingPutsOneBareStepForTwoThatAreApart(t *testing.T) {
	type registers struct{ a, b, marks int }
	m := mbt.New[*registers]("registers")
	m.Setup(func(*mbt.T) *registers { return &registers{a: 1} })
	m.Transition("copy").Weight(10).Do(func(r *registers, _ *mbt.T) { r.b = r.a })
	m.Transition("clear").Weight(10).Do(func(r *registers, _ *mbt.T) { r.a = 0 })
	m.Transition("swap").Do(func(r *registers, _ *mbt.T) { r.a, r.b = r.b, r.a })
	m.Transition("mark").Weight(10).Do(func(r *registers, t *mbt.T) { r.marks += min(r.b, t.Int("v", 1, 9)) })
	m.Transition("check").Do(func(r *registers, t *mbt.T) { mbt.Equal(t, "wrong", r.a == 0 && r.marks > 0, false) })
	for seed := range uint64(20) {
		mustBe(t, "trace", spelled(soleFailure(t, m, mbt.Seed(seed)).Trace), "swap mark(v=1) check")
	}
}

func TestShrinkingJoinsNeighboursInALongTrace(t *testing.T) {
	// Each half step must be completed by the next, so no step can simply be removed.
	m := zeroed[int]("halves")
	m.Initial("whole")
	m.Transition("first half").From("whole").To("half").Weight(20)
	m.Transition("second half").From("half").To("whole").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("both").From("whole").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("count").From("whole").Do(func(n *int, t *mbt.T) { mbt.Equal(t, "many", *n >= 20, false) })
	shrinksTo(t, m, strings.Repeat("both ", 20)+"count", mbt.RandomWalk())
}

func TestShrinkingChangesTheStepThatBreaksAnInvariantOnlyForASoleFailure(t *testing.T) {
	m := zeroed[int]("level")
	m.Transition("rise").Do(func(n *int, t *mbt.T) { *n += t.Int("by", 1, 2) })
	m.Transition("double").Weight(5).When("high", func(n *int) bool { return *n == 2 }).Do(func(n *int, _ *mbt.T) { *n *= 2 })
	m.Transition("wait")
	m.Invariant("low", func(n *int, t *mbt.T) { mbt.Equal(t, "too high", *n > 2, false) })
	result, err := mbt.Explore(t.Context(), m, mbt.Seed(1), mbt.MaxFailures(9))
	if err != nil {
		t.Fatal(err)
	}
	var endings []string
	for _, f := range result.Failures {
		for _, way := range append(f.Others, f.Trace) {
			endings = append(endings, way.Steps[len(way.Steps)-1].Transition)
		}
	}
	slices.Sort(endings)
	if !slices.Equal(endings, []string{"double", "rise"}) {
		t.Errorf("with several failures, they end in %q; want one for each transition", endings)
	}

	m = zeroed[int]("tank")
	m.Transition("pour").Do(func(n *int, t *mbt.T) { *n += t.Int("litres", 1, 3) })
	m.Transition("heat").Weight(9).When("not empty", func(n *int) bool { return *n > 0 }).Do(func(n *int, _ *mbt.T) { *n *= 2 })
	m.Invariant("no overflow", func(n *int, t *mbt.T) { mbt.Equal(t, "overflows", *n > 2, false) })
	shrinksTo(t, m, "pour(litres=3)", mbt.RandomWalk())
}

func TestShrinkingALongBugMakesFewCalls(t *testing.T) {
	calls, callsAtFailure := 0, 0
	m := mbt.New[map[int]int]("store")
	m.Setup(func(*mbt.T) map[int]int { return map[int]int{} })
	m.Transition("put").Do(func(s map[int]int, t *mbt.T) { s[t.Int("k", 0, 99)] = t.Int("v", 0, 1000) })
	m.Transition("delete").Do(func(s map[int]int, t *mbt.T) { delete(s, t.Int("k", 0, 99)) })
	m.Transition("compact").Do(func(s map[int]int, t *mbt.T) {
		if len(s) >= 30 {
			callsAtFailure = cmp.Or(callsAtFailure, calls)
			t.Fatal("lost a key")
		}
	})
	m.Invariant("count", func(map[int]int, *mbt.T) { calls++ })
	for seed := range uint64(3) {
		calls, callsAtFailure = 0, 0
		if f := soleFailure(t, m, mbt.Seed(seed+1)); len(f.Trace.Steps) != 31 || calls-callsAtFailure > 8000 {
			t.Errorf("seed %d: shrunk to %d steps in %d calls; want 31 in at most 8,000", seed+1, len(f.Trace.Steps), calls-callsAtFailure)
		}
	}
}

func TestShrinkingRemovesTwoDistantStepsThatUndoEachOther(t *testing.T) {
	type lift struct{ floor, rings int }
	m := zeroed[lift]("lift")
	for _, direction := range []int{1, -1} {
		m.Transition(fmt.Sprint("move ", direction)).Do(func(l *lift, t *mbt.T) {
			t.Bool("fast")
			l.floor += direction
		})
	}
	m.Transition("ring").Do(func(l *lift, t *mbt.T) { l.rings += t.Int("times", 1, 1) })
	m.Transition("open").Do(func(l *lift, t *mbt.T) { mbt.Equal(t, "stuck", l.floor == 0 && l.rings >= 3, false) })
	shrinksTo(t, m, "ring(times=1) ring(times=1) ring(times=1) open", mbt.RandomWalk())
}
