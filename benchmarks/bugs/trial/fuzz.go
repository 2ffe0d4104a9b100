package trial

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

const (
	// fuzzPackage has the fuzz test that calls ServeFuzzer.
	fuzzPackage = "github.com/gombat/gombat/benchmarks/bugs"
	// jobVariable carries a fuzzJob to the child, as JSON.
	jobVariable = "BUGS_FUZZ_JOB"
	// fuzzGrace is how long after its budget the fuzzer gives up, if the meter has not ended it.
	fuzzGrace = time.Minute
)

// A fuzzJob is one run of the fuzzer.
type fuzzJob struct {
	Bug         string
	Budget      Budget
	OutcomeFile string
}

// fuzzBinary is the path of the instrumented test binary, once it has been built.
var fuzzBinary string

// buildFuzzBinary needs the go command, and a working directory in the benchmarks module.
func buildFuzzBinary() error {
	if fuzzBinary != "" {
		return nil
	}
	dir, err := os.MkdirTemp("", "fuzzbinary")
	if err != nil {
		return err
	}
	fuzzBinary = filepath.Join(dir, "bugs.test.exe") // Windows needs the suffix, and no other system minds it
	if out, err := exec.Command("go", "test", "-c", "-fuzz=FuzzBug", "-o", fuzzBinary, fuzzPackage).CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("building the fuzz test: %w\n%s", err, out), CleanUp())
	}
	return nil
}

// CleanUp removes the binary that the runs of the fuzzer share, if there is one.
func CleanUp() error {
	if fuzzBinary == "" {
		return nil
	}
	dir := filepath.Dir(fuzzBinary)
	fuzzBinary = ""
	return os.RemoveAll(dir)
}

func searchWithFuzzer(b Bug, _ uint64, m *Meter) error {
	if err := buildFuzzBinary(); err != nil {
		return err
	}
	// A new folder keeps the run from learning from the corpus of an earlier one. It is also
	// the child's TMPDIR, because the child exits without running its cleanups.
	dir, err := os.MkdirTemp("", "fuzzrun")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	job := fuzzJob{b.Name, m.budget, filepath.Join(dir, "outcome.json")}
	cmd := exec.Command(fuzzBinary, "-test.run=^$", "-test.fuzz=^FuzzBug$", "-test.parallel=1", "-test.fuzzcachedir="+filepath.Join(dir, "cache"))
	if m.budget.Time > 0 {
		cmd.Args = append(cmd.Args, "-test.fuzztime="+(m.budget.Time+fuzzGrace).String())
	}
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "TMPDIR="+dir, jobVariable+"="+string(Must(json.Marshal(job))))
	out, runErr := cmd.CombinedOutput()
	outcome, err := os.ReadFile(job.OutcomeFile)
	if err != nil {
		return fmt.Errorf("the fuzzer ended before the meter did: %w\n%s", errors.Join(runErr, err), out)
	}
	return json.Unmarshal(outcome, &m.outcome)
}

// ServeFuzzer is the body of the fuzz test that the tool "fuzz" starts. It gives one of the bugs
// to [mbt.Fuzz], and exits at the first failure or at the end of the budget. In any other
// process it skips the test.
//
// Every input runs in the fuzzer's one worker process, so the meter there sees all steps:
// those of mbt.Fuzz's fixed first inputs, and those spent on minimizing new ones.
func ServeFuzzer(f *testing.F, bugs []Bug) {
	encoded, ok := os.LookupEnv(jobVariable)
	if !ok {
		f.Skip("this is for go run ./bugs -tools fuzz")
	}
	var job fuzzJob
	if err := json.Unmarshal([]byte(encoded), &job); err != nil {
		f.Fatal(err)
	}
	i := slices.IndexFunc(bugs, func(b Bug) bool { return b.Name == job.Bug })
	if i < 0 {
		f.Fatalf("no bug is named %q", job.Bug)
	}
	m := NewMeter(job.Budget)
	m.stop = func() {
		if err := os.WriteFile(job.OutcomeFile, Must(json.Marshal(m.outcome)), 0o600); err != nil {
			os.Exit(1) // the parent reports the missing file
		}
		os.Exit(0) // the fuzzer takes this for a request to end, and starts no other worker
	}
	mbt.Fuzz(f, bugs[i].Model(m), bugs[i].options()...)
}
