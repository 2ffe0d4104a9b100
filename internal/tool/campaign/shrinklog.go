package campaign

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

const (
	// defaultShrinkTime is for one failure. Nobody waits for a campaign, but it must end.
	defaultShrinkTime = 5 * time.Minute
	// While a campaign with a duration searches, shrinking gets one part in shrinkShare of the workers'
	// time, in turns of up to maxShrinkTurn.
	shrinkShare, maxShrinkTurn = 10, time.Second
	// After its duration, such a campaign shrinks for a quarter as long again, or for minOvertime.
	minOvertime = 5 * time.Second
	// maxLogSize bounds the steps and choices that a shrinkLog holds, and so the checkpoint.
	maxLogSize = 1 << 16
)

// A shrinkLog has the results of the replays that a finding's shrinking has made so far. Shrinking
// depends on nothing else. So it is resumed by running it from the start, with its first replays
// answered from the log, and it ends as it would have without the break.
type shrinkLog struct {
	Identity tb.Identity    `json:"identity"`
	Test     int64          `json:"test"`
	IsSample bool           `json:"isSample,omitzero"`
	Spent    time.Duration  `json:"spent"`
	Replays  []loggedReplay `json:"replays,omitempty"`

	size int
}

type loggedReplay struct {
	Failure *tb.Failure  `json:"failure,omitempty"`
	Trace   *trace.Trace `json:"trace,omitempty"`
	Output  string       `json:"output,omitzero"`
}

func (r loggedReplay) size() int {
	if r.Trace == nil {
		return 0
	}
	return r.Trace.Len() + r.Trace.CountChoices()
}

func (l *shrinkLog) failedTest() failedTest { return failedTest{l.Identity, l.Test, l.IsSample} }

func (l *shrinkLog) isOf(f *runner.Finding) bool { return l.failedTest() == testOf(f) }

// spentOn returns the time for which a finding has been shrunk.
func (r *Run) spentOn(f *runner.Finding) time.Duration {
	if i := slices.IndexFunc(r.ShrinkLogs, func(l *shrinkLog) bool { return l.isOf(f) }); i >= 0 {
		return r.ShrinkLogs[i].Spent
	}
	return 0
}

// full reports whether the log takes no more replays. Later ones are then repeated on resuming.
func (l *shrinkLog) full() bool { return l.size > maxLogSize }

// logOf returns a finding's log, which it begins if there is none.
func (r *Run) logOf(f *runner.Finding) *shrinkLog {
	i := slices.IndexFunc(r.ShrinkLogs, func(l *shrinkLog) bool { return l.isOf(f) })
	if i < 0 {
		i, r.ShrinkLogs = len(r.ShrinkLogs), append(r.ShrinkLogs, &shrinkLog{Identity: f.Identity, Test: f.Test, IsSample: f.IsSample})
	}
	l := r.ShrinkLogs[i]
	l.size = 0
	for _, replay := range l.Replays {
		l.size += replay.size()
	}
	return l
}

// shortestSoFar returns a finding that is still being shrunk, with its shortest trace so far.
func (r *Run) shortestSoFar(found *runner.Finding) runner.Finding {
	f := *found
	f.Unfinished = true
	for _, l := range r.ShrinkLogs {
		if !l.isOf(found) {
			continue
		}
		for _, replay := range l.Replays {
			if replay.Failure != nil && replay.Failure.Identity == f.Identity && replay.size() < (loggedReplay{Trace: f.Trace}).size() {
				f.Failure, f.Trace = *replay.Failure, new(*replay.Trace)
				f.Trace.Failure = f.Headline()
			}
		}
	}
	return f
}

// check checks a log that has been read from a checkpoint.
func (l *shrinkLog) check() error {
	if l == nil {
		return errors.New("the progress of a shrinking is missing")
	}
	for _, replay := range l.Replays {
		if err := replay.Trace.Check(); err != nil && (replay.Failure != nil || replay.Trace != nil) {
			return err
		}
	}
	return nil
}

func (c *coordinator) shrinkTurn() time.Duration {
	return min(maxShrinkTurn, cmp.Or(c.state.Duration/(4*shrinkShare), maxShrinkTurn))
}

// shrinkingMustWait reports whether shrinking has had its share of a timed search, with some slack.
func (c *coordinator) shrinkingMustWait(slack time.Duration) bool {
	if c.state.Duration == 0 || !slices.ContainsFunc(c.state.Runs, c.wantsWork) {
		return false
	}
	return c.shrinkingSpent > c.searched()/shrinkShare+slack
}

// searched returns the time that workers have spent on searching.
func (c *coordinator) searched() (spent time.Duration) {
	for _, r := range c.state.Runs {
		spent += r.Spent
	}
	return spent
}

// turnIsOver reports whether a shrinking that has run since some time is to give up its worker: to
// the search, or to another finding, which the end of a timed campaign might leave with no time.
func (c *coordinator) turnIsOver(since time.Time) bool {
	waits := func(r *Run) bool { return c.unshrunk(r) != nil }
	return c.shrinkingMustWait(2*c.shrinkTurn()) || c.state.Duration > 0 && time.Since(since) > c.shrinkTurn() && slices.ContainsFunc(c.state.Runs, waits)
}

// shrinkTimeIsUp reports whether a finding is to be left as far as it has been shrunk. Once a run's
// search is over, all its samples together get one ShrinkTime.
func (c *coordinator) shrinkTimeIsUp(r *Run, l *shrinkLog) bool {
	d, limit := c.state.Duration, cmp.Or(r.Settings.ShrinkTime, defaultShrinkTime)
	overtime := d > 0 && r.Settings.ShrinkTime == 0 && time.Since(c.began) > d+max(d/4, minOvertime)
	return overtime || l.Spent > limit || l.IsSample && !r.samplingSince.IsZero() && time.Since(r.samplingSince) > limit
}
