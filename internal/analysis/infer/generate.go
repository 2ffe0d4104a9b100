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

// A testFactory wraps the search's driver for one test. It returns the driver to use, and a
// function to call when the test has ended.
type testFactory func(search walk.Driver) (walk.Driver, func(*walk.TestResult))

// A batch is a walk.Series of generated tests.
type batch struct {
	*inference
	random  *search.Random
	newTest testFactory
	end     int64
	done    func(*walk.TestResult)
}

// batchSize is how many generated tests learn from each other.
const batchSize = 256

// generate runs a round's tests, and calls between after each batch of them.
func (inf *inference) generate(size int64, t testFactory, between func()) {
	supervisor := walk.NewSupervisor(&inf.plan.Walk)
	b := &batch{inference: inf, newTest: t, random: inf.plan.NewRandom()}
	end := inf.report.Generated + inf.Tests
	for inf.report.Generated < end && !inf.report.TimedOut && !inf.stopped() {
		b.end = min(end, inf.report.Generated+size)
		b.random.Reset()
		supervisor.Reset()
		supervisor.Run(inf.ctx, nil, b)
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
	driver, b.done = b.newTest(stepLimiter{b.random.Test(b.report.Generated), b.Steps})
	return driver
}

// Done implements walk.Series.
func (b *batch) Done(e *walk.TestResult) {
	if e.Hung || e.Err != nil {
		var one runner.Tally
		one.Count(e, b.report.Generated)
		b.stopIfFatal(&one)
		return
	}
	if e.Skip == nil {
		b.done(e)
	} else {
		b.report.Skipped++
	}
	b.random.Learn(e)
	b.report.Generated++
}

// A stepLimiter is a driver that limits the number of steps in a test.
type stepLimiter struct {
	walk.Driver
	steps int
}

func (l stepLimiter) Begin(w *walk.Walker) {
	l.Driver.Begin(w)
	w.Limit = min(w.Limit, l.steps)
}

// maxRedraws is how often a step or a value is drawn again before the test ends instead.
const maxRedraws = 24

// A restrictedDriver keeps a driver from taking fatal steps. If it has a checker, it also keeps the
// driver within the inferred preconditions.
type restrictedDriver struct {
	walk.Driver
	avoid   []FatalStep
	checker *checker
	// step is the current step, with the values that are known so far.
	step sample.Step[datum]
}

func (inf *inference) restrict(driver walk.Driver, c *checker) walk.Driver {
	if inf.Avoid == nil && c == nil {
		return driver
	}
	return &restrictedDriver{Driver: driver, avoid: inf.Avoid, checker: c}
}

func (d *restrictedDriver) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	_, scripted := d.Driver.(*walk.Script)
	for range maxRedraws {
		in, e := d.Driver.Next(w)
		if e == nil {
			break
		}
		hazardous := slices.ContainsFunc(d.avoid, func(h FatalStep) bool {
			return h.Model == in.Model().Name && h.Transition == e.Transition.Name && w.Taken+1 >= h.From
		})
		d.step = sample.Step[datum]{Instance: in, Edge: e}
		if d.checker != nil {
			_, d.step.Before = d.checker.tap.Read(in)
		}
		if !hazardous && d.allowed() {
			return in, e
		}
		if scripted {
			break
		}
	}
	return nil, nil
}

// Draw draws again until a value meets the preconditions. It cannot check a Pick or a nested
// value, which is not known yet. If that, or a value that never fits, violates them, the checker ends the test.
func (d *restrictedDriver) Draw(w *walk.Walker, c *trace.Choice) {
	d.Driver.Draw(w, c)
	if d.checker == nil || !c.IsArgument() {
		return
	}
	d.step.Args = append(d.step.Args, sample.Named[datum]{Name: c.Name})
	last := &d.step.Args[len(d.step.Args)-1].Value
	for range maxRedraws {
		*last = convert(c.Value())
		if d.allowed() {
			return
		}
		d.Driver.Draw(w, c)
	}
	*last = convert(c.Value())
}

func (d *restrictedDriver) allowed() bool { return d.checker == nil || d.checker.allowsStep(&d.step) }
