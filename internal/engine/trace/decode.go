package trace

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/yamlfile"
)

// maxFileSize is the size of the largest trace file: about 400,000 steps.
const maxFileSize = 16 << 20

var errTooLarge = fmt.Errorf("the trace is larger than the limit of %d MiB", maxFileSize>>20)

// Read reads a trace file. Its single values are of kind Literal, its lists of kind List, its
// mappings of kind Group, and its nulls of kind Optional. An error begins with the file and, if
// it has one, the line.
func Read(path string) (*Trace, error) {
	f, err := yamlfile.Read(path, maxFileSize, layout())
	if err != nil {
		return nil, err
	}
	return decode(f)
}

// Decode is Read for a text in memory.
func Decode(path string, data []byte) (*Trace, error) {
	f, err := yamlfile.Parse(path, data, layout())
	if err != nil {
		return nil, err
	}
	return decode(f)
}

// layout says where a trace file may have many nodes. A key that is added to steps belongs here too.
func layout() *yamlfile.Layout {
	single := &yamlfile.Layout{}
	nested := &yamlfile.Layout{}
	nested.AnyKey, nested.Items = nested, nested
	choices := &yamlfile.Layout{AnyKey: nested}
	step := &yamlfile.Layout{Keys: map[string]*yamlfile.Layout{
		"do": single, "at-end": single, "by": single, "with": choices, "abandoned": single,
		"client": single, "overlaps": single, "held": single, "faults": choices, "schedule": nested,
	}}
	return &yamlfile.Layout{Keys: map[string]*yamlfile.Layout{
		"version": single, "model": single, "failure": single, "tries": single, "setup": choices, "steps": {Items: step},
		"instrumented": nested, "schedule": nested,
	}}
}

func decode(f *yamlfile.File) (*Trace, error) {
	version := f.CheckVersion(newestVersion)
	t := &Trace{File: f.Path, Steps: []*Step{{Line: f.Root.Line}}}
	f.Advice = misplaced
	var steps *yaml.Node
	for _, e := range f.Entries(f.Root, "a trace file", topKeys...) {
		switch e.Name {
		case "model":
			t.Model, t.ModelLine = text.Name(f.Text(e.Value, "model")), e.Key.Line
		case "failure":
			t.Failure = f.Text(e.Value, "failure")
		case "tries":
			needVersion2(f, e, version)
			t.Tries = decodeCount(f, e.Value, "tries", 1, MaxTries)
		case "instrumented":
			needVersion2(f, e, version)
			for _, item := range f.Items(e.Value) {
				t.Instrumented = append(t.Instrumented, f.Text(item, e.Name))
			}
		case "schedule":
			needVersion2(f, e, version)
			t.Steps[0].Schedule = decodeSchedule(f, e.Value)
		case "setup":
			t.Steps[0].Choices, t.Steps[0].Line = decodeChoices(f, e.Value, "setup", version), e.Key.Line
		case "steps":
			steps = e.Value
		}
	}
	t.Steps[0].By.Model = t.Model
	switch {
	case t.Model == "":
		f.Fail(f.Root, `the file names no model; add "model: " and the name given to mbt.New`)
	case steps == nil:
		f.Fail(f.Root, `the file has no "steps"`)
	case steps.Kind != yaml.SequenceNode:
		f.Fail(steps, `steps must be a list, each item of which begins with "- do: "`)
	default:
		for _, item := range f.Items(steps) {
			if f.Err != nil {
				break
			}
			step := decodeStep(f, item, t.Model, version)
			if t.Steps[t.Len()].AtEnd && !step.AtEnd {
				f.Fail(item, `a step follows an "at-end" entry; move that entry to the end`)
			}
			t.Steps = append(t.Steps, step)
		}
	}
	if f.Err != nil {
		return nil, f.Err
	}
	return t, nil
}

var (
	topKeys  = []string{"version", "model", "failure", "tries", "instrumented", "setup", "schedule", "steps"}
	stepKeys = []string{"do", "by", "with", "abandoned", "at-end", "client", "overlaps", "held", "faults", "schedule"}
)

// MaxTries is the most tries that a trace may ask for.
const MaxTries = 10_000_000

func needVersion2(f *yamlfile.File, e yamlfile.Entry, version int) {
	if version == 1 {
		f.Fail(e.Key, `a file with %q needs "version: 2"`, e.Name)
	}
}

func decodeCount(f *yamlfile.File, n *yaml.Node, what string, least, most uint64) int {
	c := Choice{Kind: Uint, Lo: least, Hi: most}
	if given := f.Text(n, what); c.Parse(given) != nil || !c.Fits() {
		f.Fail(n, "%s: %q is not %s", what, given, c.Bounds())
	}
	return int(c.Num)
}

func decodeFlag(f *yamlfile.File, e yamlfile.Entry) bool {
	set, err := ParseBool(f.Text(e.Value, e.Name))
	if err != nil {
		f.Fail(e.Value, "%s: %v", e.Name, err)
	}
	return set
}

