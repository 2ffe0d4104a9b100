package built

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A Result is what summary.json says of a run.
type Result struct {
	Tests, Steps int64
	Failures     []Failure
	Warnings     []struct{ Kind, Transition, Guard string }
	Coverage     map[string]float64
}

// A Failure stands for the tests that failed in one way.
type Failure struct {
	Kind, Message, Stack, File string
	Count                      int64
	Flaky                      bool
}

// ReadResult reads the folder of a complete campaign of one run.
func ReadResult(out string) (Result, error) {
	path := filepath.Join(out, "summary.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return Result{}, err
	}
	var summary struct {
		Complete bool
		Runs     []Result
	}
	if err := json.Unmarshal(data, &summary); err != nil {
		return Result{}, fmt.Errorf("%s: %w", path, err)
	}
	if !summary.Complete || len(summary.Runs) != 1 {
		return Result{}, fmt.Errorf("%s: want a complete campaign of one run:\n%s", path, data)
	}
	return summary.Runs[0], nil
}

// Failed returns how many tests failed.
func (r Result) Failed() (tests int64) {
	for _, f := range r.Failures {
		tests += f.Count
	}
	return tests
}
