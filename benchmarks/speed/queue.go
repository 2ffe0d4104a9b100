// Package speed measures the cost of a step and of a value, beside other tools. Its
// benchmarks report ratios within one run, since times differ between machines.
package speed

// stepsPerTest is the length of a test, for every tool.
const stepsPerTest = 100

const capacity, maxValue = 8, 1000

// A ring is the bounded queue under test.
type ring struct {
	items      [capacity]int
	head, size int
}

func (r *ring) push(v int) {
	r.items[(r.head+r.size)%capacity] = v
	r.size++
}

func (r *ring) pop() int {
	v := r.items[r.head]
	r.head, r.size = (r.head+1)%capacity, r.size-1
	return v
}

func (r *ring) peek() int { return r.items[r.head] }

// A queue is a ring with its reference: every value pushed, and how many were popped.
// It allocates nothing, so that a tool's allocations are its own.
type queue struct {
	sut            ring
	pushed         [2 * capacity]int
	written, taken uint
}

func (q *queue) hasRoom() bool  { return q.length() < capacity }
func (q *queue) notEmpty() bool { return q.length() > 0 }
func (q *queue) length() int    { return int(q.written - q.taken) }
func (q *queue) front() int     { return q.pushed[q.taken%uint(len(q.pushed))] }

func (q *queue) push(v int) {
	q.sut.push(v)
	q.pushed[q.written%uint(len(q.pushed))] = v
	q.written++
}

// The other operations return what the ring gave, and what it should have.

func (q *queue) pop() (got, want int) {
	got, want = q.sut.pop(), q.front()
	q.taken++
	return got, want
}

func (q *queue) peek() (got, want int) { return q.sut.peek(), q.front() }
func (q *queue) size() (got, want int) { return q.sut.size, q.length() }
