package infer

import (
	"slices"
	"time"

	"github.com/gombat/gombat/internal/analysis/sample"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A trial makes a test of the search's driver. It returns the test's driver, and what to
// call when the test has ended.
type trial func(search walk.Driver) (walk.Driver, func(*walk.Ending))

// A batch is the series of some generated tests.
type batch struct {
	*study
	random *search.Random
	trial  trial
	end    int64
	done   func(*walk.Ending)
}

// generate runs a round's tests, and calls between after each batch of them.
func (s *study) generate(size int64, t trial, between func()) {
	supervisor := walk.NewSupervisor(&s.plan.Walk)
	b := &batch{study: s, trial: t, random: s.plan.NewRandom()}
	end := s.report.Generated + s.Tests
	for s.report.Generated < end && !s.report.TimedOut && !s.stopped() {
		b.end = min(end, s.report.Generated+size)
		b.random.Forget()
		supervisor.Reset()
		supervisor.Run(s.ctx, nil, b)
		between()
	}
}

// Next implements walk.Series.
func (b *batch) Next() (driver walk.Driver) {
	if b.report.Generated == b.end || b.stopped() {
		return nil
	}
	if time.Now().After(b.deadline) {
		b.report.TimedOut = true
		return nil
	}
	driver, b.done = b.trial(limited{b.random.Test(b.report.Generated), b.Steps})
	return driver
}

// Done implements walk.Series.
func (b *batch) Done(e *walk.Ending) {
	if e.Lost || e.Err != nil || e.Skip != nil {
		var one runner.Tally
		one.Count(e, b.report.Generated)
		b.heed(&one)
		return
	}
	b.done(e)
	b.random.Learn(e.Tape)
	b.report.Generated++
}

// limited is a driver whose tests have at most some steps.
type limited struct {
	walk.Driver
	steps int
}

func (l limited) Begin(w *walk.Walker) {
	l.Driver.Begin(w)
	w.Limit = min(w.Limit, l.steps)
}

// maxRefusals is how often a step or a value is drawn again before the test ends instead.
const maxRefusals = 24

// A steering keeps a driver from the hazards and, for a watch, within the preconditions.
type steering struct {
	walk.Driver
	avoid []Hazard
	watch *watch
	// step is the one that has begun, as far as its values are known.
	step sample.Step[datum]
}

func (s *study) steer(driver walk.Driver, w *watch) walk.Driver {
	if s.Avoid == nil && w == nil {
		return driver
	}
	return &steering{Driver: driver, avoid: s.Avoid, watch: w}
}

func (s *steering) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	_, scripted := s.Driver.(*walk.Script)
	for range maxRefusals {
		in, e := s.Driver.Next(w)
		if e == nil {
			break
		}
		hazardous := slices.ContainsFunc(s.avoid, func(h Hazard) bool {
			return h.Model == in.Model().Name && h.Transition == e.Transition.Name && w.Taken+1 >= h.From
		})
		s.step = sample.Step[datum]{Instance: in, Edge: e}
		if s.watch != nil {
			_, s.step.Before = s.watch.tap.Read(in)
		}
		if !hazardous && s.admitted() {
			return in, e
		}
		if scripted {
			break
		}
	}
	return nil, nil
}

// Draw draws again until a value is within the preconditions. The element of a pick is not
// known yet, so for that, as for a value that never fits, the watch ends the test.
func (s *steering) Draw(w *walk.Walker, c *trace.Choice) {
	s.Driver.Draw(w, c)
	if s.watch == nil || c.IsPick() {
		return
	}
	s.step.Args = append(s.step.Args, sample.Named[datum]{Name: c.Name})
	last := &s.step.Args[len(s.step.Args)-1].Value
	for range maxRefusals {
		*last = convert(c.Value())
		if s.admitted() {
			return
		}
		s.Driver.Draw(w, c)
	}
	*last = convert(c.Value())
}

func (s *steering) admitted() bool { return s.watch == nil || s.watch.admitsStep(&s.step) }
