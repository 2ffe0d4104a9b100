package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
)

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
