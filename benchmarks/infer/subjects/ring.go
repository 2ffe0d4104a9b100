package subjects

import "github.com/gombat/gombat/mbt"

const (
	backDoesNotWrap fault = iota // back panics when the tail has just wrapped
	clearKeepsHead               // clear rewinds only the tail
)

// A ring is a bounded queue in a circular buffer.
type ring struct {
	fixes
	buf              []int
	head, tail, size int
}

func (r *ring) enqueue(v int) bool {
	if r.size == len(r.buf) {
		return false
	}
	r.buf[r.tail] = v
	r.tail = (r.tail + 1) % len(r.buf)
	r.size++
	return true
}

func (r *ring) dequeue() (int, bool) {
	if r.size == 0 {
		return 0, false
	}
	v := r.buf[r.head]
	r.head = (r.head + 1) % len(r.buf)
	r.size--
	return v, true
}

func (r *ring) front() int { return r.buf[r.head] }

func (r *ring) back() int {
	i := r.tail - 1
	if r.mends(backDoesNotWrap) {
		i += len(r.buf)
	}
	return r.buf[i%len(r.buf)]
}

func (r *ring) clear() {
	r.tail, r.size = 0, 0
	if r.mends(clearKeepsHead) {
		r.head = 0
	}
}

func (r *ring) items() []int {
	items := make([]int, r.size)
	for i := range items {
		items[i] = r.buf[(r.head+i)%len(r.buf)]
	}
	return items
}

func ringModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("ring", log, func(t *mbt.T) *ring { return &ring{fixes: fixed, buf: make([]int, t.Int("cap", 1, 8))} })
	observe(m, "size", func(r *ring) int { return r.size })
	observe(m, "capacity", func(r *ring) int { return len(r.buf) })
	observe(m, "items", (*ring).items)
	notEmpty := func(r *ring) bool { return r.size > 0 }
	m.Transition("enqueue").Do(func(r *ring, t *mbt.T) { record(m, t, r.enqueue(element(t))) })
	m.Transition("dequeue").Do(func(r *ring, t *mbt.T) { m.lookup(t)(r.dequeue()) })
	m.Transition("front").When("not empty", notEmpty).Do(func(r *ring, t *mbt.T) { record(m, t, r.front()) })
	m.Transition("back").When("not empty", notEmpty).Do(func(r *ring, t *mbt.T) { record(m, t, r.back()) })
	m.Transition("clear").Do(func(r *ring, _ *mbt.T) { r.clear() })
	return m.Model
}
