package mbt_test

import (
	"slices"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// A plantedBug is a model of a faulty structure. Its Setup calls begin.
type plantedBug struct {
	name     string
	shortest int
	model    func(begin func()) mbt.Runnable
}

var plantedBugs = []plantedBug{
	{"LRU cache", 4, staleLRU},
	{"ring buffer", 4, wrappingRing},
	{"bank", 3, leakyBank},
	{"quota", 4, overrunQuota},
	{"allocator with Pick", 6, func(begin func()) mbt.Runnable { return lossyAllocator(begin, false) }},
	{"allocator with Pool", 6, func(begin func()) mbt.Runnable { return lossyAllocator(begin, true) }},
	{"list", 5, misplacingList},
	{"heap", 6, lopsidedHeap},
	{"hash table", 4, tombstonelessTable},
	{"protocol", 6, resumingProtocol},
	{"server", 5, crowdedServer},
}

func TestRealisticBugsShrinkToTheShortestTrace(t *testing.T) {
	const mostMisses, mostReplays = 2, 500
	seeds := 20
	if testing.Short() {
		seeds = 5
	}
	for _, bug := range plantedBugs {
		t.Run(bug.name, func(t *testing.T) {
			var replays []int64
			var misses []mbt.Trace
			for seed := range uint64(seeds) {
				var setups int64
				res := explore(t, bug.model(func() { setups++ }), mbt.Seed(seed), mbt.Tests(10_000))
				if len(res.Failures) == 0 {
					t.Fatalf("seed %d: the bug was not found", seed)
				}
				if trace := res.Failures[0].Trace; len(trace.Steps) != bug.shortest {
					misses = append(misses, trace)
				}
				replays = append(replays, setups-res.Tests)
			}
			slices.Sort(replays)
			t.Logf("%d misses; replays: median %d, most %d", len(misses), replays[seeds/2], replays[seeds-1])
			if len(misses) > mostMisses {
				t.Errorf("%d of %d traces do not have %d steps, such as\n%v\n%v", len(misses), seeds, bug.shortest, misses[0], misses[1])
			}
			if median := replays[seeds/2]; median > mostReplays {
				t.Errorf("the median is %d replays, want at most %d", median, mostReplays)
			}
		})
	}
}

// staleLRU does not refresh a key that is read.
func staleLRU(begin func()) mbt.Runnable {
	type cache struct {
		capacity  int
		got, want []int // the oldest first
	}
	touch := func(keys []int, k, capacity int) []int {
		keys = append(slices.DeleteFunc(keys, func(o int) bool { return o == k }), k)
		return keys[max(0, len(keys)-capacity):]
	}
	m := mbt.New[*cache]("lru")
	m.Setup(func(t *mbt.T) *cache { begin(); return &cache{capacity: t.Int("capacity", 1, 6)} })
	m.Transition("put").Do(func(c *cache, t *mbt.T) {
		k := t.Int("k", 0, 15)
		t.Int("v", 0, 1000)
		c.got, c.want = touch(c.got, k, c.capacity), touch(c.want, k, c.capacity)
	})
	m.Transition("get").Do(func(c *cache, t *mbt.T) {
		if k := t.Int("k", 0, 15); slices.Contains(c.want, k) {
			c.want = touch(c.want, k, c.capacity)
		}
	})
	m.Transition("remove").Do(func(c *cache, t *mbt.T) {
		k := t.Int("k", 0, 15)
		is := func(o int) bool { return o == k }
		c.got, c.want = slices.DeleteFunc(c.got, is), slices.DeleteFunc(c.want, is)
	})
	m.Invariant("keys", func(c *cache, t *mbt.T) {
		mbt.Equal(t, "keys", slices.Sorted(slices.Values(c.got)), slices.Sorted(slices.Values(c.want)))
	})
	return m
}

// wrappingRing has the wrong length once its tail is before its head.
func wrappingRing(begin func()) mbt.Runnable {
	type ring struct{ slots, head, tail, n int }
	m := mbt.New[*ring]("ring")
	m.Setup(func(t *mbt.T) *ring { begin(); return &ring{slots: t.Int("capacity", 1, 8) + 1} })
	m.Transition("push").When("has room", func(r *ring) bool { return r.n < r.slots-1 }).Do(func(r *ring, t *mbt.T) {
		t.Int("v", 0, 1000)
		r.tail, r.n = (r.tail+1)%r.slots, r.n+1
	})
	m.Transition("pop").When("not empty", func(r *ring) bool { return r.n > 0 }).Do(func(r *ring, _ *mbt.T) {
		r.head, r.n = (r.head+1)%r.slots, r.n-1
	})
	m.Transition("len").Do(func(r *ring, t *mbt.T) { mbt.Equal(t, "len", r.tail-r.head, r.n) })
	return m
}

// leakyBank makes money when more than one deposit's worth goes from an account to itself.
func leakyBank(begin func()) mbt.Runnable {
	type bank struct {
		balance [4]int
		total   int
	}
	m := mbt.New[*bank]("bank")
	m.Setup(func(*mbt.T) *bank { begin(); return &bank{} })
	m.Transition("deposit").Do(func(b *bank, t *mbt.T) {
		to, amount := t.Int("account", 0, 3), t.Int("amount", 1, 100)
		b.balance[to], b.total = b.balance[to]+amount, b.total+amount
	})
	m.Transition("withdraw").Do(func(b *bank, t *mbt.T) {
		from, amount := t.Int("account", 0, 3), t.Int("amount", 1, 100)
		t.Require("covered", amount <= b.balance[from])
		b.balance[from], b.total = b.balance[from]-amount, b.total-amount
	})
	m.Transition("transfer").Do(func(b *bank, t *mbt.T) {
		from, to, amount := t.Int("from", 0, 3), t.Int("to", 0, 3), t.Int("amount", 1, 500)
		t.Require("covered", amount <= b.balance[from])
		if from != to || amount <= 150 {
			b.balance[from] -= amount
		}
		b.balance[to] += amount
		mbt.Equal(t, "total", b.balance[0]+b.balance[1]+b.balance[2]+b.balance[3], b.total)
	})
	return m
}

// overrunQuota fails once the bytes in use come to more than 350.
func overrunQuota(begin func()) mbt.Runnable {
	m := mbt.New[*int]("quota")
	m.Setup(func(*mbt.T) *int { begin(); return new(0) })
	m.Transition("write").Do(func(used *int, t *mbt.T) { *used += len(t.Bytes("data", 0, 100)) })
	m.Transition("free").When("in use", func(used *int) bool { return *used > 0 }).Do(func(used *int, t *mbt.T) {
		*used -= t.Int("n", 1, *used)
	})
	m.Invariant("within quota", func(used *int, t *mbt.T) { mbt.Equal(t, "over", *used > 350, false) })
	return m
}

// lossyAllocator loses the newest block's data when, of three or more, an older one is freed.
func lossyAllocator(begin func(), pooled bool) mbt.Runnable {
	type block struct{ got, want int }
	type allocator struct {
		open []*block
		pool mbt.Pool[*block]
	}
	pick := func(a *allocator, t *mbt.T, fromPool func(*mbt.T, string) *block) *block {
		if pooled {
			return fromPool(t, "block")
		}
		return mbt.Pick(t, "block", a.open)
	}
	inUse := func(a *allocator) bool { return len(a.open) > 0 }
	m := mbt.New[*allocator]("allocator")
	m.Setup(func(*mbt.T) *allocator { begin(); return &allocator{} })
	m.Transition("alloc").Do(func(a *allocator, t *mbt.T) {
		b := &block{}
		a.open = append(a.open, b)
		a.pool.Add(t, b)
	})
	m.Transition("write").When("in use", inUse).Do(func(a *allocator, t *mbt.T) {
		b, v := pick(a, t, a.pool.Pick), t.Int("v", 0, 255)
		b.got, b.want = v, v
	})
	m.Transition("read").When("in use", inUse).Do(func(a *allocator, t *mbt.T) {
		b := pick(a, t, a.pool.Pick)
		mbt.Equal(t, "data", b.got, b.want)
	})
	m.Transition("free").When("in use", inUse).Do(func(a *allocator, t *mbt.T) {
		i := slices.Index(a.open, pick(a, t, a.pool.Take))
		if last := len(a.open) - 1; last >= 2 && i < last {
			a.open[last].got = 0
		}
		a.open = slices.Delete(a.open, i, i+1)
	})
	return m
}

// misplacingList inserts one place early just before the end of four or more elements.
func misplacingList(begin func()) mbt.Runnable {
	m := mbt.New[*[]int]("list")
	m.Setup(func(*mbt.T) *[]int { begin(); return new([]int) })
	filled := func(l *[]int) bool { return len(*l) > 0 }
	m.Transition("append").Do(func(l *[]int, t *mbt.T) { *l = append(*l, t.Int("v", 0, 99)) })
	m.Transition("set").When("not empty", filled).Do(func(l *[]int, t *mbt.T) { (*l)[t.Int("i", 0, len(*l)-1)] = t.Int("v", 0, 99) })
	m.Transition("remove").When("not empty", filled).Do(func(l *[]int, t *mbt.T) {
		i := t.Int("i", 0, len(*l)-1)
		*l = slices.Delete(*l, i, i+1)
	})
	m.Transition("insert").Do(func(l *[]int, t *mbt.T) {
		i, v := t.Int("i", 0, len(*l)), t.Int("v", 0, 99)
		want := slices.Insert(slices.Clone(*l), i, v)
		if len(*l) >= 4 && i == len(*l)-1 {
			i--
		}
		*l = slices.Insert(*l, i, v)
		mbt.Equal(t, "list", *l, want)
	})
	return m
}

// lopsidedHeap never sifts down to the right.
func lopsidedHeap(begin func()) mbt.Runnable {
	m := mbt.New[*[]int]("heap")
	m.Setup(func(*mbt.T) *[]int { begin(); return new([]int) })
	m.Transition("push").Do(func(p *[]int, t *mbt.T) {
		h := append(*p, t.Int("v", -1000, 1000))
		for i := len(h) - 1; h[i] < h[(i-1)/2]; i = (i - 1) / 2 {
			h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
		}
		*p = h
	})
	m.Transition("pop").When("not empty", func(p *[]int) bool { return len(*p) > 0 }).Do(func(p *[]int, t *mbt.T) {
		h := *p
		mbt.Equal(t, "least", h[0], slices.Min(h))
		h[0] = h[len(h)-1]
		h = h[:len(h)-1]
		for i := 0; 2*i+1 < len(h) && h[2*i+1] < h[i]; i = 2*i + 1 {
			h[i], h[2*i+1] = h[2*i+1], h[i]
		}
		*p = h
	})
	return m
}

// tombstonelessTable probes linearly, and empties the slot of a deleted key.
func tombstonelessTable(begin func()) mbt.Runnable {
	const size = 16
	type table struct {
		slots [size]int
		want  map[int]bool
	}
	find := func(h *table, t *mbt.T) (key int, slot *int) {
		key = t.Int("k", 1, 200)
		i := key % size
		for h.slots[i] != 0 && h.slots[i] != key {
			i = (i + 1) % size
		}
		return key, &h.slots[i]
	}
	m := mbt.New[*table]("table")
	m.Setup(func(*mbt.T) *table { begin(); return &table{want: map[int]bool{}} })
	m.Transition("put").When("has room", func(h *table) bool { return slices.Contains(h.slots[:], 0) && len(h.want) < size/2 }).Do(func(h *table, t *mbt.T) {
		key, slot := find(h, t)
		*slot, h.want[key] = key, true
	})
	m.Transition("delete").Do(func(h *table, t *mbt.T) {
		key, slot := find(h, t)
		*slot = 0
		delete(h.want, key)
	})
	m.Transition("has").Do(func(h *table, t *mbt.T) {
		key, slot := find(h, t)
		mbt.Equal(t, "lost", h.want[key] && *slot == 0, false)
	})
	return m
}

// resumingProtocol cannot commit a transaction that was suspended with data in it.
func resumingProtocol(begin func()) mbt.Runnable {
	type link struct{ dirty, damaged bool }
	m := mbt.New[*link]("protocol")
	m.Setup(func(*mbt.T) *link { begin(); return &link{} })
	m.Initial("idle")
	m.Transition("dial").From("idle").To("greeted")
	m.Transition("challenge").From("greeted").To("challenged")
	m.Transition("answer").From("challenged").To("ready").Do(func(_ *link, t *mbt.T) { t.String("password", "abc", 1, 8) })
	m.Transition("use ticket").From("idle").To("ready").Weight(0.05)
	m.Transition("begin").From("ready").To("open").Do(func(l *link, _ *mbt.T) { *l = link{} })
	m.Transition("send").From("open").Do(func(l *link, t *mbt.T) { l.dirty = len(t.Bytes("data", 0, 20)) > 0 || l.dirty })
	m.Transition("suspend").From("open").To("suspended").Do(func(l *link, _ *mbt.T) { l.damaged = l.dirty })
	m.Transition("resume").From("suspended").To("open")
	m.Transition("commit").From("open").To("ready").Do(func(l *link, t *mbt.T) { mbt.Equal(t, "damaged", l.damaged, false) })
	m.Transition("ping")
	m.Transition("reset").To("idle").Weight(0.3)
	return m
}

// crowdedServer fails a request when another session holds the lock and a third is open.
func crowdedServer(begin func()) mbt.Runnable {
	type server struct{ open, locks int }
	session := mbt.New[*server]("session")
	session.Initial("open")
	session.Final("closed")
	session.Transition("lock").From("open").To("locking").Do(func(s *server, _ *mbt.T) { s.locks++ })
	session.Transition("unlock").From("locking").To("open").Do(func(s *server, _ *mbt.T) { s.locks-- })
	session.Transition("request").From("open").Do(func(s *server, t *mbt.T) { mbt.Equal(t, "refused", s.locks > 0 && s.open >= 3, false) })
	session.Transition("close").From("open").To("closed").Do(func(s *server, _ *mbt.T) { s.open-- })
	m := mbt.New[*server]("server")
	m.Setup(func(*mbt.T) *server { begin(); return &server{} })
	m.Transition("accept").Do(func(s *server, t *mbt.T) { s.open++; session.Launch(t, s) })
	m.Transition("tick")
	return m
}
