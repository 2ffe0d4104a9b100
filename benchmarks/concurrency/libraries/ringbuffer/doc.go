// Package ringbuffer has a model of the ring buffer in github.com/Workiva/go-datastructures/queue.
package ringbuffer
