package schedule

import (
	"fmt"
	"slices"
)

// A Report describes a goroutine that has not ended.
type Report struct {
	Name Name
	// ID is the goroutine's number in a dump, or 0. It is known if the Config has a Tick.
	ID        int
	StartedAt Site
	IsCleanup bool
	// Doing says what it does where. It is "" if the goroutine is blocked in code that is not rewritten.
	Doing    string
	Site     Site
	Spinning bool
	// Holders have the lock that it waits for. Behind is a writer that it has to let go first.
	Holders []Holder
	Behind  *Name
}

// A Holder has taken a lock at a site.
type Holder struct {
	Name  Name
	Site  Site
	Ended bool
}

// Reports describes the goroutines, in the order of their start. It is for the walk, after a wait or in
// Config.Stuck. gaveUp says that the last wait has ended although timers were left, or goroutines spun.
func (s *Scheduler) Reports() (reports []Report, gaveUp bool) {
	reports, s.stuckReports = s.stuckReports, nil
	if reports == nil {
		reports = s.reports()
	}
	return reports, s.wait.gaveUp
}

func (s *Scheduler) reports() (reports []Report) {
	for _, g := range slices.SortedFunc(slices.Values(s.live), func(a, b *Goroutine) int { return a.order - b.order }) {
		if g.state == unborn || g.state == running || g.adopted && g.state == outside && !g.inOperation {
			continue // an adopted one has probably ended
		}
		r := Report{Name: g.name, ID: load(&g.id), StartedAt: g.startedAt, IsCleanup: g.watched && !g.name.IsCall(), Spinning: g.state == runnable}
		if r.Spinning {
			r.Doing = fmt.Sprintf("keeps running, last at %s", g.site.Line())
		} else if g.state != outside || g.inOperation {
			r.Doing, r.Site = g.doing(), g.site
		}
		for _, h := range s.holders[g.wants.Of] {
			r.Holders = append(r.Holders, Holder{h.g.name, h.site, h.g.state == ended})
		}
		if writer := s.waitingWriter(g.wants.Of); g.wants.Shared && writer != nil {
			r.Behind = new(writer.name)
		}
		reports = append(reports, r)
	}
	return reports
}

func (g *Goroutine) doing() string {
	switch {
	case g.state == runnable:
		return "yields at " + g.site.Line()
	case g.state == sleeping && g.site == "":
		return "sleeps"
	case g.state == sleeping:
		return "sleeps at " + g.site.Line()
	case g.state == outside && !g.inOperation && g.adopted:
		return "leaves the instrumented code"
	case g.state == outside && !g.inOperation:
		return "waits in code that is not instrumented"
	}
	return fmt.Sprintf("waits in %v", g.site)
}
