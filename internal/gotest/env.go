package gotest

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/runner"
)

// environment reads the MBT_ variables. It also returns those that are set, as
// NAME=value, in a form that needs no quoting.
func environment() (o runner.Overrides, set []string, err error) {
	const count, duration = "a whole number above 0", `a duration such as "30s" or "2h"`
	positive := func(into *int) func(string) bool {
		return func(s string) bool {
			n, err := strconv.Atoi(s)
			*into = n
			return err == nil && n > 0
		}
	}
	var tests int
	for _, v := range []struct {
		name, want string
		parse      func(string) bool
	}{
		{"MBT_SEED", "a whole number from 0 to 2^64-1", func(s string) bool {
			seed, err := strconv.ParseUint(s, 10, 64)
			o.Seed = &seed
			return err == nil
		}},
		{"MBT_TESTS", count, positive(&tests)},
		{"MBT_DURATION", duration, func(s string) bool {
			d, err := time.ParseDuration(s)
			o.Duration = d
			return err == nil && d > 0
		}},
		{"MBT_STEPS", count, positive(&o.Steps)},
		{"MBT_WORKERS", count, positive(&o.Workers)},
		{"MBT_MAX_FAILURES", count, positive(&o.MaxFailures)},
		{"MBT_STEP_TIMEOUT", duration + ", or 0 for none", func(s string) bool {
			d, err := time.ParseDuration(s)
			o.StepTimeout = &d
			return err == nil && d >= 0
		}},
	} {
		if text := strings.TrimSpace(os.Getenv(v.name)); text != "" {
			if !v.parse(text) {
				return o, nil, fmt.Errorf("%s=%q: want %s", v.name, text, v.want)
			}
			set = append(set, v.name+"="+text)
		}
	}
	o.Tests = int64(tests)
	return o, set, nil
}
