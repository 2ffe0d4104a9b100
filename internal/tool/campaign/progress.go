package campaign

import (
	"time"
)

// Progress is how far a campaign has come.
type Progress struct {
	Tests, Steps int64
	Failures     int
	// OnlyProperties says that the campaign has no models, and so neither steps nor coverage to show.
	OnlyProperties bool
	// Coverage is the percentage of the transitions and guard results that have occurred.
	Coverage float64
	// Done is the share of the budget that is spent, from 0 to 1.
	Done    float64
	Elapsed time.Duration
}

func (c *coordinator) progress() Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := Progress{Elapsed: time.Since(c.began), OnlyProperties: c.state.onlyProperties()}
	var covered, coverable int
	for _, r := range c.state.Runs {
		total := r.Total()
		p.Tests, p.Steps, p.Failures = p.Tests+total.Tests, p.Steps+total.Steps, p.Failures+len(r.Failures())
		for _, m := range r.allCounts().Models() {
			hit, all := m.Covered()
			covered, coverable = covered+hit, coverable+all
		}
		done := 0.0
		if r.Settings.Tests > 0 {
			done = float64(total.Tests) / float64(r.Settings.Tests) * float64(c.state.Shard.Count)
		}
		if r.Settings.Duration > 0 {
			done = max(done, float64(r.Spent)/float64(r.Settings.Duration))
		}
		if r.searching == 0 && !c.wantsWork(r) {
			done = 1
		}
		p.Done += min(done, 1) / float64(len(c.state.Runs))
	}
	if c.state.Duration > 0 {
		p.Done = min(1, max(p.Done, float64(p.Elapsed)/float64(c.state.Duration)))
	}
	p.Coverage = 100 * float64(covered) / float64(max(coverable, 1))
	return p
}
