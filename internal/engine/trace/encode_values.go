package trace

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// This file writes choices as YAML. Answers reads back each form that it writes.

// lineWidth is about the longest nested value that is written on one line.
const lineWidth = 80

// choicesNode writes the choices of a step. A comment shows what the first bare positions stood for.
func choicesNode(choices []Choice) *yaml.Node {
	var picked []string
	for i := range choices {
		if c := &choices[i]; c.Kind == Pick && c.Depth == 0 && c.Text != "" && !c.savesElement() && len(picked) < 4 {
			picked = append(picked, comment(c.Text))
		}
	}
	mapping := namedNode(choices)
	if slices.ContainsFunc(choices, func(c Choice) bool { return c.HasParts() }) {
		layOut(mapping)
	}
	if mapping.Style == yaml.FlowStyle {
		mapping.LineComment = strings.Join(picked, ", ")
	} else {
		mapping.Content[0].HeadComment = strings.Join(picked, ", ")
	}
	return mapping
}

// namedNode maps each name to its value. A name that was drawn several times gets a list of its
// values or, if that could be taken for one nested value, a key for each.
func namedNode(choices []Choice) *yaml.Node {
	var names []string
	byName := map[string][]Value{}
	for _, v := range Values(choices) {
		name := v[0].Name
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], v)
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	for _, name := range names {
		values := byName[name]
		put(mapping, name, valueNode(values[0]))
		if len(values) > 1 && !slices.ContainsFunc(values, func(v Value) bool { return v[0].HasParts() || v[0].Kind == Permutation }) {
			mapping.Content[len(mapping.Content)-1] = listNode(values)
			continue
		}
		for i, v := range values[1:] {
			put(mapping, repeatedName(name, i+2), valueNode(v))
		}
	}
	return mapping
}

func listNode(values []Value) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, v := range values {
		list.Content = append(list.Content, valueNode(v))
	}
	return list
}

func valueNode(v Value) *yaml.Node {
	c, sole := &v[0], v.sole()
	switch {
	case c.Kind == Optional && sole == nil:
		return plain("null")
	case c.Kind == Optional:
		return valueNode(sole)
	case c.Kind == Group && c.Name == "" && sole != nil && c.Line == 0:
		// An element is written as the one thing that it draws, unless that has a key of its own name.
		node := valueNode(sole)
		if node.Kind == yaml.MappingNode && (len(node.Content) == 0 || hasKey(node, sole[0].Name)) {
			return &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{scalar(sole[0].Name), node}}
		}
		return node
	case c.Kind == Group:
		return namedNode(v[1:])
	case c.Kind == Map:
		return mapNode(v)
	case c.Kind == List:
		return listNode(v.Parts())
	case c.Kind == Permutation:
		list := listNode(nil)
		for _, position := range c.Positions() {
			list.Content = append(list.Content, plain(strconv.Itoa(position)))
		}
		return list
	case c.savesElement():
		return scalar(c.Literal() + " (" + c.Text + ")")
	case c.IsText() || c.Kind == Literal:
		return scalar(c.Text)
	}
	return plain(c.Literal())
}

func hasKey(mapping *yaml.Node, key string) bool {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return true
		}
	}
	return false
}

// mapNode writes a map as a mapping if its keys allow that, and otherwise as a list of entries.
func mapNode(v Value) *yaml.Node {
	const longestKey = 64
	pairs, ok := v.keysAndValues()
	seen := map[string]bool{}
	for i := 0; ok && i < len(pairs); i += 2 {
		key := &pairs[i][0]
		literal := key.Literal()
		ok = !key.HasParts() && key.Kind != Permutation && !seen[literal] && len(literal) <= longestKey && utf8.ValidString(literal)
		seen[literal] = true
	}
	if !ok {
		return listNode(v.Parts())
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	for _, part := range pairs {
		mapping.Content = append(mapping.Content, valueNode(part))
	}
	return mapping
}

// layOut gives each part of a long collection a line of its own, and returns about how long the
// node would be on one line. A list of single values stays on one line however long it is.
func layOut(n *yaml.Node) (width int) {
	width = len(n.Value) + 2
	nested := n.Kind == yaml.MappingNode
	for _, part := range n.Content {
		width += layOut(part)
		nested = nested || part.Kind != yaml.ScalarNode
	}
	if nested && width > lineWidth {
		n.Style = 0
	}
	return width
}
