package mbt_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// foundWithin demands a failure on each of three seeds.
func foundWithin(t *testing.T, m mbt.Runnable, tests int) {
	t.Helper()
	for seed := range uint64(3) {
		if res := explore(t, m, mbt.Seed(seed), mbt.Tests(tests), mbt.ShrinkTime(1)); len(res.Failures) == 0 {
			t.Errorf("seed %d: not found in %d tests", seed, tests)
		}
	}
}

// longLock opens after 90 of a test's 100 steps. The function sees its progress after each.
func longLock(show func(*mbt.T, int)) *mbt.Model[*gauge] {
	return actionModel(func(g *gauge, t *mbt.T) {
		if t.Int("digit", 0, 15) == g.n*g.n*g.n%101%16 {
			g.n++
		} else {
			g.n = 0
		}
		show(t, g.n)
		mbt.Equal(t, "open", g.n == 90, false)
	})
}

func TestALongerRunGoesDeeper(t *testing.T) {
	deepest := 0
	m := longLock(func(_ *mbt.T, progress int) { deepest = max(deepest, progress) })
	mbt.Observe(m, "progress", func(g *gauge) int { return g.n })
	passingRun(t, m, mbt.Tests(500))
	if deepest > 45 {
		t.Errorf("a short run got %d digits deep, so this test shows nothing", deepest)
	}
	foundWithin(t, m, 15_000)
}

func TestALongerRunTriesWiderChoices(t *testing.T) {
	m := actionModel(func(g *gauge, t *mbt.T) {
		if g.n++; t.Int("byte", 0, 255) != 37*g.n%251 {
			g.n = 0
		}
		mbt.Equal(t, "open", g.n == 8, false)
	})
	mbt.Observe(m, "progress", func(g *gauge) int { return g.n })
	foundWithin(t, m, 40_000)
}

func TestTargetLeadsThroughSteps(t *testing.T) {
	foundWithin(t, longLock(func(t *mbt.T, progress int) { t.Target("progress", float64(progress)) }), 15_000)
}

func TestVariablesCountTogether(t *testing.T) {
	// The only way through the grid winds along its rows, so that each value of x is soon known.
	const width, height = 9, 9
	type place struct{ x, y int }
	m := zeroed[place]("rows")
	mbt.Observe(m, "x", func(p *place) int { return p.x })
	mbt.Observe(m, "y", func(p *place) int { return p.y })
	m.Transition("move").Do(func(p *place, t *mbt.T) {
		switch key := t.Int("key", 0, 7); {
		case key != (3*p.x+5*p.y)%8:
			*p = place{}
		case p.x == width-1:
			*p = place{0, p.y + 1}
		default:
			p.x++
		}
		mbt.Equal(t, "through", p.y == height, false)
	})
	foundWithin(t, m, 15_000)
}

func TestTargetClimbsInAProperty(t *testing.T) {
	for name, closeness := range map[string]func(*mbt.T) float64{
		"integer": func(t *mbt.T) float64 { return -math.Abs(float64(t.Int("n", 0, 1e9) - 123_456_789)) },
		"floats": func(t *mbt.T) float64 {
			return 1e-3 - math.Hypot(t.Float64("x", -100, 100)-31.4, t.Float64("y", -100, 100)+27.1)
		},
		"elements": func(t *mbt.T) float64 {
			right := 0
			for i, n := range mbt.Slice(t, "list", 0, 30, func(t *mbt.T) int { return t.Int("n", 0, 9) }) {
				if n == i*i%10 {
					right++
				}
			}
			return float64(right - 20)
		},
		"letters": func(t *mbt.T) float64 {
			text := t.String("text", "abcdefgh", 0, 30)
			return float64(strings.Count(text, "a") + strings.Count(text, "h")*len(text)/30 + strings.Count(text, "ah") - 40)
		},
	} {
		t.Run(name, func(t *testing.T) {
			property := func(guided bool) mbt.Runnable {
				return mbt.Property(name, func(t *mbt.T) {
					score := closeness(t)
					if guided {
						t.Target("closeness", score)
					}
					mbt.Equal(t, "reached", score >= 0, false)
				})
			}
			passingRun(t, property(false), mbt.Tests(30_000))
			foundWithin(t, property(true), 30_000)
		})
	}
}

func TestTargetWorksWhereverTheWalkRuns(t *testing.T) {
	const secret = 987_654_321
	closeness := func(g *gauge, t *mbt.T) {
		t.Target("closeness", -math.Abs(float64(g.n-secret)))
		mbt.Equal(t, "reached", g.n == secret, false)
	}
	for name, add := range map[string]func(*mbt.Model[*gauge]){
		"invariant": func(m *mbt.Model[*gauge]) { m.Invariant("far", closeness) },
		"AtEnd":     func(m *mbt.Model[*gauge]) { m.AtEnd("far", closeness) },
	} {
		t.Run(name, func(t *testing.T) {
			m := mbt.New[*gauge]("drawn in Setup")
			m.Setup(func(t *mbt.T) *gauge { return &gauge{t.Int("n", 0, 1e9)} })
			m.Transition("idle")
			add(m)
			foundWithin(t, m, 30_000)
		})
	}
}

func TestTargetRefusesWhatItCannotUse(t *testing.T) {
	for want, action := range map[string]func(*gauge, *mbt.T){
		"NaN":                    func(_ *gauge, t *mbt.T) { t.Target("score", math.NaN()) },
		"in a cleanup":           func(_ *gauge, t *mbt.T) { t.Cleanup(func() { t.Target("score", 1) }) },
		"the function of a call": func(_ *gauge, t *mbt.T) { t.Call(func() { t.Target("score", 1) }) },
	} {
		f := soleFailure(t, actionModel(action))
		mustBe(t, "kind", f.Kind, "misuse")
		mustMention(t, f.Message, want)
	}
}

func TestTargetTakesAnyScoreAndAnyNumberOfNames(t *testing.T) {
	passingRun(t, actionModel(func(_ *gauge, t *mbt.T) {
		t.Target("infinite", math.Inf(t.Int("sign", -1, 0)))
		t.Target(fmt.Sprint("name ", t.Int("n", 0, 1e9)), 1)
	}), mbt.Tests(600), mbt.Steps(10))
}
