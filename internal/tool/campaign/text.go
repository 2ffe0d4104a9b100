package campaign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/console"
)

// Text writes a campaign, kept in dir, for a terminal: each run's coverage and that of the code, then the
// failures, and last the verdict. built is the build folder that it ran from, if any.
func (s *State) Text(dir, built string) string {
	var out, failures strings.Builder
	var tests, steps int64
	onlyProperties := s.onlyProperties()
	var failed, warned, unmet int
	for _, r := range s.Runs {
		total, gates, found := r.Total(), s.Unmet(r), r.Failures()
		tests, steps = tests+total.Tests, steps+total.Steps
		failed, warned, unmet = failed+len(found), warned+len(r.Warnings()), unmet+len(gates)
		verdict := "ok"
		if len(found)+len(gates) > 0 {
			verdict = "FAIL"
		} else if total.Skipped() {
			verdict = "skip"
		} else if !s.Complete {
			verdict = "part"
		}
		fmt.Fprintf(&out, "%-4s  %s: %s\n", verdict, text.Line(r.Name()), r.totalsText())
		if details := strings.TrimSpace(strings.Join(append([]string{s.remarks(r)}, gates...), "\n")); details != "" {
			fmt.Fprintf(&out, "      %s\n", text.Hang(details, "      "))
		}
		for _, f := range found {
			failures.WriteString("\n" + r.failureText(f, dir, built))
		}
	}
	if code := s.codeSummary(); code != nil {
		fmt.Fprintf(&out, "code  %s\n", text.Hang(code.Text(), "      "))
	}
	verdict := "PASS"
	switch {
	case failed+unmet > 0 && s.Complete:
		verdict = "FAIL"
	case failed+unmet > 0:
		verdict = "FAIL, INCOMPLETE"
	case !s.Complete:
		verdict = "INCOMPLETE"
	}
	if s.isOneShard() {
		verdict += " (shard " + s.Shard.String() + "; gates are checked by merge)"
	}
	extent := text.Count(tests, "test")
	if !onlyProperties {
		extent += ", " + text.Count(steps, "step")
	}
	fmt.Fprintf(&out, "%s\n%s: %s, %s, %s, %s", failures.String(), verdict, text.Count(len(s.Runs), "run"),
		extent, text.Count(failed, "failure"), text.Count(warned, "warning"))
	if unmet > 0 {
		out.WriteString(", " + text.Count(unmet, "unmet gate"))
	}
	return text.Printable(out.String()) + "\n"
}

// totalsText says how much a run has done.
func (r *Run) totalsText() string {
	return fmt.Sprintf("%s, seed %d", r.Total().Summary(r.Counts.OfProperty()), *r.Settings.Seed)
}

// remarks returns a run's coverage and warnings, or why it has none.
func (s *State) remarks(r *Run) string {
	if excuse := s.whyNoCoverage(r); excuse != "" {
		return excuse
	}
	if caveat := s.caveat(r); caveat != "" {
		return r.Coverage().String() + "\nnote: " + caveat
	}
	return r.Coverage().String()
}

// whyNoCoverage says why a run has no meaningful coverage, or is "".
func (s *State) whyNoCoverage(r *Run) string {
	switch total := r.Total(); {
	case r.GaveUp != "":
		return "ended early: " + r.GaveUp
	case r.Scenarios > 0 && !total.Skipped():
		return "it has Replay options, so only their traces are run, by the first shard"
	case r.Settings.FilesOnly:
		return "MBT_TESTS is 0, so only its trace files are run, by the first shard, and no gate is checked"
	case r.Scenarios == 0 && !s.Merged && total.Tests == 0 && r.Issued >= r.endRound(s.Shard) && len(r.Pending) == 0:
		return "nothing falls to this shard: the run has too few tests"
	case total.Skipped():
		return cmp.Or(total.Skip.Message, "skipped")
	}
	return ""
}

// failureText writes one of a run's failures, with the command that replays it.
func (r *Run) failureText(f *Failure, dir, built string) string {
	message := fmt.Sprintf("--- %s in %s\n%s", f.Kind, text.Line(r.Name()), f.Text())
	if f.File == "" {
		return message
	}
	replay := "mbtrun replay"
	if built != "" {
		replay += " --built " + text.ShellWord(built)
	}
	path := func(file string) string { return text.ShellWord(source.Pos(filepath.Join(dir, file)).Short()) }
	advice := ""
	if f.NeedsScheduler() {
		advice = fmt.Sprintf("to repeat it exactly, give the run mbt.Synctest(), and instrument the SUT, adding any dependency that it is in: mbtrun replay --instrument ./... %s\n", path(f.File))
	}
	return fmt.Sprintf("%s\nreplay: %s %s\n%s%s", message, replay, path(f.File), console.Others(&f.Finding, path), advice)
}

// shownLines is how many of the last lines of a SUT's output a terminal gets.
const shownLines = 20

// Text writes a failure for a terminal.
func (f *Failure) Text() string {
	message := console.Failure(&f.Finding)

	if lines := strings.Split(f.Output, "\n"); f.Output != "" {
		if len(lines) > shownLines && f.During != tb.InGoTest { // then the output is all there is
			lines = append([]string{"…"}, lines[len(lines)-shownLines:]...)
		}
		message += "\noutput:\n  " + strings.Join(lines, "\n  ") + "\n"
	}
	return text.Printable(message)
}
