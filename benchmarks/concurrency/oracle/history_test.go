package oracle

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/gombat/gombat/internal/engine/history"
)

type numbers struct{}

func (numbers) Equal(a, b history.State) bool { return a == b }
func (numbers) Hash(s history.State) uint64   { return uint64(s.(int)) % 3 } // so that hashes collide

// A swap is a call on a register. It writes a value unless that is 0, and has read another unless that
// is -1. A lost one may not have written.
type swap struct {
	write, read int
	lost        bool
}

func (s swap) Apply(from history.State, to []history.State) ([]history.State, bool) {
	if s.read >= 0 && s.read != from {
		return to, true
	}
	if s.write == 0 || s.lost {
		to = append(to, from)
	}
	if s.write != 0 {
		to = append(to, s.write)
	}
	return to, true
}

type timedCall struct {
	history.Op
	began, ended int64
}

// randomCalls returns calls of some clients on a register that is correct, except that a result may be changed.
func randomCalls(r *rand.Rand, clients, n int) (calls []*timedCall) {
	running, applied := make([]*timedCall, clients), make([]bool, clients)
	register := 0
	for now := int64(2); len(calls) < n || slices.ContainsFunc(running, func(c *timedCall) bool { return c != nil }); now += 2 {
		switch i := r.IntN(clients); {
		case running[i] == nil && len(calls) < n:
			running[i], applied[i] = &timedCall{began: now}, false
			calls = append(calls, running[i])
		case running[i] == nil:
		case !applied[i]:
			s := swap{write: r.IntN(4), read: register, lost: r.IntN(8) == 0}
			if r.IntN(4) == 0 {
				s.read = -1
			} else if r.IntN(n) == 0 {
				s.read = r.IntN(4)
			}
			running[i].Optional = r.IntN(10) == 0
			if s.write != 0 && (!s.lost && !running[i].Optional || r.IntN(2) == 0) {
				register = s.write
			}
			running[i].Effect, applied[i] = s, true
		default:
			running[i].ended, running[i] = now, nil
		}
	}
	return calls
}

// verdictOf feeds calls to a history in the order of time, and checks it after the returns that checkNow picks.
func verdictOf(calls []*timedCall, checkNow func() bool) (*history.History, history.Verdict) {
	h := history.New(numbers{}, 0)
	for now := int64(0); now <= slices.MaxFunc(calls, func(a, b *timedCall) int { return int(a.ended - b.ended) }).ended; now++ {
		for _, c := range calls {
			if c.began == now+1 {
				h.Release(&c.Op, now)
			} else if c.ended == now {
				h.Return(&c.Op, c.began, c.ended)
				if checkNow() && h.Check() == history.Violated {
					return h, history.Violated
				}
			}
		}
	}
	return h, h.Check()
}

func porcupineAccepts(calls []*timedCall) bool {
	model := porcupine.NondeterministicModel{
		Init: func() []any { return []any{0} },
		Step: func(state, input, _ any) []any {
			c := input.(*timedCall)
			next, _ := c.Effect.Apply(state, nil)
			if c.Optional {
				next = append(next, state)
			}
			return next
		},
	}
	var operations []porcupine.Operation
	for _, c := range calls {
		operations = append(operations, porcupine.Operation{Input: c, Call: c.began, Return: c.ended})
	}
	return porcupine.CheckOperations(model.ToModel(), operations)
}

func TestVerdictsAgreeWithPorcupine(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	seen := map[history.Verdict]int{}
	for i := range 4000 {
		calls := randomCalls(r, 1+r.IntN(6), 1+r.IntN(16))
		oneIn := 1 + r.IntN(5)
		_, got := verdictOf(calls, func() bool { return r.IntN(oneIn) == 0 })
		if want := porcupineAccepts(calls); want != (got == history.Fits) || got != history.Fits && got != history.Violated {
			t.Fatalf("history %d: verdict %d, but porcupine says %v", i, got, want)
		}
		seen[got]++
	}
	if seen[history.Fits] < 400 || seen[history.Violated] < 400 {
		t.Errorf("the histories are too one-sided: %v", seen)
	}
}

func TestVerdictWaitsForACallThatMayHaveTakenEffect(t *testing.T) {
	h := history.New(numbers{}, 0)
	write, read := &history.Op{Effect: swap{write: 1, read: -1}}, &history.Op{Effect: swap{read: 1}}
	h.Release(write, 1)
	h.Release(read, 2)
	h.Return(read, 4, 5)
	if got := h.Check(); got != history.Waits {
		t.Fatalf("with the write still running, the verdict is %d", got)
	}
	h.Return(write, 3, 6)
	if got := h.Check(); got != history.Fits {
		t.Errorf("after the write has returned, the verdict is %d", got)
	}
}

func TestViolationHasTheLongestOrderThatFits(t *testing.T) {
	first := &timedCall{history.Op{Effect: swap{write: 1, read: 0}}, 2, 8}
	second := &timedCall{history.Op{Effect: swap{write: 2, read: 1}}, 4, 6}
	wrong := &timedCall{history.Op{Effect: swap{read: 3}}, 10, 12}
	h, verdict := verdictOf([]*timedCall{first, second, wrong}, func() bool { return true })
	v := h.Violation()
	if verdict != history.Violated || !slices.Equal(v.Order(), []*history.Op{&first.Op, &second.Op}) || v.Next[0] != &wrong.Op || v.State != 2 {
		t.Errorf("verdict %d, violation %+v", verdict, v)
	}
}

// An appendDigit leads to another state in each order.
type appendDigit int

func (d appendDigit) Apply(from history.State, to []history.State) ([]history.State, bool) {
	return append(to, from.(int)*16+int(d)), true
}

type exactNumbers struct{ numbers }

func (exactNumbers) Hash(s history.State) uint64 { return uint64(s.(int)) }

func TestTooManyOrdersAreNeverAPass(t *testing.T) {
	h, ops := history.New(exactNumbers{}, 0), make([]history.Op, 14)
	for i := range ops {
		ops[i].Effect = appendDigit(i + 1)
		h.Release(&ops[i], int64(i))
	}
	for i := range ops {
		h.Return(&ops[i], int64(100+i), int64(200+i))
	}
	if got := h.Check(); got != history.TooLarge {
		t.Errorf("the verdict is %d", got)
	}
}

// BenchmarkCheckAfterEachCall gives the reason for package history. A walk needs a verdict after each
// window of calls, and porcupine would have to begin again each time.
func BenchmarkCheckAfterEachCall(b *testing.B) {
	const n, window = 102, 3
	var calls []*timedCall
	for i := range n {
		start := int64(i/window*20 + 2 + i%window*2)
		calls = append(calls, &timedCall{history.Op{Effect: swap{write: i + 1, read: i}}, start, start + 8})
	}
	b.Run("history", func(b *testing.B) {
		for b.Loop() {
			h := history.New(numbers{}, 0)
			for group := range slices.Chunk(calls, window) {
				for _, c := range group {
					h.Release(&c.Op, c.began-1)
					h.Return(&c.Op, c.began, c.ended)
				}
				if h.Check() != history.Fits {
					b.Fatal("no order fits")
				}
			}
		}
	})
	b.Run("porcupine", func(b *testing.B) {
		for b.Loop() {
			for end := window; end <= n; end += window {
				if !porcupineAccepts(calls[:end]) {
					b.Fatal("no order fits")
				}
			}
		}
	})
}
