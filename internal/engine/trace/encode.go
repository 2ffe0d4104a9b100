package trace

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Version is the version of the file format.
const Version = 1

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
	put(doc, "version", plain(strconv.Itoa(Version)))
	put(doc, "model", scalar(t.Model))
	if t.Failure != "" {
		put(doc, "failure", scalar(t.Failure))
	}
	if len(t.Steps[0].Choices) > 0 {
		put(doc, "setup", values(t.Steps[0]))
	}
	referred := map[int]bool{}
	for _, s := range t.Steps {
		for _, c := range s.Choices {
			referred[int(c.Origin.Step)] = true
		}
	}
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for i, s := range t.Steps[1:] {
		step, do := &yaml.Node{Kind: yaml.MappingNode}, scalar(s.Transition)
		put(step, "do", do)
		if referred[i+1] {
			do.LineComment = fmt.Sprintf("step %d", i+1)
		}
		if s.By.Number > 0 {
			put(step, "by", scalar(s.By.String()))
		}
		if len(s.Choices) > 0 {
			put(step, "with", values(s))
		}
		if s.Abandoned {
			put(step, "abandoned", plain("true"))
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

// values maps each name to its value, or to a list if it was drawn several times.
// A comment shows what positions stood for.
func values(s *Step) *yaml.Node {
	var names, picked []string
	byName := map[string][]*yaml.Node{}
	for i := range s.Choices {
		c := &s.Choices[i]
		if byName[c.Name] == nil {
			names = append(names, c.Name)
		}
		node := plain(c.Literal())
		if c.IsText() || c.Kind == Literal {
			node = scalar(c.Text)
		} else if c.Kind == Pick && c.Text != "" && len(picked) < 4 {
			picked = append(picked, comment(c.Text))
		}
		byName[c.Name] = append(byName[c.Name], node)
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, LineComment: strings.Join(picked, ", ")}
	for _, name := range names {
		if nodes := byName[name]; len(nodes) == 1 {
			put(mapping, name, nodes[0])
		} else {
			put(mapping, name, &yaml.Node{Kind: yaml.SequenceNode, Content: nodes})
		}
	}
	return mapping
}

func put(mapping *yaml.Node, key string, v *yaml.Node) {
	mapping.Content = append(mapping.Content, scalar(key), v)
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
