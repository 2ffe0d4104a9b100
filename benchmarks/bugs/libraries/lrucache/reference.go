package lrucache

import "slices"

type entry struct {
	Key   string
	Value int
}

// A reference does what the cache is documented to do.
type reference struct {
	size    int
	entries []entry // the least recently used first
	evicted []entry // since the last check
}

func (r *reference) find(key string) int {
	return slices.IndexFunc(r.entries, func(e entry) bool { return e.Key == key })
}

func (r *reference) keys() []string {
	keys := make([]string, len(r.entries))
	for i, e := range r.entries {
		keys[i] = e.Key
	}
	return keys
}

func (r *reference) add(key string, value int) (evicted bool) {
	if i := r.find(key); i >= 0 {
		r.entries = slices.Delete(r.entries, i, i+1)
	}
	r.entries = append(r.entries, entry{key, value})
	return r.trim(r.size) > 0
}

func (r *reference) containsOrAdd(key string, value int) (found, evicted bool) {
	if r.find(key) >= 0 {
		return true, false
	}
	return false, r.add(key, value)
}

func (r *reference) peek(key string) (value int, found bool) {
	if i := r.find(key); i >= 0 {
		return r.entries[i].Value, true
	}
	return 0, false
}

func (r *reference) get(key string) (value int, found bool) {
	value, found = r.peek(key)
	if found {
		r.add(key, value)
	}
	return value, found
}

func (r *reference) remove(key string) (present bool) {
	i := r.find(key)
	if i >= 0 {
		r.evict(i)
	}
	return i >= 0
}

func (r *reference) resize(size int) (evicted int) {
	r.size = size
	return r.trim(size)
}

// trim evicts the oldest entries until at most n are left.
func (r *reference) trim(n int) (evicted int) {
	for ; len(r.entries) > n; evicted++ {
		r.evict(0)
	}
	return evicted
}

func (r *reference) evict(i int) entry {
	e := r.entries[i]
	r.entries, r.evicted = slices.Delete(r.entries, i, i+1), append(r.evicted, e)
	return e
}

// drain empties a log of evictions, and returns it sorted, since Purge promises no order.
func drain(log *[]entry) []entry {
	entries := *log
	*log = nil
	slices.SortFunc(entries, func(a, b entry) int { return a.Value - b.Value })
	return entries
}
