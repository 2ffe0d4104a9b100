package value

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

type order struct {
	Note, ID string
	Lines    []int
}

func orders(ids ...string) (list []order) {
	for _, id := range ids {
		list = append(list, order{strings.Repeat("leave it at the door; ", 9), id, []int{1, 2}})
	}
	return list
}

type unnamed int

func (unnamed) String() string { return "unknown" }

type document struct{ body, title string }

func (a document) Equal(b document) bool { return a == b }

func TestTheFirstLineSaysWhatDiffers(t *testing.T) {
	long, shared := strings.Repeat("x", 200), upTo(3)
	type address struct{ street, city string }
	for _, c := range []struct {
		a, b any
		want []string
	}{
		{orders("a", "b"), orders("a", "b", "last"), []string{"v[2]: got no element, want {", `ID: "last"`, "len(v): got 2, want 3"}},
		{orders("a", "last"), orders("a"), []string{"v[1]: got {", `ID: "last"`, "want no element"}},
		{orders("a", "c"), orders("a", "b", "c"), []string{`v[1].ID: got "c", want "b"; len(v): got 2, want 3`}},
		{[][]order{nil, orders("a")}, [][]order{nil, orders("a", "last")}, []string{"v[1][1]: got no element", `"last"`, "len(v[1])"}},
		{map[int][]order{7: nil}, map[int][]order{7: orders("last")}, []string{"v[7][0]: got no element", `"last"`}},
		{upTo(100_000), upTo(99_999), []string{"v differs at index 99999: got 99999, want no element"}},
		{[][]int{shared, shared}, [][]int{shared, shared[:2]}, []string{"got [[0, 1, 2], [0, 1, 2]], want [[0, 1, 2], [0, 1]]"}},
		{address{long[:70], "Rome"}, address{long[:70], "Oslo"}, []string{`v differs in .city: got "Rome", want "Oslo"`}},
		{long + "a", long + "b", []string{`xa" (201 bytes), want`, `xb" (201 bytes)`, "byte 200"}},
		{document{long, "new"}, document{long, "old"}, []string{`v.title: got "new", want "old"`}},
		{caseless(long + "a"), caseless(long + "b"), []string{`xa"`, `xb"`}},
		{[]unnamed{1}, []unnamed{2}, []string{"v[0]: got unknown (1), want unknown (2)"}},
		{make(chan int), make(chan int), []string{"got chan int (a different one), want chan int"}},
		{[]any{caseless("a"), 1}, []any{caseless("A"), 1.0}, []string{"v[1]: got int(1), want float64(1)"}},
		{map[float64]string{math.NaN(): long, 1: "a"}, map[float64]string{math.NaN(): long, 1: "a", 2: "b"}, []string{`v[2]: got no entry, want "b"`}},
		{map[*int]string{new(1): long, new(2): "a"}, map[*int]string{new(1): long, new(2): "b"}, []string{`v[&2]: got "a", want "b"`}},
	} {
		got, _, _ := strings.Cut(Diff(c.a, c.b).Describe("v", "got", "want"), "\n")
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("want %q in: %s", want, got)
			}
		}
	}
}

// A generator builds a random value. Two generators of one seed build equal values, except
// that one which has a target changes the part of that number, and puts a marker in it.
type generator struct {
	*rand.Rand
	parts, target int
}

const marker = "777777"

func (g *generator) changes() bool {
	g.parts++
	return g.parts == g.target
}

func (g *generator) text() string {
	unit := []string{"x", "é", "line\n", "\xff"}[g.IntN(4)]
	before, after := strings.Repeat(unit, g.IntN(3)*g.IntN(100)), strings.Repeat(unit, g.IntN(3)*g.IntN(100))
	if g.changes() {
		return before + marker + after
	}
	return before + after
}

func (g *generator) value(depth int) any {
	kinds := 9
	if depth == 0 {
		kinds = 4
	}
	switch g.IntN(kinds) {
	case 0:
		return g.text()
	case 1:
		return []byte(g.text())
	case 2:
		return document{g.text(), g.text()}
	case 3:
		if g.changes() {
			return unnamed(777777)
		}
		return unnamed(0)
	case 4:
		return &struct{ a, b any }{g.value(depth - 1), g.value(depth - 1)}
	case 5:
		entries := map[any]any{}
		for i := range g.IntN(6) {
			entries[[]any{i, fmt.Sprint(i), new(i)}[g.IntN(3)]] = g.value(depth - 1)
		}
		if g.changes() {
			entries["added"] = marker
		}
		return entries
	case 6:
		numbers := make([]int, g.IntN(200))
		if g.changes() {
			numbers = append(numbers, 777777)
		}
		return numbers
	}
	list := make([]any, g.IntN(9))
	for i := range list {
		list[i] = g.value(depth - 1)
	}
	if g.changes() {
		list = append(list, order{strings.Repeat("x", 300), marker, nil})
	}
	return list
}

func TestADiffAlwaysShowsTheChange(t *testing.T) {
	for seed := range uint64(1000) {
		plain := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		a := plain.value(3)
		changed := generator{Rand: rand.New(rand.NewPCG(seed, 0)), target: 1 + plain.IntN(plain.parts)}
		b := changed.value(3)
		for _, d := range []Difference{Diff(a, b), Diff(b, a)} {
			text := d.Describe("v", "got", "want")
			headline, _, _ := strings.Cut(text, "\n")
			if strings.Contains(d.A, marker) == strings.Contains(d.B, marker) || !strings.Contains(headline, marker) || len(text) > 4000 {
				t.Fatalf("seed %d: want a short text with %s on one side and in the first line, got:\n%s", seed, marker, text)
			}
		}
	}
}
