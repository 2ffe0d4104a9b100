package sample

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

type account struct {
	balance int
	memo    string
}

// TestAccount has long values, an invariant that two transitions break, and a guard of several states.
func TestAccount(t *testing.T) {
	m := mbt.New[*account]("account")
	m.Setup(func(*mbt.T) *account { return &account{} })
	m.Initial("open")
	mbt.Observe(m, "memo", func(a *account) string { return a.memo })
	m.Invariant("not overdrawn", func(a *account, t *mbt.T) { mbt.Equal(t, "overdrawn", a.balance < 0, false) })
	m.Transition("annotate").From("open").To("annotated").Do(func(a *account, t *mbt.T) {
		a.memo = mbt.Pick(t, "memo", []string{"https://bank.example/" + strings.Repeat("statement", 6)})
		mbt.Record(t, "reference_of_the_annotation", strings.Repeat("0123456789", 5))
	})
	m.Transition("withdraw").From("annotated").To("open").Do(func(a *account, t *mbt.T) { a.balance -= t.Int("amount", 0, 1) })
	m.Transition("charge").From("annotated").Do(func(a *account, t *mbt.T) { a.balance -= t.Int("fee", 0, 1) })
	m.Transition("audit").From("open", "annotated").
		When("within the limit", func(a *account) bool {
			const limit = 1_000_000
			return a.balance < limit
		})
	mbt.Run(t, m)
}

func TestFlaky(t *testing.T) {
	calls := 0
	m := mbt.New[int]("flaky")
	m.Setup(func(*mbt.T) int { return 0 })
	m.Transition("fetch").Do(func(_ int, t *mbt.T) {
		calls++
		if calls == 40 {
			t.Fatal("connection reset")
		}
	})
	mbt.Run(t, m)
}

func TestProperty(t *testing.T) {
	mbt.Check(t, func(t *mbt.T) { mbt.Equal(t, "small", t.Int("n", 0, 99) < 50, true) })
}

// TestLarge has a model that is too large to draw, a failure of hundreds of steps, and many runs.
func TestLarge(t *testing.T) {
	t.Run("chain", func(t *testing.T) {
		m := mbt.New[int]("chain")
		m.Setup(func(*mbt.T) int { return 0 })
		m.Initial("s0")
		for i := range 1500 {
			next := m.Transition(fmt.Sprint("t", i)).From(fmt.Sprint("s", i)).To(fmt.Sprint("s", i+1))
			if i%10 == 0 {
				next.When("ready", func(int) bool { return i >= 0 })
			}
			if i == 250 {
				next.Do(func(_ int, t *mbt.T) { t.Fatal("too far") })
			}
		}
		mbt.Run(t, m, mbt.Steps(300))
	})
	for i := range 12 {
		t.Run(fmt.Sprint("account-of-a-customer-", i), TestAccount)
	}
}

// TestObserveTable has a step that panics in every state, and one that breaks repOK.
func TestObserveTable(t *testing.T) {
	type table struct{ size, limit int }
	m := mbt.New[*table]("table")
	m.Setup(func(*mbt.T) *table { return &table{limit: 2} })
	mbt.Observe(m, "isEmpty", func(s *table) bool { return s.size == 0 })
	mbt.Observe(m, "repOK", func(s *table) bool { return s.size <= s.limit })
	m.Transition("put").When("room", func(s *table) bool { return s.size < s.limit }).Do(func(s *table, _ *mbt.T) { s.size++ })
	m.Transition("setLimit").Do(func(s *table, t *mbt.T) { s.limit = t.Int("limit", 1, 2) })
	m.Transition("putAll").Do(func(_ *table, t *mbt.T) {
		if t.Bool("nil") {
			panic("there is no source")
		}
	})
	mbt.Run(t, m)
}
