package value

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

type node struct {
	n    int
	next *node
}

func ring(values ...int) *node {
	nodes := make([]node, len(values))
	for i, n := range values {
		nodes[i] = node{n, &nodes[(i+1)%len(nodes)]}
	}
	return &nodes[0]
}

func listOf(values ...any) *list.List {
	l := list.New()
	for _, v := range values {
		l.PushBack(v)
	}
	return l
}

func selfMap(n int) map[string]any {
	m := map[string]any{"n": n}
	m["self"] = m
	return m
}

func selfSlice(n int) []any {
	s := []any{nil, n}
	s[0] = s
	return s
}

func syncMapOf(key, elem any) *sync.Map {
	var m sync.Map
	m.Store(key, elem)
	return &m
}

func selfSyncMap(n int) *sync.Map {
	m := syncMapOf("n", n)
	m.Store("self", m)
	return m
}

func atomicOf[E any](e E) *atomic.Pointer[E] {
	var p atomic.Pointer[E]
	p.Store(&e)
	return &p
}

func upTo(n int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = i
	}
	return s
}

type caseless string

func (a caseless) Equal(b caseless) bool { return strings.EqualFold(string(a), string(b)) }

type parity struct{ n int }

func (a *parity) Equal(b *parity) bool { return a.n%2 == b.n%2 }

type padded struct {
	flag bool
	n    int64
}

type hidden[V any] struct{ v V }

// distinguishes checks that a equals same and its own copy, and does not equal
// other: as it is, inside an interface, and in an unexported field.
func distinguishes[V any](t *testing.T, name string, a, same, other V) {
	t.Run(name, func(t *testing.T) {
		check(t, a, same, other)
		check[any](t, a, same, other)
		check(t, hidden[V]{a}, hidden[V]{same}, hidden[V]{other})
	})
}

func check[V any](t *testing.T, a, same, other V) {
	t.Helper()
	ops := For[V]()
	if !ops.Equal(a, same) {
		t.Errorf("%T: %s does not equal %s", a, Render(a), Render(same))
	}
	if c := ops.Copy(a, &Block{}); !ops.Equal(a, c) || ops.Hash(a) != ops.Hash(c) {
		t.Errorf("%T: %s and its copy %s differ, or their hashes do", a, Render(a), Render(c))
	}
	if ops.Equal(a, other) {
		t.Errorf("%T: %s equals %s", a, Render(a), Render(other))
	}
	if d := Diff(a, other); d.A == d.B {
		t.Errorf("%T: the difference does not show: %s", a, d.Describe("v", "a", "b"))
	}
}

