package main

import (
	"maps"
	"slices"

	"github.com/gombat/gombat/mbt"
)

type subject struct {
	name  string
	bugs  int
	model func(bugSet) mbt.Runnable
}

var subjects = []subject{{"store, checked by get", 5, store}, {"list, checked by an invariant", 5, list}, {"accounts, checked at the end", 5, accounts}}

// twoMaps holds what a SUT has, and what it should have.
type twoMaps struct {
	got, want, snapshot map[int]int
	deleted             int
}

func newTwoMaps(*mbt.T) *twoMaps { return &twoMaps{got: map[int]int{}, want: map[int]int{}} }

func (s *twoMaps) set(k, v int) { s.got[k], s.want[k] = v, v }

func (s *twoMaps) remove(k int) {
	delete(s.got, k)
	delete(s.want, k)
}

func key(t *mbt.T, name string) int { return t.Int(name, 0, 3) }

// store has bugs of very different rates, and two transitions that both write.
func store(bugs bugSet) mbt.Runnable {
	m := mbt.New[*twoMaps]("store")
	m.Setup(newTwoMaps)
	m.Transition("put").Do(func(s *twoMaps, t *mbt.T) { s.set(key(t, "k"), t.Int("v", 1, 99)) })
	m.Transition("put if absent").Do(func(s *twoMaps, t *mbt.T) {
		if k, v := key(t, "k"), t.Int("v", 1, 99); s.want[k] == 0 {
			s.set(k, v)
		}
	})
	m.Transition("get").Do(func(s *twoMaps, t *mbt.T) {
		k := key(t, "k")
		mbt.Equal(t, "value", s.got[k], s.want[k])
	})
	m.Transition("delete").Do(func(s *twoMaps, t *mbt.T) {
		k := key(t, "k")
		if bugs.has(0) && len(s.got) > 2 {
			delete(s.want, k)
			return
		}
		s.remove(k)
	})
	m.Transition("rename").Do(func(s *twoMaps, t *mbt.T) {
		from, to := key(t, "k"), key(t, "to")
		got, want := s.got[from], s.want[from]
		if want == 0 {
			return
		}
		s.remove(from)
		if bugs.has(1) {
			got %= 90
		}
		s.got[to], s.want[to] = got, want
	})
	m.Transition("compact").Do(func(s *twoMaps, _ *mbt.T) {
		maps.DeleteFunc(s.got, func(_, v int) bool { return bugs.has(2) && v == 7 })
	})
	m.Transition("increment").Do(func(s *twoMaps, t *mbt.T) {
		k := key(t, "k")
		s.want[k]++
		if !bugs.has(3) || s.got[k] != 99 {
			s.got[k]++
		}
	})
	m.Transition("snapshot").Do(func(s *twoMaps, _ *mbt.T) { s.snapshot = maps.Clone(s.want) })
	m.Transition("restore").When("has snapshot", func(s *twoMaps) bool { return s.snapshot != nil }).Do(func(s *twoMaps, _ *mbt.T) {
		s.want = maps.Clone(s.snapshot)
		if !bugs.has(4) {
			clear(s.got)
		}
		maps.Copy(s.got, s.snapshot)
	})
	m.Transition("stats")
	return m
}

type sizedList struct {
	items  []int
	size   int
	sorted bool // the last change was a sort
}

// list has bugs that break its invariant at once, and one that several later steps bring to light.
func list(bugs bugSet) mbt.Runnable {
	m := mbt.New[*sizedList]("list")
	m.Setup(func(*mbt.T) *sizedList { return &sizedList{} })
	m.Invariant("size", func(l *sizedList, t *mbt.T) { mbt.Equal(t, "size", l.size, len(l.items)) })
	change := func(l *sizedList, items []int, forgetsSize bool) {
		if !forgetsSize && (!bugs.has(4) || !l.sorted) {
			l.size += len(items) - len(l.items)
		}
		l.items, l.sorted = items, false
	}
	notEmpty := func(l *sizedList) bool { return len(l.items) > 0 }
	m.Transition("append").Do(func(l *sizedList, t *mbt.T) { change(l, append(l.items, t.Int("v", 0, 50)), false) })
	m.Transition("prepend").Do(func(l *sizedList, t *mbt.T) { change(l, slices.Insert(l.items, 0, t.Int("v", 0, 50)), false) })
	m.Transition("pop").When("not empty", notEmpty).Do(func(l *sizedList, _ *mbt.T) { change(l, l.items[1:], bugs.has(0) && l.items[0] == 13) })
	m.Transition("clear").Do(func(l *sizedList, _ *mbt.T) { change(l, nil, bugs.has(1)) })
	m.Transition("compact").Do(func(l *sizedList, _ *mbt.T) { change(l, slices.Compact(l.items), bugs.has(2)) })
	m.Transition("truncate").Do(func(l *sizedList, t *mbt.T) {
		change(l, l.items[:min(len(l.items), t.Int("n", 0, 9))], bugs.has(3) && len(l.items) > 4)
	})
	m.Transition("sort").When("not empty", notEmpty).Do(func(l *sizedList, _ *mbt.T) {
		slices.Sort(l.items)
		l.sorted = true
	})
	m.Transition("scan")
	return m
}

// accounts is checked only once in a test, so its failing tests are long, and have most transitions.
func accounts(bugs bugSet) mbt.Runnable {
	m := mbt.New[*twoMaps]("accounts")
	m.Setup(newTwoMaps)
	m.AtEnd("audit", func(s *twoMaps, t *mbt.T) { mbt.Equal(t, "balances", s.got, s.want) })
	book := func(s *twoMaps, account, amount int, wrongly bool) {
		s.got[account], s.want[account] = s.got[account]+amount, s.want[account]+amount
		if wrongly {
			s.got[account]++
		}
	}
	amount := func(t *mbt.T) int { return t.Int("amount", 1, 500) }
	m.Transition("deposit").Do(func(s *twoMaps, t *mbt.T) { book(s, key(t, "account"), amount(t), false) })
	m.Transition("withdraw").Do(func(s *twoMaps, t *mbt.T) {
		a, n := key(t, "account"), amount(t)
		book(s, a, -n, bugs.has(0) && s.want[a] == n)
	})
	m.Transition("transfer").Do(func(s *twoMaps, t *mbt.T) {
		from, to, n := key(t, "account"), key(t, "to"), amount(t)
		book(s, from, -n, false)
		book(s, to, n, bugs.has(1) && from == to)
	})
	m.Transition("interest").Do(func(s *twoMaps, t *mbt.T) {
		a := key(t, "account")
		book(s, a, s.want[a]/100, bugs.has(2) && s.want[a] > 1000)
	})
	m.Transition("fee").Do(func(s *twoMaps, t *mbt.T) {
		a := key(t, "account")
		book(s, a, -1, bugs.has(3) && s.want[a] == 1)
	})
	m.Transition("close").Do(func(s *twoMaps, t *mbt.T) {
		a := key(t, "account")
		s.deleted++
		book(s, a, -s.want[a], bugs.has(4) && s.deleted == 12)
	})
	m.Transition("statement")
	return m
}
