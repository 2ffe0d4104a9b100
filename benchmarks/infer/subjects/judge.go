package subjects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/mbt"
)

// A Verdict says what a test reveals.
type Verdict struct {
	// Reveals says that the subject and its twin differ in a result, an error, a panic or
	// an observer's value, after some step.
	Reveals bool
	// Faults names those that make such a difference when they are the only fault.
	Faults []string
}

// Judge replays a trace file on the subject and on its twin. A file that does not fit the
// subject is an error; one that does not fit the twin has shown a difference.
func (s Subject) Judge(ctx context.Context, path string) (Verdict, error) {
	test, err := mbt.ReadTrace(path)
	if err != nil {
		return Verdict{}, err
	}
	variants := []fixes{faulty, twin}
	for i := range s.Faults {
		variants = append(variants, twin.without(fault(i)))
	}
	logs := make([]transcript, len(variants))
	for i, fixed := range variants {
		result, err := mbt.Explore(ctx, s.model(fixed, &logs[i]), mbt.Replay(test))
		if err != nil {
			return Verdict{}, fmt.Errorf("%s: %w", path, err)
		}
		for _, f := range result.Failures {
			headline, _, _ := strings.Cut(f.Message, "\n")
			if fixed == faulty && f.Kind == "misfit" {
				return Verdict{}, fmt.Errorf("%s does not fit %s: %s", path, s.Name, headline)
			}
			logs[i].lines = append(logs[i].lines, f.Kind+": "+headline)
		}
	}
	differs := func(log transcript) bool { return !slices.Equal(log.lines, logs[1].lines) }
	verdict := Verdict{Reveals: differs(logs[0])}
	for i, name := range s.Faults {
		if verdict.Reveals && differs(logs[2+i]) {
			verdict.Faults = append(verdict.Faults, name)
		}
	}
	return verdict, nil
}

// A transcript is all that could be seen of one test. The methods of a nil one do nothing.
type transcript struct {
	lines []string
	// Only the first execution counts: one that fails may be repeated.
	executions int
}

func (l *transcript) begin() {
	if l != nil {
		l.executions++
	}
}

func (l *transcript) add(name string, v any) {
	if l != nil && l.executions == 1 {
		l.lines = append(l.lines, fmt.Sprintf("%s = %v", name, v))
	}
}
