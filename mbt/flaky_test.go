package mbt_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func TestASometimesFailingTraceIsShrunkAndGivenItsRate(t *testing.T) {
	rate := regexp.MustCompile(`failed in (\d+) of 20 replays`)
	for _, p := range []float64{0.3, 0.5, 0.7} {
		const seeds = 20
		hits, noticed := 0, 0
		for seed := range uint64(seeds) {
			luck := rand.New(rand.NewPCG(seed, 0))
			type race struct{ lost, armed bool }
			m := mbt.New[*race]("race")
			m.Setup(func(*mbt.T) *race { return &race{lost: luck.Float64() < p} })
			m.Transition("idle").Weight(10).Do(func(_ *race, t *mbt.T) { t.Int("noise", 0, 99) })
			m.Transition("arm").Do(func(r *race, _ *mbt.T) { r.armed = true })
			m.Transition("fire").Do(func(r *race, t *mbt.T) { mbt.Equal(t, "hit", r.armed && r.lost, false) })
			f := soleFailure(t, m, mbt.Seed(seed))
			stated := rate.FindStringSubmatch(f.Message)
			if f.Flaky != (stated != nil) || spelled(f.Trace) != "arm fire" {
				t.Errorf("rate %v, seed %d: want two steps, with a rate if flaky, got %v", p, seed, f)
			} else if f.Flaky {
				n, _ := strconv.Atoi(stated[1])
				hits, noticed = hits+n, noticed+1
			}
		}
		// By luck a trace may fail in every replay.
		if noticed < seeds*3/4 {
			t.Errorf("rate %v: only %d of %d failures are marked flaky", p, noticed, seeds)
		}
		if mean := float64(hits) / float64(20*noticed); mean < p-0.1 || mean > p+0.1 {
			t.Errorf("the mean stated rate is %v, want about %v", mean, p)
		}
	}
}

func TestAFailureThatNeverRepeatsStaysAsFoundAndNamesTheStep(t *testing.T) {
	for change, want := range map[string]string{
		"nothing": "step 3, third(v=7): it passed",
		"guard":   "step 2, second(v=7): it was not enabled: guard \"unchanged\" was false",
		"range":   `step 2, second(v=7): the range of "v" had been an integer from 7 to 7, and was now an integer from 7 to 8`,
		"outcome": `step 2, second(v=7): it had another outcome, and led to "astray"`,
		"failure": "step 2, second(v=7): it failed in another way: sooner",
	} {
		t.Run(change, func(t *testing.T) {
			tests := 0
			changed := func(what string) bool { return tests > 1 && change == what }
			m := mbt.New[int]("once")
			m.Setup(func(*mbt.T) int { tests++; return 0 })
			m.Initial("a")
			m.Transition("first").From("a").To("b")
			m.Transition("second").From("b").To("c").
				When("unchanged", func(int) bool { return !changed("guard") }).
				NextIf("changed", func(int) bool { return changed("outcome") }, "astray").
				Do(func(_ int, t *mbt.T) {
					if changed("range") {
						t.Int("v", 7, 8)
					} else {
						t.Int("v", 7, 7)
						if changed("failure") {
							t.Fatal("sooner")
						}
					}
				})
			m.Transition("third").From("c").Do(func(_ int, t *mbt.T) {
				t.Int("v", 7, 7)
				if tests == 1 {
					t.Fatal("only in the first test")
				}
			})
			f := soleFailure(t, m)
			if !f.Flaky || !strings.HasPrefix(f.Message, "only in the first test\n") || !strings.Contains(f.Message, want) {
				t.Errorf("flaky: %v, message:\n%s\nwant the first message, and: %s", f.Flaky, f.Message, want)
			}
			if got := spelled(f.Trace); got != "first second(v=7) third(v=7)" {
				t.Errorf("the trace is %s", got)
			}
		})
	}
}

// These run between steps, so no step of the trace is there to call them again.
func TestAPanicBetweenStepsIsNotFlaky(t *testing.T) {
	fragile := func(broken *bool) bool {
		if *broken {
			panic("broken")
		}
		return true
	}
	for name, launch := range map[string]func(*mbt.Model[*bool], *mbt.T, *bool){
		"guard of a child": func(m *mbt.Model[*bool], t *mbt.T, s *bool) {
			m.Transition("go").When("fragile", fragile)
			m.Launch(t, s)
		},
		"variable of a child": func(m *mbt.Model[*bool], t *mbt.T, s *bool) {
			mbt.Observe(m, "fragile", fragile)
			m.Transition("go")
			m.Launch(t, s)
		},
		"variable of a monitor": func(m *mbt.Model[*bool], t *mbt.T, s *bool) {
			mbt.Observe(m, "fragile", fragile)
			m.Transition("go").When("never", func(*bool) bool { return false })
			m.Monitor(t, s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := mbt.New[*bool]("parent")
			m.Setup(func(t *mbt.T) *bool {
				broken := new(false)
				launch(mbt.New[*bool]("child"), t, broken)
				return broken
			})
			m.Transition("break").Do(func(broken *bool, _ *mbt.T) { *broken = true })
			m.Transition("idle")
			if f := soleFailure(t, m); f.Flaky || f.Kind != "panic" || len(f.Trace.Steps) != 1 {
				t.Errorf("want a panic after one step that repeats, got %.600v", f)
			}
		})
	}
}

func TestAGuardThatPanicsAfterARestIsNotFlaky(t *testing.T) {
	m := zeroed[bool]("sleeper")
	m.Transition("nap").Stay(time.Second).Do(func(rested *bool, _ *mbt.T) { *rested = true }).When("fragile", func(rested *bool) bool {
		if *rested {
			panic("broken")
		}
		return true
	})
	shrinksTo(t, m, "nap")
}

func TestStateLeftOverFromEarlierTestsIsNotShrunkAway(t *testing.T) {
	t.Run("in a later test", func(t *testing.T) {
		captured := 0
		f := soleFailure(t, actionModel(func(g *gauge, t *mbt.T) {
			captured, g.n = captured+1, g.n+1
			mbt.Equal(t, "count", captured, g.n)
		}), mbt.Steps(10))
		mustBe(t, "flaky", f.Flaky, true)
		mustMention(t, f.Message, "count: got 11, want 1", "test 1 passed before, and fails now; something is left over")
	})
	t.Run("with no time to check", func(t *testing.T) {
		captured := 0
		f := soleFailure(t, actionModel(func(g *gauge, t *mbt.T) {
			time.Sleep(time.Millisecond)
			captured, g.n = captured+1, g.n+1
			mbt.Equal(t, "count", captured, g.n)
		}), mbt.Steps(2), mbt.ShrinkTime(time.Nanosecond))
		mustBe(t, "partly shrunk", f.PartlyShrunk, true)
		mustMention(t, f.String(), "no time was left to check whether it fails only because of what earlier tests left")
	})
	t.Run("in the first test", func(t *testing.T) {
		registered := 0
		f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
			registered++
			if registered > 7 {
				t.Fatal("the registry is full")
			}
		}))
		mustBe(t, "steps", len(f.Trace.Steps), 8)
		mustMention(t, f.Message, "the first half of this test passed before")
	})
}
