// Package semaphore has a model of golang.org/x/sync/semaphore.
package semaphore
