package infer_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/mbt"
)

// These tests infer from the seeded suite, of correct code. So nothing should be selected.

func TestSequences(t *testing.T) {
	type list struct{ items []int }
	m := mbt.New[*list]("list")
	m.Setup(func(*mbt.T) *list { return &list{} })
	mbt.Observe(m, "items", func(l *list) []int { return l.items })
	some := func(l *list) bool { return len(l.items) > 0 }
	v := func(t *mbt.T) int { return t.Int("v", 100, 999) }
	m.Transition("append").Do(func(l *list, t *mbt.T) { l.items = append(l.items, v(t)) })
	m.Transition("prepend").Do(func(l *list, t *mbt.T) { l.items = slices.Insert(l.items, 0, v(t)) })
	m.Transition("insert").Do(func(l *list, t *mbt.T) { l.items = slices.Insert(l.items, t.Int("i", 0, len(l.items)), v(t)) })
	m.Transition("shift").When("some", some).Do(func(l *list, t *mbt.T) { mbt.Record(t, "result", l.items[0]); l.items = l.items[1:] })
	m.Transition("at").When("some", some).Do(func(l *list, t *mbt.T) { mbt.Record(t, "result", l.items[t.Int("i", 0, len(l.items)-1)]) })
	m.Transition("sort").Do(func(l *list, _ *mbt.T) { slices.Sort(l.items) })
	r := study(t, m, infer.Request{})
	found := properties(r, false)
	assert.Equal(t, []string{"append: items == append(old(items), v)"}, about("append", found), "the length, the last element and membership are implied")
	assert.Equal(t, []string{"prepend: items == old(items) with v in front"}, about("prepend", found))
	assert.Equal(t, []string{"insert: items == old(items) with v inserted at i"}, about("insert", found))
	assert.Equal(t, []string{"shift: items == old(items)[1:]", "shift: result == old(items)[0]"}, about("shift", found))
	assert.Equal(t, []string{"at: items == old(items)", "at: result == items[i]"}, about("at", found))
	assert.Equal(t, []string{"sort: items == old(items), in any order", "sort: items is sorted"}, about("sort", found))
	assert.Subset(t, found, []string{"shift requires len(items) >= 1", "at requires i < len(items)"})
	assert.Empty(t, selected(r))
}

func TestSortedSet(t *testing.T) {
	type set struct{ keys []string }
	m := mbt.New[*set]("set")
	m.Setup(func(*mbt.T) *set { return &set{} })
	mbt.Observe(m, "keys", func(s *set) []string { return s.keys })
	m.Transition("add").Weight(2).Do(func(s *set, t *mbt.T) {
		key := t.String("key", "abcdef", 1, 1)
		i, had := slices.BinarySearch(s.keys, key)
		mbt.Record(t, "added", !had)
		if !had {
			s.keys = slices.Insert(s.keys, i, key)
		}
	})
	m.Transition("index").Do(func(s *set, t *mbt.T) { mbt.Record(t, "result", slices.Index(s.keys, t.String("key", "abcdef", 1, 1))) })
	r := study(t, m, infer.Request{})
	assert.Subset(t, properties(r, false), []string{
		"set: keys is sorted", "set: keys has no duplicates", "add requires len(key) == 1", "add: key in keys",
		"add: added <=> key not in old(keys)", "add: added ==> keys == old(keys) plus key, in any order", "add: !added ==> keys == old(keys)",
		"index: result == -1 <=> key not in keys", "index: result < len(keys)",
	})
	assert.Empty(t, selected(r))
}

