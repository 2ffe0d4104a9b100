package trace

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/gombat/gombat/internal/base/yamlfile"
)

// newestVersion is the newest version of the file format. Version 2 adds nested values, "at-end", picked
// elements, and the keys for calls, faults and schedules.
const newestVersion = 2

// maxFileDepth leaves room for the levels of a file that are above its values.
const maxFileDepth = yamlfile.MaxDepth - 5

// Comment writes lines as a YAML comment, to stand before what Encode writes.
func Comment(lines ...string) []byte {
	var out bytes.Buffer
	for _, line := range lines {
		out.WriteString("# " + comment(line) + "\n")
	}
	return out.Bytes()
}

// comment spells out what a comment cannot hold. YAML ends a line at more characters than
// newline, and forbids others; its encoder panics on what is not UTF-8.
func comment(line string) string {
	var out strings.Builder
	for _, r := range line {
		if strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Encode writes a trace as the text of a file.
func (t *Trace) Encode() ([]byte, error) {
	if t.textSize() > maxFileSize {
		return nil, errTooLarge
	}
	doc := &yaml.Node{Kind: yaml.MappingNode}
	version := 1
	for _, s := range t.Steps {
		if s.usesConcurrency() || t.Tries > 1 || t.Instrumented != nil {
			version = 2
		}
		for i := range s.Choices {
			c := &s.Choices[i]
			if c.HasParts() || c.Kind == Permutation || c.savesElement() || s.AtEnd {
				version = 2
			}
			if c.Depth > maxFileDepth {
				return nil, fmt.Errorf("a value is nested beyond a file's limit of %d levels", maxFileDepth)
			}
		}
	}
	put(doc, "version", plain(strconv.Itoa(version)))
	put(doc, "model", scalar(t.Model))
	if t.Failure != "" {
		put(doc, "failure", scalar(t.Failure))
	}
	if t.Tries > 1 {
		put(doc, "tries", plain(strconv.Itoa(t.Tries)))
	}
	if t.Instrumented != nil {
		packages := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, path := range t.Instrumented {
			packages.Content = append(packages.Content, scalar(path))
		}
		put(doc, "instrumented", packages)
	}
	if len(t.Steps[0].Choices) > 0 {
		put(doc, "setup", choicesNode(t.Steps[0].Choices))
	}
	if len(t.Steps[0].Schedule) > 0 {
		put(doc, "schedule", scheduleNode(t.Steps[0].Schedule))
	}
	referred := map[int]bool{}
	for _, s := range t.Steps {
		for _, c := range s.Choices {
			referred[int(c.Origin.Step)] = true
		}
	}
	severalClients := slices.ContainsFunc(t.Steps, func(s *Step) bool { return s.By.Client > 0 })
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for i, s := range t.Steps[1:] {
		step, do := &yaml.Node{Kind: yaml.MappingNode}, scalar(s.Transition)
		switch {
		case !s.AtEnd:
			put(step, "do", do)
		case len(s.Choices) > 0:
			put(step, "at-end", do)
		default:
			continue // the check runs anyway
		}
		if referred[i+1] || t.Instrumented != nil && !t.Property {
			do.LineComment = fmt.Sprintf("step %d", i+1)
		}
		if s.By.Number > 0 {
			put(step, "by", scalar(s.By.String()))
		} else if severalClients && !s.AtEnd {
			put(step, "client", plain(strconv.Itoa(s.By.Client)))
		}
		if len(s.Choices) > 0 {
			put(step, "with", choicesNode(s.Choices))
		}
		putFlag(step, "abandoned", s.Abandoned)
		putFlag(step, "overlaps", s.Overlaps)
		putFlag(step, "held", s.Held)
		if len(s.Faults) > 0 {
			put(step, "faults", faultsNode(s.Faults))
		}
		if len(s.Schedule) > 0 {
			put(step, "schedule", scheduleNode(s.Schedule))
		}
		steps.Content = append(steps.Content, step)
	}
	put(doc, "steps", steps)

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(doc), encoder.Close()); err != nil {
		return nil, err
	}
	if out.Len() > maxFileSize {
		return nil, errTooLarge
	}
	return out.Bytes(), nil
}

// textSize is the length of the drawn texts, which no file can be smaller than.
func (t *Trace) textSize() (size int) {
	for _, s := range t.Steps {
		for i := range s.Choices {
			if c := &s.Choices[i]; c.IsText() {
				size += len(c.Text)
			}
		}
	}
	return size
}

func put(mapping *yaml.Node, key string, v *yaml.Node) {
	mapping.Content = append(mapping.Content, scalar(key), v)
}

func putFlag(mapping *yaml.Node, key string, set bool) {
	if set {
		put(mapping, key, plain("true"))
	}
}

// faultsNode maps each name to its count, or to a list of them.
func faultsNode(faults []Fault) *yaml.Node {
	node, counts := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}, map[string][]*yaml.Node{}
	for _, f := range faults {
		counts[f.Name] = append(counts[f.Name], plain(strconv.Itoa(f.Nth)))
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if len(counts[name]) == 1 {
			put(node, name, counts[name][0])
		} else {
			put(node, name, &yaml.Node{Kind: yaml.SequenceNode, Content: counts[name]})
		}
	}
	return node
}

func plain(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

func scalar(s string) *yaml.Node {
	if !utf8.ValidString(s) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!binary", Value: base64.StdEncoding.EncodeToString([]byte(s))}
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if s == "<<" || strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
