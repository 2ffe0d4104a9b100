// Package contexts gives each client of a model a context that another client may cancel.
package contexts

import "context"

// A Context has a number, by which a reference can remember that it was cancelled.
type Context struct {
	context.Context
	Cancel context.CancelFunc
	ID     int
}

// A Set has the current context of each client.
type Set struct {
	parent  context.Context
	current map[int]Context
	made    int
}

// NewSet returns a set whose contexts all end with parent.
func NewSet(parent context.Context) *Set {
	return &Set{parent: parent, current: map[int]Context{}}
}

// Of returns the current context of a client.
func (s *Set) Of(client int) Context {
	c, ok := s.current[client]
	if !ok {
		s.made++
		c.ID = s.made
		c.Context, c.Cancel = context.WithCancel(s.parent)
		s.current[client] = c
	}
	return c
}

// Take returns the current context of a client, for the caller to cancel. The client's later calls get
// a new one, so that they can block again.
func (s *Set) Take(client int) Context {
	c := s.Of(client)
	delete(s.current, client)
	return c
}
