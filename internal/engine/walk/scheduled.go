package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
)

// runScheduled runs a test in its bubble, under a scheduler. It reports whether the walk stays blocked.
func (w *Walker) runScheduled(t *Test) (blocked bool) {
	cfg := schedule.Config{
		Plan: w.Schedule, Hasty: w.cfg.CallTimeout < w.cfg.StepTimeout,
		Failed:    func() bool { return t.Flags.Load()&tb.HasVerdict != 0 },
		Abandoned: func() bool { return !t.alive() },
		WalkCounts: func() bool {
			return !t.inEffect.Load() && (w.phase == acting || w.phase == settingUp || w.phase == ending || w.phase == cleaningUp && w.calls == nil)
		},
		Panicked: func(r any) { t.reportUnwinding(r) },
		Stuck:    func() { w.reportBlockedWalk(t) },
	}
	if t.detail == Explaining {
		cfg.Tick = t.tick
	}
	s := schedule.New(cfg)
	t.scheduler.Store(s)
	w.scheduler = s
	w.takeUp = func(t *Test) {
		me := w.newThread()
		s.JoinWalk()
		defer func() {
			if me.retired {
				s.LeaveWalk()
			} else {
				s.EndWalk()
			}
		}()
		w.run(t, me)
	}
	outcome := s.Run(func() { go w.takeUp(t) })
	if !t.alive() {
		return true
	}
	if outcome.HadChoice || outcome.Divergence != "" {
		w.Tape.schedule, w.Tape.instrumented = outcome.Record, w.cfg.Instrumented
	}
	w.leaked = outcome.Leaked
	var f *tb.Failure
	switch {
	case outcome.NestedWait:
		f = &tb.Failure{Identity: tb.Identity{Kind: tb.Misuse, Pos: w.cfg.Model.Pos}, Message: nestedWait, Stalled: true}
	case outcome.WalkBlocked:
		stuck := w.copyOfStuck()
		f = stuck.blockedWalkFailure(outcome.Left, source.Goroutines())
		stuck.locate(f, true)
	case len(outcome.Left) > 0:
		f = w.leakFailure(outcome.Left)
	}
	if f != nil && !t.Failed() {
		t.Report(*f)
	}
	if outcome.WalkBlocked {
		w.cleanUpBeside(t)
	}
	return outcome.WalkBlocked
}

const nestedWait = "synctest.Wait is called in a package that is not instrumented, while the scheduler is using it; add the package of the test to mbtrun's patterns"

// tick returns the next time on the test's clock, which must not order goroutines for the race detector.
func (t *Test) tick() (now int64) {
	schedule.Unsynchronised(func() { now = t.clock.Add(1) })
	return now
}

// beginScheduledStep is called before a step is put on the tape.
func (w *Walker) beginScheduledStep() {
	inPlan := len(w.Tape.Steps)
	if w.script != nil {
		inPlan = w.script.at
	}
	w.scheduler.BeginStep(inPlan)
	w.stepBegan = w.test.tick()
}

// scheduledTime is the waiter under a scheduler.
type scheduledTime struct {
	w      *Walker
	test   *Test
	gaveUp bool
}

func (s *scheduledTime) pause(calls []*call) {
	if len(calls) == 1 && !s.test.settling.Load() && !s.test.over.Load() {
		s.w.scheduler.Await(calls[0].goroutine)
	} else {
		s.w.scheduler.AwaitIdle()
	}
	s.test.exitIfEnded()
	s.w.showProgress()
	for _, k := range calls {
		k.blocked = !k.returned()
	}
}

func (s *scheduledTime) waitUntil(holds func() bool, _ time.Duration, mustHold bool) bool {
	for returned := true; returned && !holds(); {
		returned, s.gaveUp = s.w.scheduler.AwaitReturn(mustHold)
		s.test.exitIfEnded()
		s.w.showProgress()
	}
	return holds()
}

func (s *scheduledTime) timedOut() bool { return s.gaveUp }

