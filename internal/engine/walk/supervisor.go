package walk

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// ErrOutOfTime is the cause with which a run's context is cancelled when go test's -timeout is near.
// A step that is still running then fails as hung.
var ErrOutOfTime = errors.New("out of time")

const (
	// checksPerTimeout is how often the watchdog checks on the walker during one StepTimeout. It
	// counts checks instead of measuring time, so that a suspended process is not taken for hung.
	checksPerTimeout = 8
	// grace is how long a step gets to return once its context has ended.
	grace = 300 * time.Millisecond
)

// A Series supplies tests and receives their results. Its methods are never called concurrently.
type Series interface {
	// Next returns the driver of the next test, or nil.
	Next() Driver
	Done(*TestResult)
}

// A TestResult is the result of one test. It is valid only during Series.Done.
type TestResult struct {
	Tape    *Tape
	Steps   int
	Failure *tb.Failure
	Skip    *tb.Failure // Setup called Skip
	Err     error       // a child's model is invalid
	// Discarded says that a false Require ended the test of a property.
	Discarded bool
	// Hung says that the test's goroutine is stuck. It may yet call its driver,
	// which must therefore never be used again.
	Hung bool
	// Leaked says that goroutines of the test stay blocked.
	Leaked bool
	// Unchecked says that the test has ended early, with calls that have too many orders to be checked.
	Unchecked bool
}

// A Supervisor runs tests on a goroutine of their own, which it replaces when
// user code ends it or hangs in it.
type Supervisor struct {
	cfg    *Config
	walker *Walker
	saved  tally.Counts // counts that the current walker does not hold, such as those of hung walkers
}

// NewSupervisor returns a supervisor with no counts.
func NewSupervisor(cfg *Config) *Supervisor { return &Supervisor{cfg: cfg, walker: newWalker(cfg)} }

func newWalker(cfg *Config) *Walker {
	return &Walker{cfg: cfg, races: raceReports(), Probes: probe.NewRecorder()}
}

// CheckPurity sets whether the next tests check guards and variables for side effects,
// which slows them. It may be called between runs, or by the series.
func (s *Supervisor) CheckPurity(on bool) { s.walker.checksPurity = on }

// Counts returns what has been counted since Reset. A model may appear twice, and the result is valid
// only until the next test. Counts may be called between runs, or by the series.
func (s *Supervisor) Counts() []*tally.Model {
	for _, f := range s.cfg.Env.Late.Take() {
		m := s.cfg.Model
		flaws := []tally.Flaw{tally.LateFlaw(f.Pos, f.Headline())}
		s.saved.Add(&tally.Model{Graph: m, Root: true, Slots: make([]int64, m.Slots), Disabled: s.cfg.Disabled(m), Flaws: flaws})
	}
	counts := slices.Clone(s.saved.Models())
	for _, group := range s.walker.groups {
		group.flush()
		if group.Slots[graph.LaunchSlot] > 0 {
			counts = append(counts, &group.Model)
		}
	}
	return counts
}

// Reset sets the counts to zero.
func (s *Supervisor) Reset() {
	s.saved = tally.Counts{}
	for _, group := range s.walker.groups {
		group.reset()
	}
}

// Preload restores saved counts after a Reset. The slots are copied into the walker's own
// counters, because the search looks at which of them are still zero.
func (s *Supervisor) Preload(counts *tally.Counts) {
	w := s.walker
	for _, m := range counts.Models() {
		i := slices.IndexFunc(w.groups, func(g *modelGroup) bool { return g.Graph.Signature == m.Graph.Signature })
		if i < 0 {
			i = len(w.groups)
			w.groups = append(w.groups, &modelGroup{index: i, Model: tally.Model{
				Graph: m.Graph, Root: m.Root, Disabled: m.Disabled, Slots: make([]int64, len(m.Slots)),
			}})
		}
		copy(w.groups[i].Slots, m.Slots)
		rest := *m
		rest.Slots = make([]int64, len(m.Slots))
		s.saved.Add(&rest)
	}
}

