// Package probes has code that is hard to add counters and comparisons to.
package probes

import (
	"bytes"
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	_ "unsafe"
)

type (
	flag  bool
	level int8
	name  string
	blob  []byte
)

var order []string

func note(s string) int { order = append(order, s); return len(order) }

var (
	first  = note("first")
	second = func() int { return note("second") }()
	third  = len(order)
)

func terminates(n int) int {
	switch {
	case n < 0:
		fallthrough
	default:
		if n == 1 {
			return 1
		} else /* else */ if n == 2 {
			goto out
		} else {
			panic("no")
		}
	}
out:
	for {
		return 2
	}
}

func labels(n int) (sum int) {
again:
	sum++
	if sum < n {
		goto again
	}
outer:
	for i := 0; i < 3; i++ {
		switch i {
		case 0:
			continue outer
		case 1:
		case n, n + 1:
			break outer
		}
		{
			sum += 10
		}
	}
	if n == 0 {
	} else {
	}
	switch any(n).(type) {
	}
	switch x := any(n).(type) {
	case string:
		sum += len(x)
	}
	goto end
end:
	;
	return
}

func generic[T ~int | ~float64, K comparable](a T, k, l K) (T, bool) {
	switch a {
	case 0:
		return 1, false
	case 1 + 1, a + 1:
		return 2, false
	}
	if a > 3 && 7 >= a {
		a = -a
	}
	return a, k == l
}

//go:nosplit
func unsplit(n int) bool { return n == 3 }

//go:linkname nanotime runtime.nanotime
func nanotime() int64

func line() int {
	_, _, n, _ := runtime.Caller(1)
	return n
}

// Cases has functions by their results.
var Cases = map[string]func() []any{
	"[1 2 2]":     func() []any { return []any{first, second, third} },
	"[1 2 23 12]": func() []any { return []any{terminates(1), terminates(2), labels(3), labels(2)} },
	"[true false true true]": func() []any {
		n, true := level(-1), false
		var f flag = n < 0 && n != -2 || n == 5
		var shift uint = 63
		return []any{f, true, 1<<shift == uint64(1)<<63, 1<<(shift-62) == 2 == f}
	},
	"[false true false false true]": func() []any {
		nan, big := math.NaN(), uint64(math.MaxUint64)
		return []any{nan == nan, nan != nan, nan <= 1, nan >= 1, big == math.MaxUint64}
	},
	"[-4 true 2 false]": func() []any {
		a, b := generic(4.0, [2]byte{1}, [2]byte{1})
		c, d := generic[int, any](2, 1, "")
		return []any{a, b, c, d}
	},
	"[true true true -1 true b]": func() []any {
		b, s := blob("ab"), name("ab")
		_, rest, _ := strings.Cut(string(s), "a")
		return []any{bytes.Equal(b, []byte("ab")), bytes.HasPrefix(b, nil), slices.Equal(b, blob("ab")), cmp.Compare(s, "b"), any(s) == s, rest}
	},
	"[true 1]": func() []any {
		n := 0
		next := func() int { n++; return n }
		is, got := n == 1, next()
		return []any{is, got}
	},
	"[true true 2]": func() []any {
		before := line()
		ok := before >
			0 && // a comment
			nanotime() > 0
		return []any{ok, unsplit(3), line() - before - 2}
	},
	"[3]": func() []any {
		sum, c := 0, make(chan int, 1)
		for v := range slices.Values([]int{1, 2}) {
			for range map[int]int{1: 1, 2: 2} {
				sum += v
				break
			}
		}
		select {
		case c <- 1:
		default:
		}
		return []any{sum}
	},
}
