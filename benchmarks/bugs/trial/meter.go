package trial

import (
	"fmt"
	"time"
)

// An Outcome is what a meter saw of one run.
type Outcome struct {
	Found bool
	// Steps and Time run up to and including the first failure. Steps that a tool
	// repeats, to get back to where it was, count like any others.
	Steps int
	Time  time.Duration
	// Replays counts the Setups after the first failure.
	Replays int
	// Length is the steps of the last test that failed. With every tool that shrinks,
	// that is the one it reports.
	Length int
	// Capped says that the time ran out before the steps did.
	Capped bool
}

// A Meter counts from inside the subject, for one run.
type Meter struct {
	budget    Budget
	start     time.Time
	testSteps int
	outcome   Outcome
	// stop, if set, is called at the first failure or when the budget is spent. It is for
	// a tool that cannot be told to end there.
	stop func()
}

// NewMeter returns a meter whose clock has started.
func NewMeter(budget Budget) *Meter { return &Meter{budget: budget, start: time.Now()} }

// Setup counts the start of a test.
func (m *Meter) Setup() {
	m.testSteps = 0
	if m.outcome.Found {
		m.outcome.Replays++
	}
	if m.stop != nil && m.spent() {
		m.stop()
	}
}

// Step counts a step, which failed if err is not nil, and returns err.
func (m *Meter) Step(err error) error {
	m.testSteps++
	if !m.outcome.Found {
		m.outcome.Steps++
	}
	if err != nil {
		if !m.outcome.Found {
			m.outcome.Found, m.outcome.Time = true, time.Since(m.start)
		}
		m.outcome.Length = m.testSteps
		if m.stop != nil {
			m.stop()
		}
	}
	return err
}

// Outcome returns the counts so far.
func (m *Meter) Outcome() Outcome { return m.outcome }

// spent reports that the search must start no further test.
func (m *Meter) spent() bool {
	if m.outcome.Found {
		return m.budget.NoShrinking
	}
	if m.outcome.Steps >= m.budget.Tests*TestSteps {
		return true
	}
	m.outcome.Capped = m.budget.Time > 0 && time.Since(m.start) >= m.budget.Time
	return m.outcome.Capped
}

// confirm returns an error unless a tool's verdict is the meter's.
func (m *Meter) confirm(failed bool, report any) error {
	if failed != m.outcome.Found {
		return fmt.Errorf("the tool saw a failure: %t; the subject did: %t; the tool says: %v", failed, m.outcome.Found, report)
	}
	return nil
}
