// Package trial connects the subjects, which are ordinary Go tests, to the program that measures them.
// Under plain go test, each subject is correct, and makes a short run that must pass.
package trial

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// The environment variables by which the measuring program steers a subject.
const (
	RecordFile = "TRIAL_RECORD"   // where to write the Record
	PlantBugs  = "TRIAL_PLANT"    // if set, a planted bug is switched on
	FakeTime   = "TRIAL_SYNCTEST" // if set, every run gets mbt.Synctest
)

// A Bug is a known bug, with the Go test whose model is to find it.
type Bug struct {
	Name          string
	Package, Test string
	// Module has the bug at the version Buggy, and not at Fixed, which is "" if no version is without it.
	// All three are "" for a planted bug.
	Module, Buggy, Fixed string
	Report               string // where the bug is described
	// Calls and Preemptions are the fewest that are known to show it.
	Calls, Preemptions int
}

// A Record is the result of one run.
type Record struct {
	Tests, Steps int64
	Seconds      float64
	Warnings     []string
	// The rest describes the first failure, if there is one.
	Kind, Report string
	Calls        int
	Flaky        bool
}

// Planted reports whether a subject is to have its planted bug.
func Planted() bool { return os.Getenv(PlantBugs) != "" }

// Measured reports whether the measuring program has started this process.
func Measured() bool { return os.Getenv(RecordFile) != "" }

// Run is mbt.Run for a subject.
func Run(t *testing.T, m mbt.Runnable, opts ...mbt.Option) {
	t.Helper()
	if os.Getenv(FakeTime) != "" {
		opts = append(opts, mbt.Synctest())
	}
	if !Measured() {
		mbt.Run(t, m, append(opts, mbt.Tests(20))...)
		return
	}
	began := time.Now()
	result := mbt.Run(t, m, opts...)
	record := Record{Tests: result.Tests, Steps: result.Steps, Seconds: time.Since(began).Seconds()}
	for _, w := range result.Coverage.Warnings() {
		record.Warnings = append(record.Warnings, w.Message)
	}
	if len(result.Failures) > 0 {
		f := result.Failures[0]
		record.Kind, record.Report, record.Calls, record.Flaky = f.Kind, f.String(), len(f.Trace.Steps), f.Flaky
	}
	data, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(os.Getenv(RecordFile), data, 0o600); err != nil {
		t.Fatal(err)
	}
}
