package schedule

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/base/source"
)

// Rewritten code has no way to pass its test along, so this file holds state of the whole process. An
// ordinary build never touches it.
var (
	// goroutines finds a goroutine by its key, and schedulers a scheduler's walk by its bubble.
	goroutines [1 << 10]atomic.Pointer[entry]
	schedulers atomic.Pointer[entry]

	packagesMu sync.Mutex
	packages   = map[string]bool{} // false for one that should have been rewritten, and is not
)

// An entry is an element of a list that is never changed, only replaced.
type entry struct {
	key  uintptr
	g    *Goroutine
	next *entry
}

//go:norace
func find(list *atomic.Pointer[entry], key uintptr) *Goroutine {
	raceDisable()
	e := list.Load()
	raceEnable()
	for ; e != nil; e = e.next {
		if e.key == key {
			return e.g
		}
	}
	return nil
}

// push hides any other entry with the key, until it is removed.
//
//go:norace
func push(list *atomic.Pointer[entry], key uintptr, g *Goroutine) {
	raceDisable()
	e := &entry{key, g, list.Load()}
	for !list.CompareAndSwap(e.next, e) {
		e.next = list.Load()
	}
	raceEnable()
}

func remove(list *atomic.Pointer[entry], key uintptr, g *Goroutine) {
	raceDisable()
	for first := list.Load(); !list.CompareAndSwap(first, first.without(key, g)); {
		first = list.Load()
	}
	raceEnable()
}

//go:norace
func (e *entry) without(key uintptr, g *Goroutine) *entry {
	switch {
	case e == nil:
		return nil
	case e.key == key && e.g == g:
		return e.next
	}
	return &entry{e.key, e.g, e.next.without(key, g)}
}

func bucket(key uintptr) *atomic.Pointer[entry] {
	return &goroutines[uint64(key)*0x9e3779b97f4a7c15>>54]
}

func register(key uintptr, g *Goroutine)   { push(bucket(key), key, g) }
func unregister(key uintptr, g *Goroutine) { remove(bucket(key), key, g) }

func activate(s *Scheduler) (deactivate func()) {
	_, bubble := source.GoroutineAndBubble()
	store(&s.bubble, bubble)
	push(&schedulers, uintptr(bubble), s.walk)
	return func() { remove(&schedulers, uintptr(bubble), s.walk) }
}

// Current returns the calling goroutine, or nil if no scheduler controls it.
func Current() *Goroutine {
	raceDisable()
	none := schedulers.Load() == nil
	raceEnable()
	if none {
		return nil
	}
	key := source.GoroutineKey()
	if g := find(bucket(key), key); g != nil {
		return g
	}
	return adopt()
}

// MayBeInBubble reports whether the calling goroutine's clock lacks a monotonic reading, as that of a synctest
// bubble does. It is far quicker than source.InBubble.
func MayBeInBubble() bool {
	now := time.Now()
	return now == now.Round(0)
}

// adopt returns a goroutine that unrewritten code has started in a scheduler's bubble, or nil. Its end
// will not be seen, and its key may then be another's, so it is found by its number, which is slow.
func adopt() *Goroutine {
	if !MayBeInBubble() {
		return nil
	}
	id, bubble := source.GoroutineAndBubble()
	walk := find(&schedulers, uintptr(bubble))
	if walk == nil || load(&walk.s.over) {
		return nil
	}
	s := walk.s
	g := find(&s.adopted, uintptr(id))
	if g == nil {
		g = s.newGoroutine()
		g.order, g.index, g.adopted, g.id = math.MaxInt32, -1, true, id
		push(&s.adopted, uintptr(id), g)
	}
	return g
}

// AddPackage notes that a package has been rewritten, or only that it should have been.
func AddPackage(path string, rewritten bool) {
	packagesMu.Lock()
	defer packagesMu.Unlock()
	packages[path] = packages[path] || rewritten
}

// Packages returns the rewritten packages of this program, and those for which the overlay was ignored.
func Packages() (rewritten, ignored []string) {
	packagesMu.Lock()
	defer packagesMu.Unlock()
	for path, isRewritten := range packages {
		if isRewritten {
			rewritten = append(rewritten, path)
		} else {
			ignored = append(ignored, path)
		}
	}
	slices.Sort(rewritten)
	slices.Sort(ignored)
	return rewritten, ignored
}
