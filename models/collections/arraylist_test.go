package collections

import "fmt"

// An arrayList is a List in the front of an array that it doubles when full.
type arrayList struct {
	array []int
	n     int
}

func newArrayList() *arrayList { return &arrayList{array: make([]int, 2)} }

// elements is the abstraction function.
func (l *arrayList) elements() []int { return l.array[:l.n] }

func (l *arrayList) Insert(i, v int) {
	checkIndex(i, l.n+1)
	if l.n == len(l.array) {
		l.array = append(l.array, make([]int, l.n)...)
	}
	copy(l.array[i+1:], l.array[i:l.n])
	l.array[i] = v
	l.n++
}

func (l *arrayList) Remove(i int) int {
	v := l.Get(i)
	copy(l.array[i:], l.array[i+1:l.n])
	l.n--
	return v
}

func (l *arrayList) Get(i int) int {
	checkIndex(i, l.n)
	return l.array[i]
}

func (l *arrayList) Append(v int)  { l.Insert(l.n, v) }
func (l *arrayList) Len() int      { return l.n }
func (l *arrayList) IsEmpty() bool { return l.n == 0 }

func checkIndex(i, n int) {
	if i < 0 || i >= n {
		panic(fmt.Sprintf("index %d out of range", i))
	}
}
