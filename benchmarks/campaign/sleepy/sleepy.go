// Package sleepy has models whose steps take time but no processor, as those of a remote service do.
package sleepy

import (
	"time"

	"github.com/gombat/gombat/mbt"
)

// Passing returns a model whose steps take 10 ms.
func Passing() mbt.Runnable {
	m := mbt.New[*int]("sleepy")
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Transition("wait").Do(func(*int, *mbt.T) { time.Sleep(10 * time.Millisecond) })
	return m
}

// ThreeBugs returns a store that takes 200 ms to set up, and 2 ms for a request.
func ThreeBugs() mbt.Runnable {
	m := Store(2 * time.Millisecond)
	m.Setup(func(*mbt.T) map[int]bool {
		time.Sleep(200 * time.Millisecond)
		return map[int]bool{}
	})
	m.Transition("list").Do(func(s map[int]bool, t *mbt.T) { mbt.Equal(t, "page lost", len(s) == 12 && s[0], false) })
	m.Transition("export").Do(func(s map[int]bool, t *mbt.T) { mbt.Equal(t, "export cut", s[1] && s[2] && s[3], false) })
	m.Transition("compact").Do(func(s map[int]bool, t *mbt.T) { mbt.Equal(t, "key lost", len(s) >= 20, false) })
	return m
}

// LongBug returns a store whose bug needs some keys and one step more. It calls onStep in each step.
func LongBug(keys int, delay time.Duration, onStep func(failing bool)) mbt.Runnable {
	m := Store(delay)
	m.Setup(func(*mbt.T) map[int]bool { return map[int]bool{} })
	m.Transition("compact").Do(func(s map[int]bool, t *mbt.T) {
		if len(s) >= keys {
			onStep(true)
			t.Fatal("lost a key")
		}
	})
	m.Invariant("count", func(map[int]bool, *mbt.T) { onStep(false) })
	return m
}

// Store returns the part of a model that puts and deletes keys, with a delay for each.
func Store(delay time.Duration) *mbt.Model[map[int]bool] {
	m := mbt.New[map[int]bool]("store")
	m.Transition("put").Weight(3).Do(func(s map[int]bool, t *mbt.T) {
		time.Sleep(delay)
		s[t.Int("k", 0, 99)] = true
	})
	m.Transition("delete").Do(func(s map[int]bool, t *mbt.T) {
		time.Sleep(delay)
		delete(s, t.Int("k", 0, 99))
	})
	return m
}
