package main

import (
	"fmt"
	"math"
	"slices"
)

// An expression is a number, or else a sum or a quotient.
type expression struct {
	operator    string
	number      int
	left, right *expression
}

func drawExpression(s source, name string, levels int) *expression {
	return nested(s, name, func(s source) *expression {
		e := &expression{}
		if levels > 0 {
			e.operator = []string{"", "+", "/"}[s.integer("operator", 0, 2)]
		}
		if e.operator == "" {
			e.number = s.integer("number", math.MinInt32, math.MaxInt32)
		} else {
			e.left, e.right = drawExpression(s, "left", levels-1), drawExpression(s, "right", levels-1)
		}
		return e
	})
}

func (e *expression) String() string {
	if e.operator == "" {
		return fmt.Sprint(e.number)
	}
	return fmt.Sprintf("(%v %s %v)", e.left, e.operator, e.right)
}

func (e *expression) dividesByLiteralZero() bool {
	if e.operator == "" {
		return false
	}
	return e.operator == "/" && *e.right == expression{} || e.left.dividesByLiteralZero() || e.right.dividesByLiteralZero()
}

func (e *expression) evaluate() (n int, ok bool) {
	if e.operator == "" {
		return e.number, true
	}
	a, okLeft := e.left.evaluate()
	b, okRight := e.right.evaluate()
	switch {
	case !okLeft || !okRight || e.operator == "/" && b == 0:
		return 0, false
	case e.operator == "/":
		return a / b, true
	}
	return a + b, true
}

// A heap is a tree in which no key is less than its parent's. nil is the empty one.
type heap struct {
	key         int
	left, right *heap
}

func drawHeap(s source, name string, least, levels int) *heap {
	return nested(s, name, func(s source) *heap {
		if levels == 0 || s.integer("present", 0, 1) == 0 {
			return nil
		}
		key := s.integer("key", least, math.MaxInt32)
		return &heap{key, drawHeap(s, "left", key, levels-1), drawHeap(s, "right", key, levels-1)}
	})
}

func (h *heap) String() string {
	if h == nil {
		return "-"
	}
	return fmt.Sprintf("(%d %v %v)", h.key, h.left, h.right)
}

// keys lists each key before those below it, the right ones first.
func (h *heap) keys() []int {
	if h == nil {
		return nil
	}
	return slices.Concat([]int{h.key}, h.right.keys(), h.left.keys())
}

func merge(a, b *heap) *heap {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.key > b.key:
		a, b = b, a
	}
	return &heap{a.key, merge(a.right, b), a.left}
}

// wrongSort has the bug: it merges once, and then lists the keys where it should go on merging.
func (h *heap) wrongSort() []int {
	if h == nil {
		return nil
	}
	return append([]int{h.key}, merge(h.left, h.right).keys()...)
}