func decodeFaults(f *yamlfile.File, n *yaml.Node) (faults []Fault) {
	if n.Kind != yaml.MappingNode && n.Kind != yaml.AliasNode {
		f.Fail(n, `faults must give each name with the count at which it fires, as in "faults: {write: 1}"`)
	}
	for _, e := range f.Entries(n, "faults") {
		for _, item := range f.Items(e.Value) {
			faults = append(faults, Fault{Name: text.Name(e.Name), Nth: decodeCount(f, item, "fault "+strconv.Quote(e.Name), 1, math.MaxInt32)})
		}
	}
	return faults
}

func misplaced(what, key string) string {
	switch {
	case what != "a step" && slices.Contains(stepKeys, key):
		return `it belongs to a step, so indent it under an item of "steps"`
	case what == "a step" && (len(key) == 1 || text.Closest(key, stepKeys) == ""):
		return fmt.Sprintf(`a choice goes under "with", as in with: {%s: …}`, key)
	}
	return ""
}

var childSyntax = regexp.MustCompile(`(?s)^(.+)#([1-9]\d{0,8})$`)

func decodeStep(f *yamlfile.File, n *yaml.Node, root string, version int) *Step {
	s := &Step{By: Ref{Model: root}, Line: n.Line}
	for _, e := range f.Entries(n, "a step", stepKeys...) {
		switch e.Name {
		case "do", "at-end":
			if s.Transition != "" {
				f.Fail(e.Key, `an entry has either "do" or "at-end"; begin another with "- "`)
			}
			s.Transition, s.AtEnd = text.Name(f.Text(e.Value, e.Name)), e.Name == "at-end"
			if s.AtEnd {
				needVersion2(f, e, version)
			}
		case "by":
			by := text.Name(f.Text(e.Value, "by"))
			if m := childSyntax.FindStringSubmatch(by); m != nil && by != root {
				s.By.Model = m[1]
				s.By.Number, _ = strconv.Atoi(m[2])
			} else if by != root {
				f.Fail(e.Value, "by: %q lacks the child's number; write %q, with no space, for the first of its kind", by, by+"#1")
			}
		case "with":
			s.Choices = decodeChoices(f, e.Value, "with", version)
		case "abandoned":
			s.Abandoned = decodeFlag(f, e)
		case "client":
			needVersion2(f, e, version)
			s.By.Client = decodeCount(f, e.Value, "client", 0, math.MaxInt32)
		case "overlaps":
			needVersion2(f, e, version)
			s.Overlaps = decodeFlag(f, e)
		case "held":
			needVersion2(f, e, version)
			s.Held = decodeFlag(f, e)
		case "faults":
			needVersion2(f, e, version)
			s.Faults = decodeFaults(f, e.Value)
		case "schedule":
			needVersion2(f, e, version)
			s.Schedule = decodeSchedule(f, e.Value)
		}
	}
	if s.By.Number > 0 && s.By.Client > 0 {
		f.Fail(n, `a step is made by a child or by a client; remove "by" or "client"`)
	}
	if s.AtEnd && s.usesConcurrency() {
		f.Fail(n, `an "at-end" entry has no client, overlap or fault: the check runs once, alone`)
	}
	if s.Transition == "" {
		f.Fail(n, `the step names no transition; add "do: " and its name`)
	}
	return s
}

func decodeChoices(f *yamlfile.File, n *yaml.Node, what string, version int) []Choice {
	var choices []Choice
	for _, e := range f.Entries(n, what) {
		name := text.Name(e.Name)
		what := "choice " + strconv.Quote(name) // It is built once, since both the name and the list may be long.
		requireValue(f, e)
		if version > 1 {
			choices = appendValue(choices, f, e.Value, Choice{Name: name}, what)
			continue
		}
		for _, item := range f.Items(e.Value) {
			if item.Kind == yaml.MappingNode || item.Kind == yaml.SequenceNode {
				f.Fail(item, `%s must be a single value; a file with nested values needs "version: 2"`, what)
			}
			choices = append(choices, Choice{Name: name, Text: f.Text(item, what), Line: int32(item.Line)})
		}
	}
	return choices
}

func requireValue(f *yamlfile.File, e yamlfile.Entry) {
	if yamlfile.Empty(e.Value) {
		f.Fail(e.Key, `choice %q has no value; write "name: value", with the space, or "" for an empty text`, e.Name)
	}
}

// appendValue appends a value with all its parts. c has its name and its depth.
func appendValue(choices []Choice, f *yamlfile.File, n *yaml.Node, c Choice, what string) []Choice {
	c.Line = int32(n.Line)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	switch {
	case c.Depth > MaxDepth: // aliases can nest what the file itself does not
		f.Fail(n, "%s is nested beyond the depth limit of %d", what, MaxDepth)
	case n.Kind == yaml.SequenceNode:
		c.Kind = List
		choices = append(choices, c)
		for _, item := range f.Items(n) {
			choices = appendValue(choices, f, item, Choice{Depth: c.Depth + 1}, what)
		}
	case n.Kind == yaml.MappingNode:
		c.Kind = Group
		choices = append(choices, c)
		for _, e := range f.Entries(n, what) {
			requireValue(f, e)
			choices = appendValue(choices, f, e.Value, Choice{Name: text.Name(e.Name), Depth: c.Depth + 1}, what)
		}
	default:
		c.Text = f.Text(n, what)
		if n.Tag == "!!null" {
			c.Kind = Optional
		}
		choices = append(choices, c)
	}
	return choices
}
