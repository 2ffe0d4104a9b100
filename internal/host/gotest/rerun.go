package gotest

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
)

// rerun returns the shell command that repeats a finding.
func (s *session) rerun(f *runner.Finding) string {
	var words []string
	if f.IsSample && f.File != "" { // a shorter run may choose other samples
		words = append(words, "MBT_TESTS=0", fmt.Sprintf("MBT_MAX_FAILURES=%d", s.MaxFailures))
	} else if f.Test >= 0 {
		words = append(words, fmt.Sprintf("MBT_SEED=%d", *s.Seed))
		if f.Test >= s.ownTests {
			words = append(words, fmt.Sprintf("MBT_TESTS=%d", f.Test+1))
		}
		for _, v := range s.overrides {
			if name, _, _ := strings.Cut(v, "="); name != "MBT_SEED" && name != "MBT_TESTS" && name != "MBT_DURATION" {
				words = append(words, v)
			}
		}
	}
	words = append(words, "go", "test")
	if s.Walk.Instrumented != nil {
		words = append(words, runner.OverlayFlag(s.Walk.Instrumented))
	}
	return s.command(words...)
}

// adviceOnInstrumenting returns a line for a failure that depends on how Go has ordered goroutines, or "".
func (s *session) adviceOnInstrumenting(f *runner.Finding) string {
	if !f.NeedsScheduler() {
		return ""
	}
	advice := "to repeat it exactly, "
	if !s.Synctest {
		advice += "give the run mbt.Synctest(), and "
	}
	return advice + "instrument the SUT, adding any dependency that it is in: " + s.command("go", "test", runner.OverlayFlag([]string{"./..."})) + "\n"
}

// command completes a go test command with what selects this Go test, in a build like this one.
func (s *session) command(words ...string) string {
	pkg := "."
	if info, ok := debug.ReadBuildInfo(); ok {
		if path, isTest := strings.CutSuffix(info.Path, ".test"); isTest && path != "command-line-arguments" {
			pkg = path
		}
		for _, setting := range info.Settings {
			if setting.Key == "-tags" || setting.Key == "-race" {
				words = append(words, text.ShellWord(setting.Key+"="+setting.Value))
			}
		}
	}
	return strings.Join(append(words, text.ShellWord(pkg), "-run", text.ShellWord(text.RunPattern(s.name))), " ")
}
