package gotest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/store"
)

// raceAdvice follows a data race, which no replay in the same process can show again.
const raceAdvice = "The race detector reports a race only once in a process, so this test is not shrunk. mbtrun run --race shrinks it.\n"

// reportFindings shrinks, saves and prints the failures. It ends the Go test if the model turned
// out to be malformed, or if the whole run was skipped.
func (s *session) reportFindings(ctx context.Context, shrinkEnd time.Time) {
	s.t.Helper()
	if s.Sum.Err != nil {
		refuse(s.t, s.Sum.Err)
	}
	if s.Sum.Skipped() && !s.direct {
		s.t.Skip(text.Printable(s.Sum.Skip.Message))
	}
	unshrunk := func(f *runner.Finding) bool {
		return f.Kind != tb.Misfit && s.Replay == nil && (f.File == "" || strings.HasSuffix(f.File, store.Unshrunk))
	}
	for _, f := range s.Sum.Findings {
		if unshrunk(f) && f.File == "" {
			s.keep(f, store.Unshrunk)
		}
	}
	for _, f := range s.Sum.Findings {
		if unshrunk(f) && f.Kind != tb.Race {
			s.shrink(ctx, f, shrinkEnd)
		}
	}
	s.GroupFindings(ctx, shrinkEnd)
	for i, f := range s.Sum.Findings {
		for _, way := range f.Ways() {
			if way.IsSample {
				s.keep(way, ".yaml")
			}
		}
		report := console.Failure(f) + "\n"
		if n := len(s.Sum.Findings); n > 1 {
			report = fmt.Sprintf("failure %d of %d\n%s", i+1, n, report)
		}
		if f.FileErr != "" {
			report += "not saved: " + f.FileErr + "\n"
		} else if f.File != "" {
			report += "trace: " + relative(f.File) + "\n"
		}
		report += s.keepArtifact(f) + "rerun: " + s.rerun(f) + "\n"
		report += console.Others(f, relative) + s.adviceOnInstrumenting(f)
		if f.Kind == tb.Race {
			report += raceAdvice
		} else if strings.HasSuffix(f.File, store.Unshrunk) {
			report += unfinishedAdvice
		}
		fail(s.t, report)
	}
}

// reportRun logs how far the run has come, and checks its gates. searchEnd is when -timeout would
// have ended the search.
func (s *session) reportRun(searchEnd time.Time) {
	t := s.t
	t.Helper()
	defer s.Walk.Env.Late.Forward(s.printLate)
	summary := fmt.Sprintf("%s: %s, seed %d", text.Line(s.Walk.Model.Name), s.Sum.Summary(s.Walk.Model.Property), *s.Seed)
	if s.Walk.Instrumented != nil {
		summary += ", scheduled in " + text.Count(len(s.Walk.Instrumented), "instrumented package")
	}
	ending, caveat := s.ending(searchEnd)
	if !caveat && ending != "" {
		summary += "; " + ending
	}
	if len(s.Sum.Findings) > 0 || s.partial {
		t.Log(text.Printable(summary))
		s.notify(s.skippedTraces...)
		// Tests are missing, so warnings that rest on counts would mislead. These may be the cause.
		for _, w := range s.Report().Warnings() {
			if w.Kind == coverage.CopiedState || w.Kind == coverage.SideEffect || w.Kind == coverage.LateFailure {
				t.Log(text.Printable("warning: " + w.String()))
			}
		}
		return
	}
	if s.searches() {
		summary = strings.TrimSpace(summary + "\n" + s.Report().String())
	}
	t.Log(text.Printable(summary))
	if s.direct {
		return // the campaign checks the gates, over all its tests
	}
	gates := s.AllGates()
	if s.FilesOnly {
		gates = runner.Gates{}
	}
	for _, unmet := range gates.Unmet(&s.Sum, s.Report(), s.searches()) {
		t.Error(text.Printable(unmet))
	}
	s.notify(s.skippedTraces...)
	if caveat {
		s.notify(ending)
	}
	if note := s.UnusedScheduler(s.Report()); note != "" {
		s.notify(note)
	}
	if !t.Failed() && !testing.Verbose() { // otherwise go test shows the log
		for _, w := range s.Report().Warnings() {
			if s.searches() || w.Kind == coverage.LateFailure {
				headline, _, _ := strings.Cut(w.String(), "\n")
				s.print("warning: " + headline)
			}
		}
	}
}

// ending says how the search ended, if not by running all its tests. It is a caveat if the run has
// therefore tested much less than was asked for.
func (s *session) ending(searchEnd time.Time) (description string, caveat bool) {
	p, property := s.Progress, s.Walk.Model.Property
	switch {
	case s.FilesOnly && s.Sum.Tests == 0:
		return "nothing was tested, because MBT_TESTS is 0 and there is no trace file", true
	case s.FilesOnly:
		return "only trace files were run, and no gate is checked", false
	case s.Exhausted():
		return "the exhaustive search was complete", false
	case p != nil && p.Finished:
		return "the exhaustive search was not complete: " + p.Sampled, true
	case p != nil && property:
		return "the exhaustive search was not complete. It tries every value of every choice, so narrow their ranges, or give it more time", true
	case p != nil:
		return fmt.Sprintf("the exhaustive search was not complete: it got through the tests of %s. It tries every value of every choice, so narrow their ranges, or give it more time", text.Count(p.Depth, "step")), true
	case s.TimedOut && !searchEnd.IsZero() && !time.Now().Before(searchEnd):
		return fmt.Sprintf("the time was up after %s, because go test's -timeout drew near", text.Count(s.Sum.Tests, "test")), true
	case s.Sum.Caveat(property, s.TimedOut) != "":
		return s.Sum.Caveat(property, s.TimedOut), true
	case s.TimedOut:
		return "the time was up", false
	}
	return "", false
}

// notify says things that must be seen even if the Go test passes.
func (s *session) notify(notes ...string) {
	s.t.Helper()
	for _, note := range notes {
		if s.t.Failed() || testing.Verbose() {
			s.t.Log("note: " + text.Line(note))
		} else {
			s.print("note: " + note)
		}
	}
}

// print writes a line on standard error, which go test does not hold back as it does the log.
func (s *session) print(line string) {
	fmt.Fprintf(os.Stderr, "mbt: %s: %s\n", text.Line(s.name), text.Line(line))
}

// printLate is for a failure that comes when the run has been reported, and its log may be closed.
func (s *session) printLate(f tb.Failure) {
	flaw := tally.LateFlaw(f.Pos, f.Headline())
	headline, _, _ := strings.Cut(flaw.Message, "\n")
	s.print(fmt.Sprintf("warning: %s: %s: %s", flaw.Pos.Short(), flaw.Kind, headline))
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
