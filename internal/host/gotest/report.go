package gotest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/store"
)

func (s *session) reportFindings(ctx context.Context, shrinkEnd time.Time) {
	unshrunk := func(f *runner.Finding) bool {
		return f.Kind != tb.Misfit && s.Replay == nil && (f.File == "" || strings.HasSuffix(f.File, store.Unshrunk))
	}
	for _, f := range s.Sum.Findings {
		if unshrunk(f) && f.File == "" {
			s.keep(f, store.Unshrunk)
		}
	}
	for i, f := range s.Sum.Findings {
		if unshrunk(f) {
			if s.Minimize(ctx, shrinkEnd, f); f.Unfinished {
				s.keep(f, store.Unshrunk)
			} else {
				s.keep(f, ".yaml")
			}
		}
		text := console.Failure(f) + "\n"
		if n := len(s.Sum.Findings); n > 1 {
			text = fmt.Sprintf("failure %d of %d\n%s", i+1, n, text)
		}
		if f.FileErr != "" {
			text += "not saved: " + f.FileErr + "\n"
		} else if f.File != "" {
			text += "trace: " + relative(f.File) + "\n"
		}
		fail(s.t, text+"rerun: "+s.rerun(f)+"\n")
	}
}

func (s *session) reportRun() {
	t := s.t
	t.Helper()
	summary := fmt.Sprintf("%s: %s, %s, seed %d", text.Line(s.Walk.Model.Name), text.Count(s.Sum.Tests, "test"), text.Count(s.Sum.Steps, "step"), *s.Seed)
	switch p := s.Progress; {
	case s.Exhausted():
		summary += "; the exhaustive search was complete"
	case p != nil && p.Finished:
		summary += "; the exhaustive search was not complete: " + p.Sampled
	case p != nil:
		summary += fmt.Sprintf("; the exhaustive search was not complete: it got through the tests of %s. It tries every value of every choice, so narrow their ranges, or give it more time", text.Count(p.Depth, "step"))
	case s.TimedOut:
		summary += "; the time was up"
	}
	if len(s.Sum.Findings) > 0 || s.partial {
		t.Log(text.Printable(summary))
		return // tests are missing, so the warnings would mislead
	}
	if s.Replay == nil {
		summary += "\n" + s.Report().String()
	}
	t.Log(text.Printable(summary))
	for _, unmet := range s.Unmet() {
		t.Error(text.Printable(unmet))
	}
	if s.Sum.Steps == 0 && s.Replay == nil {
		t.Error(runner.NoStep)
	}
}

// fail reports text that begins with its own position, which t.Error would
// precede with another.
func fail(t testing.TB, message string) {
	_, _ = fmt.Fprintln(t.Output(), text.Printable(message))
	t.Fail()
}

// refuse ends the Go test for a mistake in the model or the settings.
func refuse(t testing.TB, mistake error) {
	fail(t, mistake.Error())
	t.FailNow()
}