// Run runs a series to its end. If stop is closed, Run returns after the current step. If ctx is
// cancelled, Run waits for that step only for the grace period. It then reports no failure, since the
// cancellation may have caused it, unless the context's cause is ErrOutOfTime.
func (s *Supervisor) Run(ctx context.Context, stop <-chan struct{}, series Series) {
	for !closed(stop) && ctx.Err() == nil {
		w := s.walker
		w.requests.Store(0)
		done := make(chan struct{})
		deadlock := make(chan struct{})
		go w.serve(ctx, series, done, deadlock, nil)
		result := s.watch(ctx, stop, done, deadlock)
		if result == nil {
			return
		}
		series.Done(result)
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// watch is the watchdog. It returns nil when the series ends. If the walker gets stuck first,
// it returns the result of the stuck test.
func (s *Supervisor) watch(ctx context.Context, stop, done, deadlock <-chan struct{}) *TestResult {
	w := s.walker
	var checks, stallChecks, graceOver <-chan time.Time
	var stalls stallDetector
	if s.cfg.Instrumented != nil {
		stallChecks = time.Tick(time.Second)
	}
	if s.cfg.StepTimeout > 0 {
		ticker := time.NewTicker(max(s.cfg.StepTimeout/checksPerTimeout, time.Microsecond))
		defer ticker.Stop()
		checks = ticker.C
	}
	for cancelled, unanswered := ctx.Done(), 0; ; {
		var result *TestResult
		select {
		case <-done:
			return nil
		case <-stop:
			w.requests.Or(stopping)
			stop = nil
		case <-cancelled:
			w.requests.Or(stopping)
			cancelled, checks, graceOver = nil, nil, time.After(grace)
		case <-graceOver:
			why := ""
			if errors.Is(context.Cause(ctx), ErrOutOfTime) {
				why = "still running as go test's -timeout drew near"
			}
			result = s.takeOver(nil, why)
			if result != nil && why == "" {
				result.Failure = nil
			}
		case <-deadlock:
			result = s.takeOver(nil, "")
		case <-stallChecks:
			if f := stalls.check(w); f != nil {
				result = s.takeOver(f, "")
			}
		case <-checks:
			// A timer's goroutine runs ahead of those that wait for a processor. In a busy process, the
			// walker may be one of them, and must get its turn before it is blamed.
			runtime.Gosched()
			unanswered++
			if w.requests.Or(pinged)&pinged == 0 {
				unanswered = 0
			} else if unanswered >= checksPerTimeout {
				result = s.takeOver(nil, fmt.Sprintf("still running after %v (StepTimeout)", s.cfg.StepTimeout))
			}
		}
		if result != nil {
			return result
		}
	}
}

// serve runs the tests of a series, from one that has begun if t is not nil. If a test calls
// runtime.Goexit, serve continues on a new goroutine.
func (w *Walker) serve(ctx context.Context, series Series, done, deadlock chan<- struct{}, t *Test) {
	exiting, me := true, w.newThread()
	defer w.Probes.Attach(nil).Detach()
	defer func() {
		if exiting && !me.retired.Load() {
			go w.serve(ctx, series, done, deadlock, nil)
		}
	}()
	if t == nil {
		w.takeUp = func(t *Test) { w.serve(ctx, series, done, deadlock, t) }
		t = w.nextTest(ctx, series)
	}
	for ; t != nil; t = w.nextTest(ctx, series) {
		if w.cfg.Bubble == nil {
			w.run(t, me)
			if me.retired.Load() {
				return
			}
		} else if w.runInBubble(t) {
			done = deadlock
			break
		}
	}
	exiting = false
	close(done)
}

// nextTest ends the last test, if there was one, and begins the next.
func (w *Walker) nextTest(ctx context.Context, series Series) *Test {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.abandonedByWatchdog {
		return nil
	}
	if t := w.test; t != nil {
		t.stopDraws()
		w.result = t.end(&w.Tape, w.Taken)
		w.result.Hung, w.result.Leaked, w.result.Unchecked = w.hung, w.leaked || w.calls != nil && w.calls.leaked, w.tooManyOrders
		w.result.Err, w.test = w.err, nil
		if f := w.result.Failure; f != nil && errors.Is(context.Cause(ctx), ErrOutOfTime) {
			f.Message += "\nThe test's context had ended, as go test's -timeout drew near. That may be the cause."
		} else if f != nil && ctx.Err() != nil {
			w.result.Failure = nil
		}
		series.Done(&w.result)
	}
	if w.requests.Load() != 0 && w.requests.And(^uint32(pinged))&stopping != 0 {
		return nil
	}
	if driver := series.Next(); driver != nil {
		w.begin(ctx, driver)
	}
	return w.test
}