func TestEquality(t *testing.T) {
	nan, noon := math.NaN(), time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)
	huge := func(add int64) *big.Int {
		return new(big.Int).Add(new(big.Int).Lsh(big.NewInt(1), 999), big.NewInt(add))
	}
	distinguishes(t, "integers", 1, 1, 2)
	distinguishes(t, "padding", padded{true, 1}, padded{true, 1}, padded{false, 1})
	distinguishes(t, "NaN", nan, -nan, 0)
	distinguishes(t, "NaN in a slice", []float32{float32(nan)}, []float32{float32(nan)}, []float32{1})
	distinguishes(t, "NaN as a key", map[float64]int{nan: 1}, map[float64]int{nan: 1}, map[float64]int{nan: 2})
	distinguishes(t, "zeros", 0, math.Copysign(0, -1), math.SmallestNonzeroFloat64)
	distinguishes(t, "complex", complex(nan, 1), complex(nan, 1), complex(nan, 2))
	distinguishes(t, "nil slice", nil, []int{}, []int{0})
	distinguishes(t, "nil map", nil, map[int]int{}, map[int]int{0: 0})
	distinguishes(t, "nil pointer", nil, nil, new(0))
	distinguishes(t, "map keys", map[string]int{"a": 0}, map[string]int{"a": 0}, map[string]int{"b": 0})
	distinguishes(t, "pointers as keys", map[*int]int{new(1): 1}, map[*int]int{new(1): 1}, map[*int]int{new(2): 1})
	distinguishes(t, "types in an interface", []any{1}, []any{1}, []any{int64(1)})
	distinguishes(t, "cycle of pointers", ring(1, 2, 3), ring(1, 2, 3), ring(1, 2, 4))
	distinguishes(t, "long cycle", ring(upTo(500)...), ring(upTo(500)...), ring(append(upTo(499), 0)...))
	distinguishes(t, "cycle through a map", selfMap(1), selfMap(1), selfMap(2))
	distinguishes(t, "cycle through a slice", selfSlice(1), selfSlice(1), selfSlice(2))
	distinguishes(t, "container/list", listOf(1, 2, 3), listOf(1, 2, 3), listOf(1, 2, 4))
	distinguishes(t, "atomic.Pointer", atomicOf(1), atomicOf(1), atomicOf(2))
	distinguishes(t, "sync.Map", syncMapOf("k", 1), syncMapOf("k", 1), syncMapOf("k", 2))
	distinguishes(t, "cycle through a sync.Map", selfSyncMap(1), selfSyncMap(1), selfSyncMap(2))
	distinguishes(t, "time", noon, noon.In(time.FixedZone("east", 3600)), noon.Add(1))
	distinguishes(t, "big.Int", huge(0), huge(0), huge(1))
	distinguishes(t, "big zero", new(big.Int), new(big.Int).Sub(huge(0), huge(0)), big.NewInt(1))
	distinguishes(t, "net.IP", net.IP{10, 0, 0, 1}, net.ParseIP("10.0.0.1"), net.IP{10, 0, 0, 2})
	distinguishes(t, "netip.Addr", netip.MustParseAddr("::1%a"), netip.MustParseAddr("::1%a"), netip.MustParseAddr("::1%b"))
	distinguishes(t, "errors", []error{fmt.Errorf("read: %w", io.EOF)}, []error{io.EOF}, []error{io.ErrClosedPipe})
	distinguishes(t, "Equal on a value", []caseless{"Go"}, []caseless{"gO"}, []caseless{"C"})
	distinguishes(t, "Equal on a pointer", []parity{{1}}, []parity{{3}}, []parity{{2}})
	distinguishes(t, "nil with an Equal method", nil, nil, &parity{})
}

// checkIndependent checks that a copy stays as it was when the original changes.
func checkIndependent[V any](t *testing.T, name string, build func() V, change func(V)) {
	t.Run(name, func(t *testing.T) {
		ops, v := For[V](), build()
		c := ops.Copy(v, &Block{})
		change(v)
		if ops.Equal(c, v) || !ops.Equal(c, build()) {
			t.Errorf("the copy is %s, want %s", Render(c), Render(build()))
		}
	})
}

func TestCopiesAreIndependent(t *testing.T) {
	checkIndependent(t, "atomic.Pointer", func() *atomic.Pointer[int] { return atomicOf(1) }, func(p *atomic.Pointer[int]) { *p.Load() = 2 })
	checkIndependent(t, "sync.Map", func() *sync.Map { return syncMapOf("k", 1) }, func(m *sync.Map) { m.Store("other", 2) })
	checkIndependent(t, "element of a sync.Map", func() *sync.Map { return syncMapOf("k", new(1)) }, func(m *sync.Map) {
		elem, _ := m.Load("k")
		*elem.(*int) = 2
	})
	checkIndependent(t, "slice", func() []int { return upTo(3) }, func(s []int) { s[0]++ })
	checkIndependent(t, "nested", func() map[int][]string { return map[int][]string{1: {"a"}} }, func(m map[int][]string) { m[1][0] = "b" })
	checkIndependent(t, "unexported", func() hidden[[1]any] { return hidden[[1]any]{[1]any{new(1)}} }, func(h hidden[[1]any]) { *h.v[0].(*int)++ })
	checkIndependent(t, "cycle", func() *node { return ring(1, 2) }, func(n *node) { n.next.n++ })
	checkIndependent(t, "map in itself", func() map[string]any { return selfMap(1) }, func(m map[string]any) { m["n"] = 2 })
	checkIndependent(t, "container/list", func() *list.List { return listOf(1, 2) }, func(l *list.List) { l.MoveToBack(l.Front()) })
	checkIndependent(t, "big.Int", func() *big.Int { return big.NewInt(5) }, func(n *big.Int) { n.Add(n, n) })
}

func TestACopiedListCanBeUsed(t *testing.T) {
	c := For[*list.List]().Copy(listOf(1, 2, 3), &Block{})
	c.Remove(c.Front())
	c.PushBack(4)
	if want := listOf(2, 3, 4); !For[*list.List]().Equal(c, want) {
		t.Error(Diff(c, want).Describe("list", "got", "want"))
	}
}

