package probes

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/mbt"
)

// recorder returns that of the running test, which otherwise only its search is given.
func recorder() *probe.Recorder {
	return (*probe.Recorder)(reflect.ValueOf(probe.Current()).Elem().FieldByName("recorder").UnsafePointer())
}

// mark makes a comparison by which a test can tell whether it was seen.
func mark(s string) bool { return s == "mark" }

// marks returns those that the recorder has seen. Being nosplit, it has no probes of its own.
//
//go:nosplit
func marks(r *probe.Recorder) (seen []string) {
	for _, c := range r.Comparisons {
		if c.TextB == "mark" {
			seen = append(seen, c.TextA)
		}
	}
	return seen
}

func record(f func()) *probe.Recorder {
	r := probe.NewRecorder()
	r.Reset()
	r.Comparing = true
	defer r.Attach(nil).Detach()
	f()
	return r
}

func TestOperands(t *testing.T) {
	r := record(func() {
		n, u, f, s, b := level(-2), uint16(0xfffe), float32(1.5), name("x"), []byte("abc")
		_ = []bool{n < 3, 7 == u, f >= 2, s != "y", [2]byte(b) == [2]byte{'h', 'i'}}
		_ = bytes.HasPrefix(b, []byte("GET"))
		b[0] = '!'
		for i := 0; i < 3; i++ {
			_ = u == u
		}
		switch n {
		case -1, n + 1:
		}
		switch s {
		case "", "z":
		}
		_ = strings.EqualFold(strings.Repeat("a", 300), string(s))
	})
	want := []probe.Comparison{
		{A: math.MaxUint64 - 1, B: 3, Size: 1, Constant: true, Ordered: true},
		{A: 0xfffe, B: 7, Size: 2, Constant: true},
		{Kind: probe.Float, A: math.Float64bits(1.5), B: math.Float64bits(2), Constant: true, Ordered: true},
		{Kind: probe.Text, TextA: "x", TextB: "y", Constant: true},
		{Kind: probe.Text, TextA: "ab", TextB: "hi", Constant: true},
		{Kind: probe.Text, TextA: "abc", TextB: "GET", Constant: true},
		{A: 0xfffe, B: 0xfffe, Size: 2},
		{A: math.MaxUint64 - 1, B: math.MaxUint64, Size: 1, Constant: true},
		{A: math.MaxUint64 - 1, B: math.MaxUint64, Size: 1},
		{Kind: probe.Text, TextA: "x", Constant: true},
		{Kind: probe.Text, TextA: "x", TextB: "z", Constant: true},
		{Kind: probe.Text, TextA: strings.Repeat("a", 256), TextB: "x"},
	}
	sites := map[uint32]bool{}
	for i, c := range r.Comparisons {
		sites[c.Site], r.Comparisons[i].Site = true, 0
	}
	if !slices.Equal(r.Comparisons, want) || len(sites) != len(want) {
		t.Errorf("%d sites have\n%+v, want\n%+v", len(sites), r.Comparisons, want)
	}
}

func TestFeatures(t *testing.T) {
	r := record(func() {
		for i := range 1000 {
			_ = i == 5
		}
	})
	var buckets []uint32
	for _, f := range r.Features[1:] {
		buckets = append(buckets, f-r.Features[1])
	}
	if fmt.Sprint(buckets) != "[0 1 2 3 4 5 6 7]" || len(r.Comparisons) != 256 {
		t.Errorf("features %v, and %d comparisons", r.Features, len(r.Comparisons))
	}
	branches := func(a, b bool) string {
		return fmt.Sprint(record(func() {
			if a && b {
			}
			switch {
			case a && b:
			}
		}).Features)
	}
	neither, one := branches(false, false), branches(true, false)
	if len(strings.Fields(neither)) != 4 || len(strings.Fields(one)) != 6 {
		t.Errorf("a missing else, a missing default and the right operands give %s and %s", neither, one)
	}
}

func leaveMapLoop(how string) {
outer:
	for range 1 {
		for range map[int]int{1: 1} {
			mark("map")
			switch how {
			case "return":
				return
			case "panic":
				panic(how)
			case "continue":
				continue outer
			}
		}
	}
	mark("after " + how)
}

func TestWhatIsSeen(t *testing.T) {
	for want, options := range map[string][]mbt.Option{
		"[after continue after end last]":                                       {mbt.Workers(4)},
		"[go map map map after continue map after end keys sync.Map call last]": {mbt.Synctest()},
	} {
		mbt.Check(t, func(t *mbt.T) {
			r := recorder()
			mbt.Equal(t, "comparisons of the last test", marks(r), nil)
			r.Comparing = true
			var group sync.WaitGroup
			group.Go(func() { mark("go") })
			group.Wait()
			new(sync.Once).Do(func() { mark("once") })
			sync.OnceValue(func() bool { return mark("once") })()
			(&sync.Pool{New: func() any { return mark("pool") }}).Get()
			for _, how := range []string{"return", "panic", "continue", "end"} {
				func() {
					defer func() { _ = recover() }()
					leaveMapLoop(how)
				}()
			}
			for range maps.Keys(map[int]int{1: 1}) {
				mark("keys")
			}
			var m sync.Map
			m.Store(1, 1)
			m.Range(func(_, _ any) bool { return mark("sync.Map") })
			t.Call(func() { mark("call") })
			mark("last")
			mbt.Equal(t, "marks", fmt.Sprint(marks(r)), want)
		}, append(options, mbt.Tests(600))...)
	}
}

func TestCalls(t *testing.T) {
	for _, scheduled := range []bool{false, true} {
		type state struct {
			recorder *probe.Recorder
			steps    int
		}
		m := mbt.New[*state]("calls")
		m.Setup(func(*mbt.T) *state {
			recorder().Comparing = true
			return &state{recorder: recorder()}
		})
		m.Clients(2)
		m.Transition("call").Do(func(s *state, t *mbt.T) {
			s.steps++
			id := fmt.Sprint(s.steps)
			mark("before" + id)
			t.Call(func() { mark("in" + id) })
			mark("after" + id)
			seen := marks(s.recorder)
			mbt.Equal(t, "seen", []bool{slices.Contains(seen, "before"+id), slices.Contains(seen, "in"+id), slices.Contains(seen, "after"+id)}, []bool{true, scheduled, true})
		})
		options := []mbt.Option{mbt.Tests(100), mbt.Steps(8), mbt.Workers(2)}
		if scheduled {
			options = append(options, mbt.Synctest())
		}
		mbt.Run(t, m, options...)
	}
}
