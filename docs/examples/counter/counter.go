// Package counter has the SUT of docs/concurrency.md.
package counter

import "sync/atomic"

// A Counter hands out the numbers from 1. Two goroutines may get the same one, which is the bug.
type Counter struct{ last atomic.Int64 }

// Next returns the next number.
func (c *Counter) Next() int64 {
	n := c.last.Load() + 1
	c.last.Store(n)
	return n
}