func TestCopiesKeepWhatIsKnownByItsAddress(t *testing.T) {
	type outcome struct {
		err error
		at  time.Time
	}
	c := For[*outcome]().Copy(&outcome{io.EOF, time.Now()}, &Block{})
	if !errors.Is(c.err, io.EOF) || c.at.Location() != time.Local {
		t.Errorf("the copy has the error %p and the location %p", c.err, c.at.Location())
	}
}

func TestCopyToReusesMemoryAndKeepsNoOldElements(t *testing.T) {
	ops := For[[]int]()
	var c []int
	for _, s := range [][]int{upTo(9), upTo(2), {}, nil, upTo(40)} {
		ops.CopyTo(&c, s)
		if !ops.Equal(c, s) {
			t.Errorf("got %v, want %v", c, s)
		}
	}
	s := upTo(30)
	if n := testing.AllocsPerRun(10, func() { ops.CopyTo(&c, s) }); n > 0 {
		t.Errorf("%v allocations, want none", n)
	}
}

type panicky struct{}

func (panicky) String() string { panic("no text") }

type raw string

func (r raw) String() string { return string(r) }

func TestRender(t *testing.T) {
	type first struct {
		n int
		p *int
	}
	inner := &first{n: 7}
	inner.p = &inner.n
	for _, c := range []struct {
		v    any
		want string
	}{
		{nil, "nil"},
		{"a\n\x1b", `"a\n\x1b"`},
		{[]byte{0xff}, `"\xff"`},
		{map[int]bool{10: true, 9: false, -1: true}, "{-1: true, 9: false, 10: true}"},
		{hidden[*int]{new(1)}, "{v: &1}"},
		{ring(1, 2), "&{n: 1, next: &{n: 2, next: …}}"},
		{inner, "&{n: 7, p: &7}"},
		{hidden[error]{io.EOF}, "{v: EOF}"},
		{hidden[time.Duration]{time.Second}, "{v: 1s}"},
		{big.NewInt(-5), "-5"},
		{hidden[big.Int]{*big.NewInt(-5)}, "{v: -5}"},
		{(*big.Int)(nil), "nil"},
		{func() {}, "func()"},
		{raw("two\nlines"), `"two\nlines"`},
		{raw("bad\xff"), `"bad\xff"`},
		{panicky{}, "%!v(PANIC=String method: no text)"},
	} {
		if got := Render(c.v); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestRenderIsBounded(t *testing.T) {
	for _, v := range []any{upTo(1e5), strings.Repeat("é", 1e5), selfMap(1), selfSlice(1), ring(upTo(1e4)...), listOf(1, 2, 3, 4)} {
		if got := Render(v); len(got) > 4*maxWidth || !strings.Contains(got, "…") {
			t.Errorf("%T is rendered in %d bytes: %.600s", v, len(got), got)
		}
	}
}

func TestLargeValuesAreCutAroundTheFirstDifference(t *testing.T) {
	changed := upTo(1000)
	changed[500], changed[900] = -1, -1
	squares := func(odd int) map[int]int {
		m := map[int]int{}
		for i := range 1000 {
			m[i] = i * i
		}
		m[odd] = -1
		return m
	}
	xs, lines := strings.Repeat("x", 1000), strings.Repeat("same\n", 100)
	for _, c := range []struct {
		a, b any
		want []string
	}{
		{changed, upTo(1000), []string{"index 500", "[…, 497, 498, 499, -1, 501, 502, 503, …] (len 1000)"}},
		{upTo(1000), upTo(999), []string{"index 999", "998, 999] (len 1000)", "998] (len 999)"}},
		{hidden[[]int]{changed}, hidden[[]int]{upTo(1000)}, []string{"v.v", "index 500"}},
		{squares(600), squares(700), []string{"v[600]: got -1, want 360000"}},
		{squares(-5), squares(5), []string{"v[-5]: got -1, want no entry"}},
		{xs + "é" + xs, xs + "è" + xs, []string{"byte 1001", "xéx", "xèx"}},
		{lines + "new\n" + lines, lines + "old\n" + lines, []string{" same\n-old\n+new\n same"}},
		{ring(upTo(500)...), ring(append(upTo(499), -7)...), []string{"499", "-7"}},
	} {
		got := Diff(c.a, c.b).Describe("v", "got", "want")
		for _, want := range c.want {
			if !strings.Contains(got, want) || len(got) > 500 {
				t.Errorf("want a short text with %q, got:\n%.900s", want, got)
			}
		}
	}
}
