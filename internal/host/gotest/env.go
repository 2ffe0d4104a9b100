package gotest

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/host/wire"
)

// A variable is one of the MBT_ variables.
type variable struct {
	name, want string
	parse      func(string) bool
}

// variables returns all the MBT_ variables. Each parses its value into o.
func variables(o *runner.Overrides) []variable {
	const count, duration = "a whole number above 0", `a duration such as "30s" or "2h"`
	return []variable{
		{"MBT_SEED", "a whole number from 0 to 2^64-1", func(s string) bool {
			seed, err := strconv.ParseUint(s, 10, 64)
			o.Seed = &seed
			return err == nil
		}},
		{"MBT_TESTS", count + ", or 0 for only the trace files", func(s string) bool {
			o.FilesOnly = s == "0"
			return o.FilesOnly || positive(&o.Tests)(s)
		}},
		{"MBT_DURATION", duration, positiveDuration(&o.Duration)},
		{"MBT_STEPS", count, positive(&o.Steps)},
		{"MBT_WORKERS", count, positive(&o.Workers)},
		{"MBT_MAX_FAILURES", count, positive(&o.MaxFailures)},
		{"MBT_STEP_TIMEOUT", duration + ", or 0 for none", func(s string) bool {
			d, err := time.ParseDuration(s)
			o.StepTimeout = &d
			return err == nil && d >= 0
		}},
		{"MBT_SHRINK_TIME", duration, positiveDuration(&o.ShrinkTime)},
	}
}

func positiveDuration(into *time.Duration) func(string) bool {
	return func(s string) bool {
		d, err := time.ParseDuration(s)
		*into = d
		return err == nil && d > 0
	}
}

func positive[N int | int64](into *N) func(string) bool {
	return func(s string) bool {
		n, err := strconv.Atoi(s)
		*into = N(n)
		return err == nil && n > 0
	}
}

// environment reads the MBT_ variables. It also returns those that are set, as
// NAME=value, in a form that needs no quoting.
func environment() (o runner.Overrides, set []string, err error) {
	for _, v := range variables(&o) {
		if text := strings.TrimSpace(os.Getenv(v.name)); text != "" {
			if !v.parse(text) {
				return o, nil, fmt.Errorf("%s=%q: want %s", v.name, text, v.want)
			}
			set = append(set, v.name+"="+text)
		}
	}
	return o, set, nil
}

// misspeltVariables describes the variables that are set, begin with MBT_, and are unknown. They are
// no error, since they may be the user's own.
func misspeltVariables() (notes []string) {
	var names []string
	for _, v := range variables(&runner.Overrides{}) {
		names = append(names, v.name)
	}
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "MBT_") && name != wire.Env && !slices.Contains(names, name) {
			notes = append(notes, text.Line(name)+" is ignored"+text.Hint(name, names))
		}
	}
	return notes
}
