package mbt_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// verdictOf returns the message with which Equal fails, or "".
func verdictOf[V any](t *testing.T, got, want V) string {
	t.Helper()
	m := zeroed[int]("equal")
	m.Transition("compare").Do(func(_ *int, t *mbt.T) { mbt.Equal(t, "v", got, want) })
	if res := explore(t, m, mbt.Tests(1), mbt.Steps(1)); len(res.Failures) > 0 {
		return res.Failures[0].Message
	}
	return ""
}

func TestEqual(t *testing.T) {
	type link struct {
		n    int
		next *link
	}
	loop := func(n int) *link { l := &link{n: n}; l.next = l; return l }
	noon, wrapped := time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC), fmt.Errorf("read: %w", io.EOF)
	for _, c := range []struct{ got, want string }{
		{verdictOf(t, 1, 1), ""},
		{verdictOf(t, 1, 2), "v: got 1, want 2"},
		{verdictOf(t, "a", "b"), `v: got "a", want "b"`},
		{verdictOf(t, nil, []int{}), ""},
		{verdictOf(t, map[int]int{}, nil), ""},
		{verdictOf(t, math.NaN(), math.NaN()), ""},
		{verdictOf(t, noon, noon.In(time.FixedZone("east", 3600))), ""},
		{verdictOf(t, loop(1), loop(1)), ""},
		{verdictOf(t, loop(1), loop(2)), "v.n: got 1, want 2"},
		{verdictOf[any](t, 1, int64(1)), "v: got int(1), want int64(1)"},
		{verdictOf[any](t, 1, nil), "v: got 1, want nil"},
		{verdictOf[error](t, nil, nil), ""},
		{verdictOf(t, wrapped, io.EOF), ""},
		{verdictOf(t, io.EOF, wrapped), "v: got EOF, want read: EOF"},
		{verdictOf(t, io.EOF, nil), "v: got EOF, want nil"},
		{verdictOf(t, nil, io.EOF), "v: got nil, want EOF"},
		{verdictOf(t, errors.New("EOF"), io.EOF), "v: got *errors.errorString(EOF), want *errors.errorString(EOF)\nErrors compare by errors.Is, not by their contents: want the very error that is returned, or compare their texts."},
		{verdictOf[error](t, (*fs.PathError)(nil), nil), "v: got *fs.PathError(nil), want nil"},
	} {
		if c.got != c.want {
			t.Errorf("the verdict is %q, want %q", c.got, c.want)
		}
	}
}

func TestATraceShowsValuesAsTheyWere(t *testing.T) {
	m := zeroed[int]("mutation")
	m.Transition("go").Do(func(_ *int, t *mbt.T) {
		drawn, list := t.Bytes("drawn", 1, 1), []int{1}
		mbt.Record(t, "bytes", drawn)
		mbt.Equal(t, "list", list, []int{1})
		drawn[0], list[0] = 9, 9
		mbt.Equal(t, "last", 1, 2)
		mbt.Record(t, "after the failure", 0)
	})
	f := soleFailure(t, m)
	step := f.Trace.Steps[0]
	var shown []string
	for _, c := range append(step.Choices, step.Results...) {
		shown = append(shown, fmt.Sprintf("%s=%#v", c.Name, c.Value))
	}
	if got, want := strings.Join(shown, " "), `drawn=[]byte{0x0} bytes=[]byte{0x0} list="[1]" last=1`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
