package schedule

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/base/registry"
	"github.com/gombat/gombat/internal/base/source"
)

// Rewritten code has no way to pass its test along, so this file holds state of the whole process. An
// ordinary build never touches it.
var (
	// goroutines finds a goroutine by its key, and schedulers a scheduler's walk by its bubble.
	goroutines registry.Table[Goroutine]
	schedulers registry.List[Goroutine]

	packagesMu sync.Mutex
	packages   = map[string]bool{} // false for one that should have been rewritten, and is not
)

func register(key uintptr, g *Goroutine)   { goroutines.Of(key).Push(key, g) }
func unregister(key uintptr, g *Goroutine) { goroutines.Of(key).Remove(key, g) }

func activate(s *Scheduler) (deactivate func()) {
	_, bubble := source.GoroutineAndBubble()
	store(&s.bubble, bubble)
	schedulers.Push(uintptr(bubble), s.walk)
	return func() { schedulers.Remove(uintptr(bubble), s.walk) }
}

// Current returns the calling goroutine, or nil if no scheduler controls it.
func Current() *Goroutine {
	if schedulers.Empty() {
		return nil
	}
	key := source.GoroutineKey()
	if g := goroutines.Of(key).Find(key); g != nil {
		return g
	}
	return adopt()
}

// MayBeInBubble reports whether the calling goroutine's clock lacks a monotonic reading, as that of a synctest
// bubble does. It is far quicker than source.InBubble.
func MayBeInBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the monotonic reading
}

// adopt returns a goroutine that unrewritten code has started in a scheduler's bubble, or nil. Its end
// will not be seen, and its key may then be another's, so it is found by its number, which is slow.
func adopt() *Goroutine {
	if !MayBeInBubble() {
		return nil
	}
	id, bubble := source.GoroutineAndBubble()
	walk := schedulers.Find(uintptr(bubble))
	if walk == nil || load(&walk.s.over) {
		return nil
	}
	s := walk.s
	g := s.adopted.Find(uintptr(id))
	if g == nil {
		g = s.newGoroutine()
		g.order, g.index, g.adopted, g.id = math.MaxInt32, -1, true, id
		s.adopted.Push(uintptr(id), g)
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