// reportBlockedWalk fails a test whose Setup, action, check or property can never go on.
func (w *Walker) reportBlockedWalk(t *Test) {
	reports, gaveUp := w.scheduler.Reports()
	if t.Failed() {
		return
	}
	var all []source.Goroutine
	if w.Detail == Explaining {
		all = source.Goroutines()
	}
	f := w.blockedWalkFailure(reports, all)
	f.TimedOut = gaveUp
	noteGivingUp(f)
	t.Report(*f)
}

func noteGivingUp(f *tb.Failure) {
	if f.TimedOut && !strings.HasPrefix(f.Message, "livelock") {
		f.Message += "\ntimers were still firing, but the scheduler has given up after 100,000 of them"
	}
}

func (w *Walker) blockedWalkFailure(reports []schedule.Report, all []source.Goroutine) *tb.Failure {
	f := &tb.Failure{Identity: tb.Identity{Kind: tb.Stuck}}
	f.Message = cmp.Or(verdictOn(reports), "deadlock or lost wake-up") + ": " + w.nameOf(schedule.Name{}) + " never ends"
	for i := range reports {
		if reports[i].Name == (schedule.Name{}) {
			reports[i].ID, f.Pos = int(w.goroutine.Load()), reports[i].Site.Pos()
		}
	}
	w.describeGoroutines(f, reports, all, func(schedule.Name) string { return "" })
	return f
}

// verdictOn returns "livelock" if a goroutine spins, "deadlock" if one waits for a lock, and otherwise "".
func verdictOn(reports []schedule.Report) string {
	switch {
	case slices.ContainsFunc(reports, func(r schedule.Report) bool { return r.Spinning }):
		return "livelock"
	case slices.ContainsFunc(reports, func(r schedule.Report) bool { return len(r.Holders) > 0 }):
		return "deadlock"
	}
	return ""
}

func (w *Walker) leakFailure(left []schedule.Report) *tb.Failure {
	first := slices.MinFunc(left, func(a, b schedule.Report) int { return cmp.Compare(a.StartedAt.Pos(), b.StartedAt.Pos()) })
	f := &tb.Failure{
		Identity: tb.Identity{Kind: tb.Timeout, Pos: cmp.Or(first.StartedAt.Pos(), w.cfg.Model.Pos)},
		Message:  "goroutines outlive the test: they have leaked, unless a Cleanup should stop them", During: tb.InCleanup,
	}
	w.describeGoroutines(f, left, nil, func(schedule.Name) string { return "" })
	return f
}

// describeGoroutines adds to a failure where each goroutine is, and who holds what it waits for. A dump
// gives their stacks, and may be nil. why may say why a call should have returned.
func (w *Walker) describeGoroutines(f *tb.Failure, reports []schedule.Report, all []source.Goroutine, why func(schedule.Name) string) {
	const mostShown = 16
	var lines, stacks []string
	for _, r := range reports[:min(len(reports), mostShown)] {
		name, doing := w.nameOf(r.Name), cmp.Or(r.Doing, "waits in code that is not instrumented")
		if r.IsCleanup {
			name = "the cleanup"
		} else if r.StartedAt != "" {
			name += ", started at " + r.StartedAt.Line() + ","
		}
		if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return g.ID == r.ID }); i >= 0 {
			if r.Doing == "" {
				doing += ", at " + all[i].Stack.Innermost().Short()
			}
			stack := all[i].Stack
			for len(stack) > 1 && stack[0].Package() == "reflect" { // the hook for select uses it
				stack = stack[1:]
			}
			stacks = append(stacks, strings.TrimSuffix(name, ",")+"\n"+stack.String())
		}
		lines = append(lines, name+" "+doing)
		for _, h := range r.Holders[:min(len(r.Holders), mostShown)] {
			line := fmt.Sprintf("  %s holds that lock, since %v", w.nameOf(h.Name), h.Site)
			if h.Ended {
				line += ", and has ended without unlocking"
			}
			lines = append(lines, line)
		}
		if r.Behind != nil {
			lines = append(lines, fmt.Sprintf("  %s waits to write, and goes before any new reader", w.nameOf(*r.Behind)))
		}
		if reason := why(r.Name); reason != "" {
			lines = append(lines, "  "+reason)
		}
	}
	if more := len(reports) - mostShown; more > 0 {
		lines = append(lines, "and "+text.Count(more, "more goroutine"))
	}
	f.Message, f.Stack = strings.Join(append([]string{f.Message}, lines...), "\n"), strings.Join(stacks, "\n\n")
}

