package collections

import (
	"maps"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/mbt"
)

// cacheModel lets entries live for minutes, and sleeps through them. It must be run
// with [mbt.Synctest], under which sleeping is free and the clock is exact, so the
// model can insist on the very instant of expiry.
func cacheModel(newCache func() expiringCache) *mbt.Model[*cacheState] {
	m := mbt.New[*cacheState]("cache")
	m.Setup(func(*mbt.T) *cacheState { return &cacheState{sut: newCache(), want: map[string]expectedEntry{}} })
	m.Invariant("holds only live entries", (*cacheState).checkLen)

	m.Transition("set").Weight(2).Do((*cacheState).set)
	m.Transition("get").Weight(2).Do((*cacheState).get)
	m.Transition("delete").Do((*cacheState).delete)
	m.Transition("sleep").Do((*cacheState).sleep)
	m.Transition("sleep until expiry").When("not empty", (*cacheState).notEmpty).Do((*cacheState).sleepUntilExpiry)
	return m
}

type cacheState struct {
	sut  expiringCache
	want map[string]expectedEntry
}

type expectedEntry struct {
	value int
	until time.Time
}

func drawCacheKey(t *mbt.T) string { return t.String("key", "abc", 1, 1) }

func drawMinutes(t *mbt.T) time.Duration { return time.Duration(t.Int("minutes", 1, 60)) * time.Minute }

func (c *cacheState) notEmpty() bool { return len(c.want) > 0 }

func (c *cacheState) set(t *mbt.T) {
	key, value, ttl := drawCacheKey(t), t.Int("value", 0, 99), drawMinutes(t)
	c.sut.Set(key, value, ttl)
	c.want[key] = expectedEntry{value, time.Now().Add(ttl)}
}

func (c *cacheState) get(t *mbt.T) {
	key := drawCacheKey(t)
	got, found := c.sut.Get(key)
	want, live := c.want[key]
	mbt.Equal(t, "found", found, live)
	mbt.Equal(t, "value", got, want.value)
}

func (c *cacheState) delete(t *mbt.T) {
	key := drawCacheKey(t)
	c.sut.Delete(key)
	delete(c.want, key)
}

func (c *cacheState) sleep(t *mbt.T) { c.advanceClock(drawMinutes(t)) }

// sleepUntilExpiry checks just before and at the next expiry, which a random sleep would miss.
func (c *cacheState) sleepUntilExpiry(t *mbt.T) {
	var next time.Time
	for _, l := range c.want {
		if next.IsZero() || l.until.Before(next) {
			next = l.until
		}
	}
	c.advanceClock(time.Until(next) - time.Nanosecond)
	c.checkLen(t)
	c.advanceClock(time.Nanosecond)
}

func (c *cacheState) advanceClock(d time.Duration) {
	time.Sleep(d)
	synctest.Wait() // for the timers that are due at this same instant
	maps.DeleteFunc(c.want, func(_ string, l expectedEntry) bool { return !l.until.After(time.Now()) })
}

func (c *cacheState) checkLen(t *mbt.T) { mbt.Equal(t, "len", c.sut.Len(), len(c.want)) }
