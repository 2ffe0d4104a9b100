package subjects

import "github.com/gombat/gombat/mbt"

// A model is an ordinary one that, for the judge, also writes what it records and observes
// to a transcript. With a nil transcript it adds nothing to the calls of package mbt.
type model[S any] struct {
	*mbt.Model[S]
	log *transcript
}

func newModel[S any](name string, log *transcript, setup func(*mbt.T) S) model[S] {
	m := model[S]{mbt.New[S](name), log}
	m.Setup(func(t *mbt.T) S {
		log.begin()
		return setup(t)
	})
	return m
}

func observe[S, V any](m model[S], name string, f func(S) V) {
	mbt.Observe(m.Model, name, f)
	if m.log != nil {
		m.Invariant(name, func(s S, _ *mbt.T) { m.log.add(name, f(s)) })
	}
}

func record[S, V any](m model[S], t *mbt.T, result V) {
	mbt.Record(t, "result", result)
	m.log.add("result", result)
}

// lookup records the results of a call in the comma-ok style.
func (m model[S]) lookup(t *mbt.T) func(int, bool) {
	return func(result int, ok bool) {
		record(m, t, result)
		mbt.Record(t, "ok", ok)
		m.log.add("ok", ok)
	}
}

// returned passes on the error of an action.
func (m model[S]) returned(err error) error {
	m.log.add("error", err)
	return err
}

// element draws a value to store or to look for.
func element(t *mbt.T) int { return t.Int("v", -100, 100) }
