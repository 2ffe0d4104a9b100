package planted

import "github.com/gombat/gombat/benchmarks/bugs/trial"

const ringSlots = 4

// A ring is a bounded queue. An index wraps when it is next used.
type ring struct {
	buggy             bool
	slots             [ringSlots]int
	head, tail, count int
}

func (r *ring) push(v int) {
	r.tail %= ringSlots
	r.slots[r.tail] = v
	r.tail++
	r.count++
}

func (r *ring) peek() int { return r.slots[r.head%ringSlots] }

func (r *ring) pop() int {
	v := r.peek()
	r.head = r.head%ringSlots + 1
	r.count--
	return v
}

func (r *ring) len() int {
	if r.buggy {
		return r.tail - r.head
	}
	return r.count
}

type ringTest struct {
	sut ring
	ref []int
}

// ringBug: the length is wrong after the tail wraps.
//
// Shortest, 7: the tail wraps at the fifth push, for which a pop must make room, and
// then the length must be asked for.
func ringBug(buggy bool) trial.Bug {
	hasRoom := func(q *ringTest) bool { return len(q.ref) < ringSlots }
	notEmpty := func(q *ringTest) bool { return len(q.ref) > 0 }
	value := []trial.Arg[*ringTest]{{Name: "v", Hi: 1000}}
	spec := &trial.Spec[*ringTest]{
		Name:  "ring",
		Setup: func(trial.Values) *ringTest { return &ringTest{sut: ring{buggy: buggy}} },
		Actions: []trial.Action[*ringTest]{
			{Name: "push", When: hasRoom, Args: value, Do: func(q *ringTest, v trial.Values) error {
				q.sut.push(v[0])
				q.ref = append(q.ref, v[0])
				return nil
			}},
			{Name: "pop", When: notEmpty, Do: func(q *ringTest, _ trial.Values) error {
				want := q.ref[0]
				q.ref = q.ref[1:]
				return trial.Expect("pop", q.sut.pop(), want)
			}},
			{Name: "peek", When: notEmpty, Do: func(q *ringTest, _ trial.Values) error {
				return trial.Expect("peek", q.sut.peek(), q.ref[0])
			}},
			{Name: "len", Do: func(q *ringTest, _ trial.Values) error {
				return trial.Expect("len", q.sut.len(), len(q.ref))
			}},
		},
	}
	return spec.Bug(7)
}
