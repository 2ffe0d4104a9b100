package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/tool/campaign"
)

// settings turns flags into a campaign's options. A flag takes effect only after the
// campaign file has been read, so that it overrides it.
type settings struct {
	flags   *pflag.FlagSet
	config  string
	changes []func(*campaign.Options)
}

// define adds a flag. A word of its usage in backquotes names its value.
func define[V any](s *settings, name, usage string, parse func(string) (V, error), set func(*campaign.Options, V)) {
	s.flags.Func(name, usage, func(text string) error {
		v, err := parse(text)
		s.changes = append(s.changes, func(o *campaign.Options) { set(o, v) })
		return err
	})
}

func (s *settings) defineSwitch(name, usage string, set func(*campaign.Options, bool)) {
	s.flags.BoolFunc(name, usage, func(text string) error {
		on, err := strconv.ParseBool(text)
		s.changes = append(s.changes, func(o *campaign.Options) { set(o, on) })
		return err
	})
}

func asText(text string) (string, error) { return text, nil }

func asList(text string) ([]string, error) {
	return append([]string{}, campaign.SplitList(text)...), nil
}

// asNumber reads decimal digits only, where pflag would take 010 for eight.
func asNumber(least, most uint64) func(string) (uint64, error) {
	return func(text string) (uint64, error) {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func asDuration(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d < least {
			return 0, errors.New("want a length of time such as 90s, 45m or 72h")
		}
		return d, nil
	}
}

func (s *settings) defineConfig() {
	s.flags.StringVar(&s.config, "config", "", "read settings from a campaign `FILE`; flags override it")
}

func (s *settings) defineBuild() {
	s.defineSwitch("race", "build with the race detector", func(o *campaign.Options, on bool) { o.Build.Race = on })
	define(s, "tags", "build with a comma-separated `LIST` of tags", asList, func(o *campaign.Options, tags []string) { o.Build.Tags = tags })
}

func (s *settings) defineInstrument() {
	define(s, "instrument", "rewrite the packages that match comma-separated `PATTERNS`, so that Gombat schedules the runs that have Synctest", asPatterns,
		func(o *campaign.Options, patterns []string) { o.Build.Instrument, o.Build.InstrumentDir = patterns, "" })
}

func asPatterns(text string) ([]string, error) {
	if patterns := campaign.SplitList(text); patterns != nil {
		return patterns, nil
	}
	return nil, errors.New(`want patterns of packages, such as "./..."`)
}

// defineSelection adds the flags that say which tests are meant.
func (s *settings) defineSelection() {
	define(s, "run", "take only the Go tests that match `REGEXP`, as go test does", asText,
		func(o *campaign.Options, pattern string) { o.Run, o.Narrowed = pattern, true })
	define(s, "built", "take the Go tests from a `DIR` made by mbtrun build, in place of PACKAGES", asText,
		func(o *campaign.Options, dir string) { o.Built = dir })
}

// defineTests adds the flags that say which tests run, and within which limits.
func (s *settings) defineTests() {
	s.defineSelection()
	define(s, "step-timeout", "fail a step as hung after `D`; 0 for never (default: the model's, or 10s)", asDuration(0),
		func(o *campaign.Options, d time.Duration) { o.Flags.StepTimeout = &d })
	define(s, "memory-limit", "fail a test whose worker needs more than `SIZE`; 0 for no limit (default 4GiB)", campaign.ParseSize,
		func(o *campaign.Options, size uint64) { o.MemoryLimit = &size })
}

// options returns the defaults, under the campaign file, under the flags and packages.
func (s *settings) options(packages []string) (*campaign.Options, error) {
	o := &campaign.Options{Workers: runtime.GOMAXPROCS(0)}
	if s.config != "" {
		if err := o.ReadConfig(s.config); err != nil {
			return nil, err
		}
	}
	for _, change := range s.changes {
		change(o)
	}
	if o.Built != "" && (len(packages) > 0 || s.flags.Changed("race") || s.flags.Changed("tags") || s.flags.Changed("instrument")) {
		return nil, errors.New("--built takes the place of PACKAGES, --race, --tags and --instrument; give those to mbtrun build")
	}
	if len(packages) > 0 {
		o.Narrowed = o.Narrowed || o.Build.Patterns != nil
		o.Build.Patterns, o.Build.Dir = packages, ""
	}
	return o, nil
}

// optionsWithTests is options for a command that cannot do without Go tests.
func (s *settings) optionsWithTests(packages []string) (*campaign.Options, error) {
	if i := slices.IndexFunc(packages, store.IsTrace); i >= 0 && isFile(packages[i]) {
		return nil, fmt.Errorf("%s is no package; give a campaign file with --config, and a trace file to mbtrun replay", packages[i])
	}
	o, err := s.options(packages)
	if err == nil && o.Built == "" && o.Build.Patterns == nil {
		return nil, errNoPackages
	}
	return o, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

var errNoPackages = errors.New(`no packages are named; add them, as in "./..."`)