func TestNumbers(t *testing.T) {
	type till struct{ coins, total int }
	type view struct {
		Cents uint64
		Half  float64
	}
	m := mbt.New[*till]("till")
	m.Setup(func(*mbt.T) *till { return &till{} })
	mbt.Observe(m, "coins", func(s *till) int { return s.coins })
	mbt.Observe(m, "total", func(s *till) int { return s.total })
	mbt.Observe(m, "view", func(s *till) view { return view{uint64(100*s.total + 5), float64(s.coins) / 2} })
	m.Transition("pay").Do(func(s *till, t *mbt.T) { s.coins, s.total = s.coins+1, s.total+t.Int("amount", 1, 50) })
	m.Transition("sign").Do(func(_ *till, t *mbt.T) {
		mbt.Record(t, "sign", int(math.Copysign(1, t.Float64("x", -1, 1))))
		mbt.Record(t, "word", mbt.Pick(t, "one", []string{"yes", "no"})+"!")
		mbt.Record(t, "handle", &struct{}{})
	})
	r := study(t, m, infer.Request{})
	assert.Subset(t, properties(r, false), []string{
		"till: view.Cents == 100*total + 5", "till: view.Half == 0.5*coins", "till: total >= 0",
		"pay: coins == old(coins) + 1", "pay: total == old(total) + amount",
		"sign: sign in {-1, 1}", `sign: word in {"no!", "yes!"}`, `sign requires one in {"no", "yes"}`, "sign: handle != nil",
	})
	assert.NotContains(t, properties(r, false), "pay: total >= 0", "the model's invariants are not repeated")
	assert.Empty(t, selected(r))
}

func TestTablesErrorsAndStates(t *testing.T) {
	missing := errors.New("missing")
	type store struct {
		data map[string]int
		open bool
	}
	m := mbt.New[*store]("store")
	m.Setup(func(*mbt.T) *store { return &store{data: map[string]int{}} })
	m.Initial("closed")
	mbt.Observe(m, "data", func(s *store) map[string]int { return maps.Clone(s.data) })
	mbt.Observe(m, "is open", func(s *store) bool { return s.open })
	key := func(t *mbt.T) string { return mbt.Pick(t, "key", []string{"a", "b", "c", "d"}) }
	m.Transition("open").From("closed").To("open").Do(func(s *store, _ *mbt.T) { s.open = true })
	m.Transition("close").From("open").To("closed").Weight(0.1).Do(func(s *store, _ *mbt.T) { s.open = false })
	m.Transition("put").From("open").Do(func(s *store, t *mbt.T) { s.data[key(t)] = t.Int("value", 0, 999) })
	m.Transition("get").From("open").Catch(missing, "").Try(func(s *store, t *mbt.T) error {
		v, ok := s.data[key(t)]
		if !ok {
			return missing
		}
		mbt.Record(t, "result", v)
		return nil
	})
	r := study(t, m, infer.Request{})
	assert.Subset(t, properties(r, false), []string{
		"store: `is open` <=> state != \"closed\"", "put: data == old(data), except at key", "put: data[key] == value",
		"get: err == nil <=> key in data", "get: result == data[key]",
	})
	assert.Empty(t, selected(r))
}

func TestChildrenUseTheirParentsVariables(t *testing.T) {
	child := mbt.New[*int]("worker")
	child.Transition("work").Do(func(n *int, _ *mbt.T) { *n += 2 })
	m := mbt.New[*int]("boss")
	m.Setup(func(t *mbt.T) *int {
		n := new(int)
		child.Launch(t, n)
		return n
	})
	mbt.Observe(m, "n", func(n *int) int { return *n })
	m.Transition("reset").Do(func(n *int, _ *mbt.T) { *n = 0 })
	assert.Subset(t, properties(study(t, m, infer.Request{}), false), []string{"work: n == old(n) + 2", "reset: n == 0", "boss: n >= 0"})
}

func TestFewSamplesJustifyLittle(t *testing.T) {
	r := study(t, stackModel(unguarded), infer.Request{Suite: suite(t, "stack", "push 4; top")})
	assert.Empty(t, about("top", properties(r, false)))
	assert.Empty(t, about("push", properties(r, false)))
	assert.Equal(t, []string{"pop"}, r.Unvisited)
}