func (w *Walker) nameOf(n schedule.Name) string {
	switch {
	case n.IsCall():
		return w.labelOf(n.Step)
	case n.Nth > 0:
		return n.Goroutine(w.cfg.Model.Property)
	case w.cfg.Model.Property:
		return "the property"
	case w.phase == acting:
		return w.labelOf(w.Tape.running())
	case w.phase == settingUp:
		return "Setup"
	}
	return "the model"
}

// A scheduler must have waited for stallChecks seconds before its goroutines are looked at, and for ioChecks
// before one that waits for I/O is blamed.
const stallChecks, ioChecks = 2, 6

// A stallDetector notices that a goroutine waits in a way that keeps its scheduler from going on.
type stallDetector struct {
	scheduler *schedule.Scheduler
	rounds    int64
	checks    int
}

// check is called once a second. It returns nil unless the test has stalled.
func (d *stallDetector) check(w *Walker) *tb.Failure {
	w.mu.Lock()
	t := w.test
	w.mu.Unlock()
	if t == nil || t.scheduler.Load() == nil {
		return nil
	}
	s := t.scheduler.Load()
	rounds, bubble := s.Rounds()
	if s != d.scheduler || rounds != d.rounds {
		*d = stallDetector{scheduler: s, rounds: rounds}
	}
	d.checks++
	if d.checks <= stallChecks {
		return nil
	}
	var f *tb.Failure
	for _, g := range source.Goroutines() {
		isChannel := strings.HasPrefix(g.Status, "chan ") || g.Status == "select"
		switch {
		case g.Bubble != bubble || strings.HasSuffix(g.Status, "(durable)"):
		case isChannel:
			f = stallFailure(g, "a channel from outside its test", "Make the channel in Setup, and not at package level.")
		case strings.Contains(g.Status, "Mutex") || strings.Contains(g.Status, "WaitGroup"):
			f = stallFailure(g, "a lock in code that is not instrumented", adviceOnPackage(g, w.cfg.Instrumented))
		case g.Status == "IO wait" && d.checks > ioChecks:
			f = stallFailure(g, "a socket or a pipe", "Use a connection in memory, such as net.Pipe, or run without Synctest.")
		default: // it runs, or does I/O, which may yet end
			return nil
		}
	}
	return f
}

func stallFailure(g source.Goroutine, what, advice string) *tb.Failure {
	return &tb.Failure{
		Identity: tb.Identity{Kind: tb.Timeout, Pos: g.Stack.Innermost()}, Stack: stackOf(g, "the waiting goroutine"), Stalled: true,
		Message: fmt.Sprintf("hung: the scheduler cannot go on while a goroutine waits for %s\n%s", what, advice),
	}
}

// adviceOnPackage names the package in which a goroutine waits for a lock.
func adviceOnPackage(g source.Goroutine, instrumented []string) string {
	i := slices.IndexFunc(g.Stack, func(f source.Frame) bool { return f.Package() != "sync" })
	switch {
	case i < 0 || slices.Contains(instrumented, g.Stack[i].Package()):
		return "Add the package that has taken the lock to mbtrun's patterns. If tests that run at once share the lock, make it in Setup, or use one worker."
	case g.Stack[i].Origin == source.Standard:
		return fmt.Sprintf("Package %s is in the standard library, which cannot be instrumented. One goroutine has stopped while it holds that package's lock: put a mutex of your own around such calls.", g.Stack[i].Package())
	}
	return fmt.Sprintf("Add %s to mbtrun's patterns.", g.Stack[i].Package())
}
