package collections

import (
	"sync"
	"time"
)

// An expiringCache drops each entry when its time to live has passed since it was last set.
type expiringCache interface {
	Set(key string, value int, ttl time.Duration)
	Get(key string) (int, bool)
	Delete(key string)
	Len() int
}

// A timerCache is an expiringCache with one real timer for each entry. It has no
// clock to inject.
type timerCache struct {
	mu      sync.Mutex
	entries map[string]*timedEntry
}

type timedEntry struct {
	value int
	timer *time.Timer
}

func newTimerCache() *timerCache { return &timerCache{entries: map[string]*timedEntry{}} }

func (c *timerCache) Set(key string, value int, ttl time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
	e := &timedEntry{value: value}
	e.timer = time.AfterFunc(ttl, func() { c.expire(key, e) })
	c.entries[key] = e
}

func (c *timerCache) Get(key string) (int, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e, ok := c.entries[key]; ok {
		return e.value, true
	}
	return 0, false
}

func (c *timerCache) Delete(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
}

func (c *timerCache) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries)
}

// expire leaves a newer entry alone, since Stop cannot cancel a timer that already waits for the lock.
func (c *timerCache) expire(key string, e *timedEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] == e {
		c.drop(key)
	}
}

// drop needs the lock to be held.
func (c *timerCache) drop(key string) {
	if e, ok := c.entries[key]; ok {
		e.timer.Stop()
		delete(c.entries, key)
	}
}
