package mbt_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// In a _test.go file this would be func TestQuote(t *testing.T).
func ExampleCheck() {
	testQuote := func(t *testing.T) {
		mbt.Check(t, func(t *mbt.T) {
			s := t.Text("s", 0, 20)
			unquoted, _ := strconv.Unquote(strconv.Quote(s))
			mbt.Equal(t, "unquoted", unquoted, s)
		})
	}
	_ = testQuote
}

func ExampleProperty() {
	report(mbt.Property("halving", func(t *mbt.T) {
		n := t.Int("n", 0, 1000)
		t.Require("large", n >= 10)
		mbt.Equal(t, "doubled", n/2*2, n)
	}))
	// Output:
	// doubled: got 10, want 11
	//   n = 11
	//   ⇒ doubled = 10
}

func ExampleSlice() {
	report(mbt.Property("compact", func(t *mbt.T) {
		ids := mbt.Slice(t, "ids", 0, 20, func(t *mbt.T) int { return t.Int("id", 1, 99) })
		if len(slices.Compact(ids)) < len(ids) {
			t.Error("an element was dropped")
		}
	}))
	// Output:
	// an element was dropped
	//   ids = [1, 1]
}

func ExampleMap() {
	report(mbt.Property("query", func(t *mbt.T) {
		params := mbt.Map(t, "params", 0, 5, func(t *mbt.T) (string, string) {
			return t.String("name", "xyz", 1, 3), t.String("value", "a&", 0, 3)
		})
		for name, value := range params {
			if strings.Contains(name+"="+value, "&") {
				t.Fatal("a separator is not escaped")
			}
		}
	}))
	// Output:
	// a separator is not escaped
	//   params = {"x": "&"}
}

// A generator may call itself. It needs no limit on the depth.
func ExampleDraw() {
	var sum func(*mbt.T) int
	sum = func(t *mbt.T) int {
		if t.Bool("plus") {
			return mbt.Draw(t, "left", sum) + mbt.Draw(t, "right", sum)
		}
		return t.Int("digit", 0, 9)
	}
	report(mbt.Property("sum", func(t *mbt.T) {
		if mbt.Draw(t, "expression", sum) > 17 {
			t.Error("overflow")
		}
	}))
	// Output:
	// overflow
	//   expression = {plus: true, left: {plus: false, digit: 9}, right: {plus: false, digit: 9}}
}

func ExampleAny() {
	type reading struct {
		Sensor string
		Value  float64
		Tags   []string
	}
	report(mbt.Property("json", func(t *mbt.T) {
		if _, err := json.Marshal(mbt.Any[reading](t, "reading")); err != nil {
			t.Error("it cannot be encoded")
		}
	}))
	// Output:
	// it cannot be encoded
	//   reading = {Sensor: "", Value: +Inf, Tags: nil}
}

func ExampleShuffle() {
	report(mbt.Property("delivery", func(t *mbt.T) {
		if packets := mbt.Shuffle(t, "packets", []string{"head", "body"}); packets[0] != "head" {
			t.Error("the body was lost")
		}
	}))
	// Output:
	// the body was lost
	//   packets = ["body", "head"]
}

func ExampleT_Text() {
	report(mbt.Property("length", func(t *mbt.T) {
		if s := t.Text("s", 0, 20); len([]rune(s)) != len(s) {
			t.Error("bytes are not characters")
		}
	}))
	// Output:
	// bytes are not characters
	//   s = "\u0080"
}

func ExampleT_Matching() {
	report(mbt.Property("port", func(t *mbt.T) {
		if _, err := strconv.ParseUint(t.Matching("port", `-?[0-9]{1,4}`), 10, 16); err != nil {
			t.Error("it is refused")
		}
	}))
	// Output:
	// it is refused
	//   port = "-0"
}

// Few inputs come near enough to fail, so the score leads the search toward them.
func ExampleT_Target() {
	property := mbt.Property("aim", func(t *mbt.T) {
		miss := math.Hypot(t.Float64("x", 0, 1000)-613, t.Float64("y", 0, 1000)-277)
		t.Target("nearness", -miss)
		if miss < 2 {
			t.Error("hit")
		}
	})
	result, _ := mbt.Explore(context.Background(), property, mbt.Seed(1), mbt.Tests(20_000))
	fmt.Println(result.Failures[0].Message)
	// Output: hit
}

func ExamplePool_PickIf() {
	type file struct{ Locked bool }
	type files = mbt.Pool[*file]
	m := mbt.New[*files]("files")
	m.Setup(func(*mbt.T) *files { return &files{} })
	m.Transition("open").Do(func(p *files, t *mbt.T) { p.Add(t, &file{Locked: t.Bool("lock")}) })
	m.Transition("unlock").Do(func(p *files, t *mbt.T) {
		p.PickIf(t, "file", func(f *file) bool { return f.Locked })
		t.Error("not implemented")
	})
	report(m)
	// Output:
	// not implemented
	//   1  open(lock=true)
	//   2  unlock(file=&{Locked: true} (from step 1))
}

// Draining uses up the stack, so it cannot be an invariant.
func ExampleModel_AtEnd() {
	type state struct {
		sut    stack
		pushed int
	}
	m := mbt.New[*state]("stack")
	m.Setup(func(*mbt.T) *state { return &state{} })
	m.Transition("push").Do(func(s *state, _ *mbt.T) {
		s.sut.push(7)
		s.pushed++
	})
	m.AtEnd("drain", func(s *state, t *mbt.T) {
		popped := 0
		for s.sut.pop() == nil {
			popped++
		}
		mbt.Equal(t, "popped", popped, s.pushed)
	})
	report(m)
	// Output:
	// popped: got 2, want 3
	//     1  push
	//     2  push
	//     3  push
	//   end  drain ⇒ popped=2
}
