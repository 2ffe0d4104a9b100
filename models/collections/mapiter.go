package collections

import (
	"iter"
	"maps"

	"github.com/gombat/gombat/mbt"
)

// intMap is the built-in map as an interface.
type intMap interface {
	Get(key int) (int, bool)
	Put(key, value int)
	Delete(key int)
	Clear()
	Len() int
	All() iter.Seq2[int, int]
}

type builtinMap map[int]int

func (m builtinMap) Get(key int) (int, bool)  { v, ok := m[key]; return v, ok }
func (m builtinMap) Put(key, value int)       { m[key] = value }
func (m builtinMap) Delete(key int)           { delete(m, key) }
func (m builtinMap) Clear()                   { clear(m) }
func (m builtinMap) Len() int                 { return len(m) }
func (m builtinMap) All() iter.Seq2[int, int] { return maps.All(m) }

// mapKeys is enough for the map to grow twice under an iterator, and few enough for
// keys to be used again.
const mapKeys = 24

// mapModel changes a map while iterators are part of the way through it.
func mapModel(newMap func() intMap) *mbt.Model[*mapState] {
	iterators := pullModel()
	m := mbt.New[*mapState]("map")
	m.Children(iterators)
	m.Setup(func(*mbt.T) *mapState { return &mapState{sut: newMap()} })

	m.Transition("put").Weight(2).Do((*mapState).put)
	m.Transition("put many").Do((*mapState).putMany)
	m.Transition("delete").Weight(2).Do((*mapState).delete)
	m.Transition("clear").Weight(0.2).Do((*mapState).clear)
	m.Transition("get").Do((*mapState).get)
	m.Transition("len").Do((*mapState).len)
	m.Transition("iterate").When("few iterators", (*mapState).fewIterators).Weight(3).
		Do(func(s *mapState, t *mbt.T) {
			next, stop := iter.Pull2(s.sut.All())
			t.Cleanup(stop)
			s.iterators.add(iterators.Launch(t, &pull{mapState: s, pullNext: next, pullStop: stop}))
		})
	return m
}

type mapState struct {
	sut       intMap
	want      [mapKeys]mapEntry
	created   int // how many entries have been created
	iterators children
}

// A mapEntry lives from the put that creates it to its deletion. The language's
// rules speak of entries, not keys: a key that comes back may be produced again.
type mapEntry struct {
	serial int // in the order of creation; 0 if the key is absent
	value  int
}

func (e mapEntry) exists() bool { return e.serial > 0 }

func drawKey(t *mbt.T) int { return t.Int("key", 0, mapKeys-1) }

func (s *mapState) fewIterators() bool { return s.iterators.active() < maxChildren }

func (s *mapState) put(t *mbt.T) { s.store(drawKey(t), t.Int("value", 0, 99)) }

func (s *mapState) putMany(t *mbt.T) {
	for key := range t.Int("below", 1, mapKeys) {
		s.store(key, key)
	}
}

func (s *mapState) store(key, value int) {
	s.sut.Put(key, value)
	if !s.want[key].exists() {
		s.created++
		s.want[key].serial = s.created
	}
	s.want[key].value = value
}

func (s *mapState) delete(t *mbt.T) {
	key := drawKey(t)
	s.sut.Delete(key)
	s.want[key] = mapEntry{}
}

func (s *mapState) clear(*mbt.T) {
	s.sut.Clear()
	clear(s.want[:])
}

func (s *mapState) get(t *mbt.T) {
	key := drawKey(t)
	value, ok := s.sut.Get(key)
	mbt.Equal(t, "found", ok, s.want[key].exists())
	mbt.Equal(t, "value", value, s.want[key].value)
}

func (s *mapState) len(t *mbt.T) {
	n := 0
	for _, e := range s.want {
		if e.exists() {
			n++
		}
	}
	mbt.Equal(t, "len", s.sut.Len(), n)
}

// pullModel is an iterator from [iter.Pull2]. The runtime picks the order, and whether
// an entry created meanwhile is produced, and so also when the iteration ends. No guard
// or state may depend on these, or one seed would no longer give the same steps.
func pullModel() *mbt.Model[*pull] {
	m := mbt.New[*pull]("iterator")
	m.Initial("fresh")
	m.Final("dropped")

	m.Transition("first").From("fresh").To("running").Weight(4).Do((*pull).first)
	m.Transition("next").From("running").Weight(4).Do((*pull).next)
	m.Transition("drain").From("running").To("ended").Do((*pull).drain)
	m.Transition("stop").To("ended").Weight(0.5).Do((*pull).stop)
	m.Transition("next after the end").From("ended").Do((*pull).next)
	m.Transition("drop").From("ended").To("dropped").Weight(2)
	return m
}

type pull struct {
	*mapState
	pullNext     func() (key, value int, ok bool)
	pullStop     func()
	lastRequired int          // entries up to this serial must be produced, unless deleted
	produced     [mapKeys]int // by key, the serial of the last entry produced
	ended        bool
}

// first starts the iteration: iter.Pull2 itself does not.
func (p *pull) first(t *mbt.T) {
	p.lastRequired = p.created
	p.next(t)
}

func (p *pull) next(t *mbt.T) {
	key, value, ok := p.pullNext()
	switch {
	case p.ended:
		mbt.Equal(t, "produced after the end", ok, false)
	case ok:
		p.checkProduced(t, key, value)
	default:
		p.ended = true
		p.checkNoneMissed(t)
	}
}

func (p *pull) drain(t *mbt.T) {
	for !p.ended {
		p.next(t)
	}
}

func (p *pull) stop(*mbt.T) {
	p.pullStop()
	p.ended = true
}

func (p *pull) checkProduced(t *mbt.T, key, value int) {
	entry := p.want[key]
	if !entry.exists() {
		t.Fatalf("produced key %d, which is not in the map", key)
	}
	if p.produced[key] == entry.serial {
		t.Fatalf("produced key %d twice", key)
	}
	p.produced[key] = entry.serial
	mbt.Record(t, "key", key)
	mbt.Equal(t, "value", value, entry.value)
}

func (p *pull) checkNoneMissed(t *mbt.T) {
	for key, entry := range p.want {
		if entry.exists() && entry.serial <= p.lastRequired && p.produced[key] != entry.serial {
			t.Fatalf("ended without key %d, which was there all along", key)
		}
	}
}
