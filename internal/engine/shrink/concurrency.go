package shrink

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// concurrency is what a trace has less of if it is simpler, the most important first.
type concurrency struct {
	faults, preemptions, overlaps, departures, highestClient int
	// These are sums, so that low numbers are preferred.
	clientNumbers, faultCounts int
}

func concurrencyOf(t *trace.Trace) (c concurrency) {
	c.departures, c.preemptions = t.CountDepartures()
	for i, s := range t.Steps {
		c.faults += len(s.Faults)
		c.overlaps += bit(s.Overlaps) + bit(s.Held)
		c.highestClient = max(c.highestClient, s.By.Client)
		c.clientNumbers += s.By.Client * (len(t.Steps) - i)
		for _, f := range s.Faults {
			c.faultCounts += f.Nth
		}
	}
	return c
}

func (c concurrency) compare(o concurrency) int {
	return cmp.Or(c.faults-o.faults, c.preemptions-o.preemptions, c.overlaps-o.overlaps, c.departures-o.departures,
		c.highestClient-o.highestClient, c.clientNumbers-o.clientNumbers, c.faultCounts-o.faultCounts)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// withSteps returns the best trace with each step changed by edit, which is given a copy.
func (s *shrinker) withSteps(edit func(i int, step *trace.Step)) *trace.Trace {
	t := *s.best
	t.Steps = make([]*trace.Step, len(s.best.Steps))
	for i, step := range s.best.Steps {
		t.Steps[i] = new(*step)
		edit(i, t.Steps[i])
	}
	return &t
}

// dropFaults removes each fault, or lets it fire sooner. A fault counts from the step that began last, so
// among overlapping steps it may have to move when one of them goes.
func (s *shrinker) dropFaults() {
	for i := s.best.Len(); i > 0 && !s.Spent(); i = min(i-1, s.best.Len()) {
		for k := 0; i <= s.best.Len() && k < len(s.best.Steps[i].Faults); k++ {
			if s.simplifyFault(i, k) {
				k--
			}
		}
	}
}

func (s *shrinker) simplifyFault(i, k int) bool {
	fault := s.best.Steps[i].Faults[k]
	moved := func(to, nth int) *trace.Trace {
		return s.withSteps(func(at int, step *trace.Step) {
			if at == i {
				step.Faults = slices.Delete(slices.Clone(step.Faults), k, k+1)
			}
			if at == to {
				step.Faults = append(slices.Clip(step.Faults), trace.Fault{Name: fault.Name, Nth: nth})
			}
		})
	}
	if s.try(moved(-1, 0)) || fault.Nth > 1 && (s.try(moved(i, 1)) || s.try(moved(i, fault.Nth-1))) {
		return true
	}
	if s.best.Len() > short {
		return false
	}
	// The step may need fewer operations before the one that fails, if another step goes.
	for gone := 1; gone < i && fault.Nth > 1; gone++ {
		if s.try(s.without(moved(i, fault.Nth-1), span(gone, gone+1))) {
			return true
		}
	}
	// Any call that was running may have met the fault, after any number of its own operations.
	const fewestTried, mostTried = 3, 8
	for to := i; to > 0 && concurrencyOf(s.best).overlaps > 0 && (to == i || s.best.Steps[to+1].Overlaps); to-- {
		for nth := 1; nth <= min(max(fault.Nth, fewestTried), mostTried); nth++ {
			if s.try(Sequential(moved(to, nth))) || s.try(byReturn(moved(to, nth))) || to < i && s.try(s.without(moved(to, nth), span(to+1, i+1))) {
				return true
			}
		}
	}
	return false
}

// withoutOverlap returns a trace in which the steps from one index up to another run alone.
func withoutOverlap(t *trace.Trace, from, to int) *trace.Trace {
	alone := *t
	alone.Steps = slices.Clone(t.Steps)
	for i, step := range t.Steps[from:to] {
		if step.Overlaps || step.Held {
			alone.Steps[from+i] = new(*step)
			alone.Steps[from+i].Overlaps, alone.Steps[from+i].Held = false, false
		}
	}
	return &alone
}

// Sequential returns a trace in which each step waits for those before it.
func Sequential(t *trace.Trace) *trace.Trace { return withoutOverlap(t, 0, len(t.Steps)) }

// byReturn returns a sequential trace whose steps come in the order in which their calls have returned.
func byReturn(t *trace.Trace) *trace.Trace {
	order := t.Where(func(int, *trace.Step) bool { return true })
	slices.SortStableFunc(order[:t.LastStep()+1], func(a, b int) int { return cmp.Compare(t.Steps[a].Ended, t.Steps[b].Ended) })
	return Sequential(t).Rearranged(order)
}

// dropOverlaps lets steps wait for the calls before them: first many, and then each. Overlapping calls may
// have taken effect in another order than they began, so it also tries that.
func (s *shrinker) dropOverlaps() {
	if concurrencyOf(s.best).overlaps == 0 || s.try(byReturn(s.best)) {
		return
	}
	for size := s.best.Len(); size > 1 && !s.Spent(); size /= 2 {
		s.try(withoutOverlap(s.best, 0, min(s.best.Len()+1-size/2, len(s.best.Steps))))
	}
	for i := 1; i <= s.best.Len() && s.best.Len() <= medium && !s.Spent(); i++ {
		if step := s.best.Steps[i]; step.Held && step.Overlaps {
			s.try(s.withSteps(func(at int, step *trace.Step) { step.Held = step.Held && at != i }))
		}
		if s.try(withoutOverlap(s.best, i, min(i+1, len(s.best.Steps)))) || i > s.best.Len() {
			continue
		}
		if i > 1 && s.best.Steps[i].Overlaps {
			s.try(s.moved(i, i-1, false))
		} else if s.best.Steps[i].Held {
			s.releaseLater(i)
		}
	}
}

// moved returns the best trace with a step moved to another index, where it overlaps the step before it
// or not. Moving it one place back swaps it with a step, which then takes on that role.
func (s *shrinker) moved(from, to int, overlaps bool) *trace.Trace {
	later := from
	if to < from {
		later = to
	}
	t := s.withSteps(func(at int, step *trace.Step) {
		switch at {
		case later:
			step.Overlaps, step.Held = overlaps, false
		case from: // it goes first
			step.Overlaps = s.best.Steps[to].Overlaps
		}
	})
	return t.Rearranged(slices.Insert(t.Where(func(i int, _ *trace.Step) bool { return i != from }), to, from))
}

// releaseLater moves a step whose call is held to where the call starts, at the end of its window.
func (s *shrinker) releaseLater(i int) {
	end := i
	for end < s.best.Len() && s.best.Steps[end+1].Overlaps && s.best.Steps[end+1].By != s.best.Steps[i].By {
		end++
	}
	if end > i && !s.try(s.moved(i, end, false)) {
		s.try(s.moved(i, end, true))
	}
}

// dropClients gives steps to clients with lower numbers: all of them, those of one client, and each one.
func (s *shrinker) dropClients() {
	highest := concurrencyOf(s.best).highestClient
	if highest == 0 || s.try(s.withSteps(func(_ int, step *trace.Step) { step.By.Client = 0 })) {
		return
	}
	numbers := map[int]int{}
	s.try(s.withSteps(func(i int, step *trace.Step) {
		if _, known := numbers[step.By.Client]; i > 0 && step.By.Number == 0 && !step.AtEnd {
			if !known {
				numbers[step.By.Client] = len(numbers)
			}
			step.By.Client = numbers[step.By.Client]
		}
	}))
	for i := s.best.Len(); i > 0 && s.best.Len() <= short; i = min(i-1, s.best.Len()) {
		for lower := 0; i <= s.best.Len() && lower < min(s.best.Steps[i].By.Client, 4); lower++ {
			s.try(s.withSteps(func(at int, step *trace.Step) {
				if at == i {
					step.By.Client = lower
				}
			}))
		}
	}
}

// dropAroundOverlap removes a step while it lets two neighbours overlap, or swaps them. A race may need
// fewer steps before it if it begins from another state, and removing a step may break up its window.
func (s *shrinker) dropAroundOverlap() {
	if concurrencyOf(s.best).overlaps == 0 || s.best.Len() > short {
		return
	}
	for gone := s.best.Len() - 1; gone > 0 && !s.Spent(); gone = min(gone-1, s.best.Len()-1) {
		// Each step gets a client of its own within its window, so that none waits for another.
		client := 0
		t := s.withSteps(func(i int, step *trace.Step) {
			if i == gone+1 {
				step.Overlaps = s.best.Steps[gone].Overlaps != step.Overlaps
			}
			if !step.Overlaps {
				client = 0
			}
			if i > 0 && i != gone && step.By.Number == 0 && !step.AtEnd {
				step.By.Client, client = client%max(s.best.Clients, 1), client+1
			}
		})
		s.try(s.without(t, span(gone, gone+1)))
	}
}
