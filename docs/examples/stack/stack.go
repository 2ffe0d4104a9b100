// Package stack is the code whose guard clauses the manual counts.
package stack

import "errors"

var errMisuse = errors.New("misuse")

type stack []int

func newStack(room int) stack {
	if room < 0 {
		panic("negative room")
	}
	return make(stack, 0, room)
}

func (s *stack) pop() (int, error) {
	if len(*s) == 0 {
		return 0, errMisuse
	}
	top := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return top, nil
}

func (s *stack) peek(depth int) (int, error) {
	if depth < 0 {
		return 0, errMisuse
	}
	if depth >= len(*s) {
		return 0, errMisuse
	}
	return (*s)[len(*s)-1-depth], nil
}
