package runner

import (
	"context"
	"time"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// A file or a scenario whose steps overlap is tried fileTries times. If that takes over fileTime,
	// fewestFileTries will do. It gets its own Tries as far as they fit in longestFileTime.
	longestFileTime                      = 20 * time.Second
	fileTries, fewestFileTries, fileTime = 5000, 20, time.Second
	// A shrinker's candidate gets its Tries, or as many as fit in candidateTime, but at least fewestCandidateTries.
	candidateTime, fewestCandidateTries = 2 * time.Second, 3
)

// A Replay is the result of a trace. If that was tried several times, it is the result of the try that
// failed; or else of one that passed; or else of one that did not fit.
type Replay struct {
	Sum    *Tally
	Script *walk.Script
	// Actual is the test as it went. It is nil if the context ended first.
	Actual *trace.Trace
	Counts []*tally.Model // of all tries
}

// Failure returns the replay's failure, or nil.
func (r *Replay) Failure() *tb.Failure {
	if len(r.Sum.Findings) == 0 {
		return nil
	}
	return &r.Sum.Findings[0].Failure
}

// RunTrace follows a script, again and again if Go's scheduling may decide whether it fails. With
// shortTimeout, a step counts as hung and a call as stuck well before the StepTimeout. wrap may be nil.
func (p *Plan) RunTrace(ctx context.Context, script walk.Script, shortTimeout bool, wrap func(walk.Driver) walk.Driver) *Replay {
	cfg := p.Walk
	if shortTimeout {
		cfg.CallTimeout = min(cfg.StepTimeout, max(cfg.StepTimeout/100, 20*time.Millisecond))
		cfg.StepTimeout = min(cfg.StepTimeout, max(cfg.StepTimeout/10, 100*time.Millisecond))
	}
	best, current := &Replay{Sum: &Tally{}, Script: &walk.Script{}}, &script
	tries, decided, began, divergence := 0, false, time.Now(), ""
	s := walk.NewSupervisor(&cfg)
	s.Run(ctx, nil, &series{
		next: func() walk.Driver {
			if decided || tries > 0 && !p.triesAgain(&script, best.Actual, tries, time.Since(began)) {
				return nil
			}
			current = new(script)
			current.Try = tries
			if wrap != nil {
				return wrap(current)
			}
			return current
		},
		done: func(e *walk.TestResult) {
			tries++
			// A step may be enabled after some orders of the calls before it, and not after others.
			misfit := e.Failure != nil && e.Failure.Kind == tb.Misfit
			decided = e.Failure != nil && !misfit || e.Hung || e.Err != nil || e.Skip != nil || ctx.Err() != nil
			if decided || tries == 1 || !misfit && best.Failure() != nil {
				best.Sum, best.Actual = sumOf(e, true)
				best.Script = current
			}
			if tries == 1 {
				divergence = best.Actual.Divergence
			}
		},
	})
	if best.Actual != nil && tries > 1 {
		best.Actual.Tries, best.Actual.Divergence = tries, divergence
	}
	if ctx.Err() != nil && best.Failure() == nil && p.triesAgain(&script, best.Actual, tries, time.Since(began)) {
		best.Script = &walk.Script{} // it has not finished
	}
	best.Counts = s.Counts()
	return best
}

// triesAgain reports whether a script that has not failed is to be tried once more. actual is how a try
// has gone, or nil.
func (p *Plan) triesAgain(s *walk.Script, actual *trace.Trace, tries int, elapsed time.Duration) bool {
	if !s.Strict {
		return tries < s.Trace.Tries && (elapsed < candidateTime || tries < fewestCandidateTries)
	}
	varies := s.Trace.DependsOnScheduling() || actual != nil && actual.Instrumented != nil
	return tries < s.Trace.Tries && elapsed < longestFileTime || varies && (tries < fewestFileTries || tries < fileTries && elapsed < fileTime)
}
