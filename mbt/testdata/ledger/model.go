package ledger

import (
	"slices"
	"strings"

	"github.com/gombat/gombat/mbt"
)

// features has the words that say what a model uses:
//
//	bug                              the ledger has its bug
//	values, calls, faults, schedules the bug needs each of these that is named
//	children                         only children make entries
//	monitors, variables              only these notice the bug
//	observed                         there is a variable, which checks nothing
//	property                         there is no model, but a property
//	exhaustive, synctest             those options
//	crash, race                      a lost update ends the process, or leads to a data race
//	unguarded                        the bug is a data race between two operations that may fail
type features []string

func (f features) has(word string) bool { return slices.Contains(f, word) }

type state struct {
	features
	sut     *ledger
	ref     *mbt.Reference[*int64]
	entries int64
}

// BeforeTest is called at the start of each test.
var BeforeTest = func() {}

// Model returns the model with the features that a text names, joined by "-", and its options.
func Model(words string) (mbt.Runnable, []mbt.Option) {
	f := features(strings.Split(words, "-"))
	opts := []mbt.Option{mbt.Steps(6)}
	if f.has("exhaustive") {
		opts = []mbt.Option{mbt.Steps(2), mbt.Exhaustive()}
	}
	if f.has("schedules") || f.has("synctest") {
		opts = append(opts, mbt.Synctest())
	}
	if f.has("property") {
		return mbt.Property("ledger", func(t *mbt.T) { f.setUp(t).add(t) }), opts
	}
	m := mbt.New[*state]("ledger")
	start := func(*state, *mbt.T) {}
	if f.has("monitors") {
		auditor := mbt.New[*state]("auditor")
		auditor.Transition("audit").Do(func(s *state, t *mbt.T) { mbt.Equal(t, "total", s.sut.total.Load(), s.entries) })
		m.Children(auditor)
		start = func(s *state, t *mbt.T) { auditor.Monitor(t, s) }
	}
	m.Setup(func(t *mbt.T) *state {
		s := f.setUp(t)
		start(s, t)
		return s
	})
	if f.has("variables") {
		total := mbt.Observe(m, "total", func(s *state) int64 { return s.sut.total.Load() })
		m.Invariant("counted", func(s *state, t *mbt.T) { mbt.Equal(t, "total", total.Now(t), s.entries) })
	}
	if f.has("observed") {
		mbt.Observe(m, "empty", func(s *state) bool { return s.sut.total.Load() == 0 })
	}
	if !f.has("children") {
		f.declareSteps(m)
		if f.has("calls") {
			m.Clients(2)
		}
		return m, opts
	}
	clerk := mbt.New[*state]("clerk")
	f.declareSteps(clerk)
	m.Children(clerk)
	m.Initial("closed")
	m.Final("open")
	m.Transition("open").From("closed").To("open").Do(func(s *state, t *mbt.T) {
		clerk.Launch(t, s)
		clerk.Launch(t, s)
	})
	return m, opts
}

func (f features) setUp(t *mbt.T) *state {
	BeforeTest()
	s := &state{features: f, sut: &ledger{features: f, fails: t.Fault, started: make(chan struct{})}}
	if f.has("calls") {
		s.ref = mbt.NewReference(t, "entries", new(int64))
	}
	return s
}

func (f features) declareSteps(m *mbt.Model[*state]) {
	m.Transition("add").Do((*state).add)
	if f.has("calls") {
		m.Transition("await").Weight(0.2).Do((*state).await)
	}
}

func drawOrder(t *mbt.T) order {
	return mbt.Map(t, "counts", 0, 1, func(t *mbt.T) (string, int) { return "large", t.Int("count", 0, 1) })
}

func (s *state) add(t *mbt.T) {
	var orders []order
	if s.has("values") {
		orders = mbt.Slice(t, "orders", 0, 1, drawOrder)
	}
	var number int64
	check := func(entries *int64, t *mbt.T) {
		*entries++
		if !s.has("monitors") && !s.has("variables") {
			mbt.Equal(t, "number", number, *entries)
		}
	}
	if s.has("calls") {
		s.ref.Call(t, func() { number = s.sut.add(orders) }, check)
		s.entries++
	} else {
		number = s.sut.add(orders)
		check(&s.entries, t)
	}
}

func (s *state) await(t *mbt.T) {
	var started bool
	hasEntries := func(entries *int64) bool { return *entries > 0 }
	s.ref.CallWhen(t, hasEntries, func() { started = s.sut.await(t.Context()) }, func(entries *int64, t *mbt.T) {
		mbt.Equal(t, "started", started, hasEntries(entries))
	})
}
