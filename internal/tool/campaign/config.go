package campaign

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/yamlfile"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/trace"
)

const (
	configVersion = 1
	maxConfigSize = 1 << 20
	// MaxWorkers is above any machine's number of cores.
	MaxWorkers = 4096
)

// The keys of a campaign file. sharedKeys may stand both at its top and under a model.
var (
	topKeys    = []string{"version", "packages", "run", "seed", "workers", "memory-limit", "race", "tags", "instrument", "models"}
	modelKeys  = []string{"disable"}
	sharedKeys = []string{"tests", "duration", "steps", "step-timeout", "shrink-time", "fail-on-warnings", "min-coverage"}
)

// ReadConfig fills the options from a campaign file. Its packages are relative to its folder.
func (o *Options) ReadConfig(path string) error {
	file, err := yamlfile.Read(path, maxConfigSize, nil)
	if err != nil {
		return err
	}
	c := config{file}
	c.CheckVersion(configVersion)
	c.Advice = adviceOnKey
	for _, e := range c.Entries(c.Root, "a campaign file", slices.Concat(topKeys, sharedKeys)...) {
		switch e.Name {
		case "packages":
			o.Build.Patterns, o.Build.Dir = c.texts(e), filepath.Dir(path)
		case "run":
			o.Run = c.Text(e.Value, e.Name)
			if _, err := regexp.Compile(o.Run); err != nil {
				c.Fail(e.Value, "run: %v", err)
			}
		case "seed":
			o.Seed = new(c.number(e, 0, math.MaxUint64))
		case "duration":
			o.Duration = c.duration(e, 1)
		case "workers":
			o.Workers = int(c.number(e, 1, MaxWorkers))
		case "memory-limit":
			size, err := ParseSize(c.Text(e.Value, e.Name))
			o.MemoryLimit = &size
			if err != nil {
				c.Fail(e.Value, "memory-limit: %v", err)
			}
		case "race":
			o.Build.Race = c.boolean(e)
		case "tags":
			o.Build.Tags = c.texts(e)
		case "instrument":
			o.Build.Instrument, o.Build.InstrumentDir = SplitList(strings.Join(c.texts(e), ",")), filepath.Dir(path)
		case "models":
			o.Models = map[string]*ModelOptions{}
			if e.Value.Kind == yaml.SequenceNode {
				c.Fail(e.Value, `models maps each name to its settings, as in "models: {queue: {tests: 100}}"; to choose what runs, use "run"`)
			}
			for _, model := range c.Entries(e.Value, "models") {
				o.Models[model.Name] = c.model(model)
			}
		default:
			c.setting(e, &o.All)
		}
	}
	return c.Err
}

// SplitList splits at commas and at spaces, as the go command does its tags. It returns nil if nothing is left.
func SplitList(text string) []string {
	return slices.Collect(strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }))
}

func adviceOnKey(_, key string) string {
	if key == "disable" {
		return `it belongs under a model, as in "models: {queue: {disable: [pop]}}"`
	}
	return ""
}

// minMemoryLimit is about what a test binary needs to start.
const minMemoryLimit = 16 << 20

// ParseSize reads a memory limit, such as "2GiB". 0 is none.
func ParseSize(text string) (uint64, error) {
	size, err := humanize.ParseBytes(text)
	// The library drops commas, which would make 15 GB of 1,5 GB.
	if err != nil || strings.Contains(text, ",") || size > 0 && size < minMemoryLimit {
		return 0, fmt.Errorf("%q is no size from %s up; write one such as 1.5GiB or 500MB, or 0 for no limit", text, humanize.IBytes(minMemoryLimit))
	}
	return size, nil
}

type config struct{ *yamlfile.File }

func (c config) pos(n *yaml.Node) source.Pos { return source.Pos(c.Path + ":" + strconv.Itoa(n.Line)) }

func (c config) model(model yamlfile.Entry) *ModelOptions {
	m := &ModelOptions{Pos: c.pos(model.Key)}
	if slices.Contains(sharedKeys, model.Name) && model.Value.Kind == yaml.ScalarNode && !yamlfile.Empty(model.Value) {
		c.Fail(model.Key, "%q stands among the names of models; indent it under its model", model.Name)
	}
	for _, e := range c.Entries(model.Value, fmt.Sprintf("model %q", model.Name), slices.Concat(modelKeys, sharedKeys)...) {
		c.setting(e, m)
	}
	return m
}

func (c config) setting(e yamlfile.Entry, m *ModelOptions) {
	switch e.Name {
	case "tests":
		m.Tests = int64(c.number(e, 1, math.MaxInt64))
	case "duration":
		m.Duration = c.duration(e, 1)
	case "steps":
		m.Steps = int(c.number(e, 1, math.MaxInt32))
	case "step-timeout":
		m.StepTimeout = new(c.duration(e, 0))
	case "shrink-time":
		m.ShrinkTime = c.duration(e, 1)
	case "fail-on-warnings":
		m.FailOnWarnings = new(c.boolean(e))
	case "disable":
		for _, item := range c.Items(e.Value) {
			m.Disable = append(m.Disable, runner.Name{Text: c.Text(item, e.Name), Pos: c.pos(item)})
		}
	case "min-coverage":
		var metrics []string
		for _, metric := range runner.Metrics() {
			metrics = append(metrics, string(metric))
		}
		for _, gate := range c.Entries(e.Value, e.Name, metrics...) {
			m.MinCoverage = append(m.MinCoverage, runner.Goal{Metric: coverage.Metric(gate.Name), Percent: c.percent(gate)})
		}
	}
}

func (c config) texts(e yamlfile.Entry) []string {
	var texts []string
	for _, item := range c.Items(e.Value) {
		texts = append(texts, c.Text(item, e.Name))
	}
	return texts
}

// decimal leaves out a leading zero, which YAML takes for octal and people do not.
var decimal = regexp.MustCompile(`^\+?(0|[1-9]\d*(_\d+)*)$`)

func (c config) number(e yamlfile.Entry, least, most uint64) uint64 {
	text := c.Text(e.Value, e.Name)
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, 64)
	if err != nil || !decimal.MatchString(text) || n < least || n > most {
		c.Fail(e.Value, "%s: %q is not a whole number from %d to %d; write plain digits, with no leading zero", e.Name, text, least, most)
	}
	return n
}

func (c config) duration(e yamlfile.Entry, least time.Duration) time.Duration {
	text := c.Text(e.Value, e.Name)
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || d < least {
		c.Fail(e.Value, "%s: %q is not a length of time; write one such as 90s, 45m or 72h", e.Name, text)
	}
	return d
}

func (c config) boolean(e yamlfile.Entry) bool {
	b, err := trace.ParseBool(c.Text(e.Value, e.Name))
	if err != nil {
		c.Fail(e.Value, "%s: %v", e.Name, err)
	}
	return b
}

func (c config) percent(e yamlfile.Entry) float64 {
	text := c.Text(e.Value, e.Name)
	number, marked := strings.CutSuffix(text, "%")
	p, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(p > 0 && p <= 100) {
		c.Fail(e.Value, "%s: %q is not a percentage above 0 and up to 100", e.Name, text)
	} else if p <= 1 && !marked {
		c.Fail(e.Value, "%s: %s could mean %v%% or %v%%; write the one you mean, with its %% sign", e.Name, text, p, math.Round(p*1e4)/100)
	}
	return p
}
