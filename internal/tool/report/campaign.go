package report

import (
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/tool/codecov"
	"github.com/gombat/gombat/internal/tool/suite"
)

// A Campaign is what report.html shows.
type Campaign struct {
	Complete bool
	// Interrupted asks for few pictures, since somebody is waiting for mbtrun to end.
	Interrupted bool
	// Shard is "I/N" for one of several shards.
	Shard string
	// Caveats say, in a sentence each, why the verdict may not be final.
	Caveats []string
	Elapsed time.Duration
	// Started is zero, and Commit is empty, if it is not known.
	Started time.Time
	Commit  suite.Commit
	Runs    []*Run
	// Code is nil for an ordinary build.
	Code *codecov.Summary
}

// A Run is the tests of one call of mbt.Run.
type Run struct {
	Package string
	// Name is that of the test and the model.
	Name         string
	Seed         uint64
	Tests, Steps int64
	Skipped      bool
	// Remark says why the run ended early or has no tests, if so.
	Remark   string
	Failures []*Failure
	Unmet    []string
	Warnings []coverage.Warning
	Counts   *tally.Counts
	Curve    []Point
	Roots    suite.Roots
	// Conditions has the source text of guards and Requires.
	Conditions suite.Conditions
}

// counted reports whether the run's coverage is meaningful.
func (r *Run) counted() bool { return r.Tests > 0 && !r.Skipped && r.Remark == "" }

// A Failure is one of a run's bugs, or a further way of reaching one.
type Failure struct {
	*runner.Finding
	Output string
}

// Replay returns the command that replays the failure's trace file, or "" if it has none. The page is
// read on other machines, so the command is to be run in its folder, and names no other path. The
// checkpoint beside the file tells mbtrun the package, the Go test and the build flags.
func (f *Failure) Replay() string {
	if f.File == "" {
		return ""
	}
	return "mbtrun replay " + text.ShellWord(f.File)
}

// A Point is what a run would have reported, had it ended after some of its tests.
type Point struct {
	Tests    int64
	Percent  map[coverage.Metric]float64
	Warnings int
}
