package mbt

import (
	"reflect"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
)

// This file is the boundary between a model's types and the engine's bare pointers;
// see graph.Subject. If S is a pointer, a function of S is called in just the way
// that a function of a bare pointer is, so it crosses the boundary unwrapped.

func isPointer[S any]() bool { return reflect.TypeFor[S]().Kind() == reflect.Pointer }

func reinterpret[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }

func box[S any](s S) graph.Subject {
	if isPointer[S]() {
		return reinterpret[graph.Subject](s)
	}
	return graph.Subject(new(s))
}

func function[S, R any](f func(S) R) graph.Callback[func(graph.Subject) R] {
	return cross[S](f, func(s graph.Subject) R { return f(*(*S)(s)) })
}

func procedure[S any](f func(S, *T)) graph.Callback[func(graph.Subject, graph.Handle)] {
	return cross[S](f, func(s graph.Subject, t graph.Handle) { f(*(*S)(s), (*T)(t)) })
}

// asAction notes whether an action changes a copy of its state.
func asAction[F any](user any, action graph.Callback[F]) graph.Callback[F] {
	action.LostWrite = source.LostWrite(user)
	return action
}

func attempt[S any](f func(S, *T) error) graph.Callback[func(graph.Subject, graph.Handle) error] {
	return cross[S](f, func(s graph.Subject, t graph.Handle) error { return f(*(*S)(s), (*T)(t)) })
}

func cross[S, User, Engine any](f User, wrapper Engine) graph.Callback[Engine] {
	if isPointer[S]() {
		wrapper = reinterpret[Engine](f)
	}
	return graph.Wrap(f, wrapper)
}
