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
