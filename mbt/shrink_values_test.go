package mbt_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gombat/gombat/mbt"
)

// inputShrinksTo demands one last failing input of a property, whichever test finds the failure.
func inputShrinksTo(t *testing.T, want string, property func(*mbt.T) (input any, bad bool)) {
	t.Helper()
	for seed := range uint64(10) {
		var got string
		soleFailure(t, mbt.Property("p", func(t *mbt.T) {
			if input, bad := property(t); bad {
				got = fmt.Sprintf("%+v", input)
				t.FailNow()
			}
		}), mbt.Seed(seed), mbt.Tests(5000))
		if got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}

func upTo(hi int) func(*mbt.T) int { return func(t *mbt.T) int { return t.Int("x", 0, hi) } }

func total(xs []int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

type expression struct {
	Op          string
	Left, Right *expression
}

func (e *expression) String() string {
	if e.Left == nil {
		return e.Op
	}
	return fmt.Sprintf("(%v %s %v)", e.Left, e.Op, e.Right)
}

func (e *expression) dividesByY() bool {
	return e.Left != nil && (e.Op == "/" && e.Right.Op == "y" || e.Left.dividesByY() || e.Right.dividesByY())
}

func drawExpression(t *mbt.T) *expression {
	e := &expression{Op: mbt.Pick(t, "op", []string{"x", "y", "+", "/"})}
	if e.Op == "+" || e.Op == "/" {
		e.Left, e.Right = mbt.Draw(t, "left", drawExpression), mbt.Draw(t, "right", drawExpression)
	}
	return e
}

func drawPlainExpression(t *mbt.T, depth int) *expression {
	e := &expression{Op: mbt.Pick(t, "op", []string{"x", "y", "+", "/"}[:min(4, 2+depth*2)])}
	if e.Op == "+" || e.Op == "/" {
		e.Left, e.Right = drawPlainExpression(t, depth-1), drawPlainExpression(t, depth-1)
	}
	return e
}

func TestShrinkingKnowsTheShapeOfValues(t *testing.T) {
	type customer struct {
		Name    string
		Age     uint8
		Tags    []string
		Balance *float64
	}
	for name, c := range map[string]struct {
		want     string
		property func(*mbt.T) (any, bool)
	}{
		"elements are deleted": {"[70]", func(t *mbt.T) (any, bool) {
			xs := mbt.Slice(t, "xs", 0, 50, upTo(100))
			return xs, slices.ContainsFunc(xs, func(x int) bool { return x >= 70 })
		}},
		"a least length is kept": {"[0 0 70]", func(t *mbt.T) (any, bool) {
			xs := mbt.Slice(t, "xs", 3, 50, upTo(100))
			return xs, slices.Max(xs) >= 70
		}},
		"amounts move": {"[51 100]", func(t *mbt.T) (any, bool) {
			xs := mbt.Slice(t, "xs", 0, 20, upTo(100))
			return xs, total(xs) > 150
		}},
		"lists are joined": {"[[0 0 0 0 0]]", func(t *mbt.T) (any, bool) {
			xss := mbt.Slice(t, "xss", 0, 9, func(t *mbt.T) []int { return mbt.Slice(t, "xs", 0, 9, upTo(9)) })
			return xss, len(slices.Concat(xss...)) >= 5
		}},
		"positions follow a deletion": {"[1 0]", func(t *mbt.T) (any, bool) {
			xs := mbt.Slice(t, "xs", 0, 10, upTo(10))
			for i, j := range xs {
				if j != i && j < len(xs) && xs[j] == i {
					return xs, true
				}
			}
			return xs, false
		}},
		"names are put in order": {"[[0 1] [1 2] [2 0]]", func(t *mbt.T) (any, bool) {
			edges := mbt.Slice(t, "edges", 0, 20, func(t *mbt.T) [2]int { return [2]int{t.Int("from", 0, 4), t.Int("to", 0, 4)} })
			for _, a := range edges {
				for _, b := range edges {
					if a[1] == b[0] && a[0] != a[1] && b[0] != b[1] && a[0] != b[1] && slices.Contains(edges, [2]int{b[1], a[0]}) {
						return edges, true
					}
				}
			}
			return edges, false
		}},
		"a map": {"map[0:0 1:0 2:5]", func(t *mbt.T) (any, bool) {
			m := mbt.Map(t, "m", 0, 20, func(t *mbt.T) (int, int) { return t.Int("key", 0, 99), t.Int("value", 0, 99) })
			for k, v := range m {
				if len(m) >= 3 && k >= 2 && v >= 5 {
					return m, true
				}
			}
			return m, false
		}},
		"a tree is replaced by a branch": {"(x / y)", func(t *mbt.T) (any, bool) {
			e := mbt.Draw(t, "e", drawExpression)
			return e, e.dividesByY()
		}},
		"a permutation": {"[0 1 2 3 5 4]", func(t *mbt.T) (any, bool) {
			xs := mbt.Shuffle(t, "xs", []int{0, 1, 2, 3, 4, 5})
			return xs, xs[5] != 5
		}},
		"a struct": {"{Name: Age:18 Tags:[ ] Balance:<nil>}", func(t *mbt.T) (any, bool) {
			c := mbt.Any[customer](t, "c")
			return c, c.Age >= 18 && len(c.Tags) >= 2
		}},
		"NaN": {"[NaN]", func(t *mbt.T) (any, bool) {
			xs := mbt.Any[[]float64](t, "xs")
			return xs, slices.ContainsFunc(xs, math.IsNaN)
		}},
		"an overflow": {"[1 127]", func(t *mbt.T) (any, bool) {
			xs := mbt.Any[[2]int8](t, "xs")
			return xs, xs[0] > 0 && xs[1] > 0 && xs[0]+xs[1] < 0
		}},
		"a text": {"1", func(t *mbt.T) (any, bool) {
			s := t.Text("s", 0, 40)
			return utf8.RuneCountInString(s), len(strings.ToUpper(s)) != len(s)
		}},
		"two letters of a text": {"A ", func(t *mbt.T) (any, bool) {
			s := t.Text("s", 0, 40)
			upper := strings.IndexFunc(s, unicode.IsUpper)
			return s, upper >= 0 && strings.Contains(s[upper:], " ")
		}},
		"a pattern": {"a@aaa.org", func(t *mbt.T) (any, bool) {
			s := t.Matching("s", `[a-z]+@[a-z]+\.(com|org)`)
			return s, strings.HasSuffix(s, "org") && len(s)-strings.Index(s, "@") > 7
		}},
		"a duration": {"1m30s", func(t *mbt.T) (any, bool) {
			d := t.Duration("d", 0, time.Hour)
			return d, d >= 90*time.Second
		}},
	} {
		t.Run(name, func(t *testing.T) { inputShrinksTo(t, c.want, c.property) })
	}
}

func TestShrinkingInfersTheShapeOfPlainDraws(t *testing.T) {
	flagged := func(t *mbt.T, element func()) {
		for n := 0; n < 20 && t.Bool("more"); n++ {
			element()
		}
	}
	for name, c := range map[string]struct {
		want     string
		property func(*mbt.T) (any, bool)
	}{
		"a count and its elements": {"[[3 70]]", func(t *mbt.T) (any, bool) {
			var pairs [][2]int
			for i := range t.Int("n", 0, 20) {
				pairs = append(pairs, [2]int{t.Int(fmt.Sprint("key ", i), 0, 9), t.Int(fmt.Sprint("value ", i), 0, 100)})
			}
			return pairs, slices.ContainsFunc(pairs, func(p [2]int) bool { return p[0] >= 3 && p[1] >= 70 })
		}},
		"a flag before each element": {"[70]", func(t *mbt.T) (any, bool) {
			var xs []int
			flagged(t, func() { xs = append(xs, t.Int("x", 0, 100)) })
			return xs, slices.ContainsFunc(xs, func(x int) bool { return x >= 70 })
		}},
		"flagged lists in a list": {"[[0 0 0 0]]", func(t *mbt.T) (any, bool) {
			var xss [][]int
			flagged(t, func() {
				var xs []int
				flagged(t, func() { xs = append(xs, t.Int("x", 0, 9)) })
				xss = append(xss, xs)
			})
			return xss, len(slices.Concat(xss...)) >= 4
		}},
		"a recursive function": {"(x / y)", func(t *mbt.T) (any, bool) {
			e := drawPlainExpression(t, 4)
			return e, e.dividesByY()
		}},
		"a string of a drawn length": {"c", func(t *mbt.T) (any, bool) {
			n := t.Int("n", 0, 30)
			s := t.String("s", "abc", n, n)
			return s, strings.Contains(s, "c")
		}},
		"numbers that bound each other": {"[0 40]", func(t *mbt.T) (any, bool) {
			lo := t.Int("lo", 0, 1000)
			hi := t.Int("hi", lo, lo+50)
			return []int{lo, hi}, hi-lo >= 40
		}},
	} {
		t.Run(name, func(t *testing.T) { inputShrinksTo(t, c.want, c.property) })
	}
}

func TestShrinkingIsLinearInTheNumberOfDraws(t *testing.T) {
	allocations := func(draws int) float64 {
		return testing.AllocsPerRun(1, func() {
			soleFailure(t, failsIf(func(t *mbt.T) bool {
				for range draws {
					t.Int("v", 0, 9)
				}
				return true
			}))
		})
	}
	if few, many := allocations(500), allocations(5000); many > 12*few {
		t.Errorf("%v allocations for 500 draws, and %v for 5,000", few, many)
	}
}
