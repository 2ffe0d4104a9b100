package collections

import (
	"container/ring"
	"slices"

	"github.com/gombat/gombat/mbt"
)

// ringFuncs holds the methods of ring.Ring, so that a test can replace one.
type ringFuncs struct {
	Next, Prev   func(*ring.Ring) *ring.Ring
	Move, Unlink func(*ring.Ring, int) *ring.Ring
	Link         func(r, s *ring.Ring) *ring.Ring
	Len          func(*ring.Ring) int
}

func stdRing() ringFuncs {
	return ringFuncs{
		Next: (*ring.Ring).Next, Prev: (*ring.Ring).Prev, Move: (*ring.Ring).Move,
		Unlink: (*ring.Ring).Unlink, Link: (*ring.Ring).Link, Len: (*ring.Ring).Len,
	}
}

// ringModel treats a ring as the sequence that starts at the current element. What is
// cut out of it is a ring too, and is kept to be linked in again.
func ringModel(sut ringFuncs) *mbt.Model[*ringState] {
	m := mbt.New[*ringState]("ring")
	seq := mbt.Observe(m, "seq", func(r *ringState) []int { return ringValues(r.at) })
	m.Setup(func(t *mbt.T) *ringState {
		r := &ringState{sut: sut, seq: seq}
		r.at = r.newRing(t)
		return r
	})

	m.Transition("next").Do((*ringState).next)
	m.Transition("prev").Do((*ringState).prev)
	m.Transition("move").Do((*ringState).move)
	m.Transition("len").Assigns().Do((*ringState).len)
	m.Transition("link new").Do((*ringState).linkNew)
	m.Transition("link spare").When("has a spare", (*ringState).hasSpare).Do((*ringState).linkSpare)
	m.Transition("link to itself").Do((*ringState).linkToItself)
	m.Transition("unlink").Do((*ringState).unlink)
	return m
}

type ringState struct {
	sut     ringFuncs
	at      *ring.Ring
	seq     *mbt.Var[[]int]
	spares  mbt.Pool[*ring.Ring]
	created int // elements are numbered, so that no two can be confused
}

func (r *ringState) hasSpare() bool { return r.spares.Len() > 0 }

func (r *ringState) next(t *mbt.T) {
	r.at = r.sut.Next(r.at)
	r.seq.Want(t, rotated(r.seq.Old(t), 1))
}

func (r *ringState) prev(t *mbt.T) {
	r.at = r.sut.Prev(r.at)
	r.seq.Want(t, rotated(r.seq.Old(t), -1))
}

func (r *ringState) move(t *mbt.T) {
	n := t.Int("n", -20, 20)
	r.at = r.sut.Move(r.at, n)
	r.seq.Want(t, rotated(r.seq.Old(t), n))
}

func (r *ringState) len(t *mbt.T) { mbt.Equal(t, "len", r.sut.Len(r.at), len(r.seq.Now(t))) }

func (r *ringState) linkNew(t *mbt.T)   { r.link(t, r.newRing(t)) }
func (r *ringState) linkSpare(t *mbt.T) { r.link(t, r.spares.Take(t, "spare")) }

// link inserts another ring after the current element.
func (r *ringState) link(t *mbt.T, other *ring.Ring) {
	old, inserted := r.seq.Old(t), ringValues(other)
	mbt.Equal(t, "former next", r.sut.Link(r.at, other).Value.(int), old[1%len(old)])
	r.seq.Want(t, slices.Insert(old, 1, inserted...))
}

// linkToItself cuts out what lies between two elements of one ring.
func (r *ringState) linkToItself(t *mbt.T) {
	between := t.Int("between", 0, r.at.Len()-1)
	r.checkCut(t, r.sut.Link(r.at, r.at.Move(between+1)), between)
}

func (r *ringState) unlink(t *mbt.T) {
	n := t.Int("n", 0, 20)
	r.checkCut(t, r.sut.Unlink(r.at, n), n%len(r.seq.Old(t)))
}

// checkCut checks that the n elements after the current one have moved to the ring named cut.
func (r *ringState) checkCut(t *mbt.T, cut *ring.Ring, n int) {
	old := r.seq.Old(t)
	if n > 0 {
		mbt.Equal(t, "cut", ringValues(cut), old[1:1+n])
		r.spares.Add(t, cut)
	}
	r.seq.Want(t, slices.Delete(old, 1, 1+n))
}

func (r *ringState) newRing(t *mbt.T) *ring.Ring {
	e := ring.New(t.Int("size", 1, 4))
	for range e.Len() {
		r.created++
		e.Value, e = r.created, e.Next()
	}
	return e
}

func ringValues(r *ring.Ring) []int {
	values := make([]int, 0, r.Len())
	r.Do(func(v any) { values = append(values, v.(int)) })
	return values
}

// rotated returns s as it reads from position n, which may be any integer.
func rotated(s []int, n int) []int {
	n = (n%len(s) + len(s)) % len(s)
	return slices.Concat(s[n:], s[:n])
}
