package trace

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Value is a choice followed by all its parts, at any depth. The choices of a step are such
// values end to end: a tree in preorder, whose shape is given by Choice.Depth. So they stay one
// flat list of plain data, on the tape, in the workers' protocol and for the shrinker.
type Value []Choice

// MaxDepth is how deeply values can be nested. A generator that goes beyond it is taken to be endless.
const MaxDepth = 1000

// End returns the index after the value that begins at index i.
func End(choices []Choice, i int) int {
	end := i + 1
	for end < len(choices) && choices[end].Depth > choices[i].Depth {
		end++
	}
	return end
}

// Values yields the outermost values among some choices, each with its index.
func Values(choices []Choice) iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; i < len(choices); {
			end := End(choices, i)
			if !yield(i, choices[i:end:end]) {
				return
			}
			i = end
		}
	}
}

// Parts returns the values that v is directly made of.
func (v Value) Parts() (parts []Value) {
	for _, part := range Values(v[1:]) {
		parts = append(parts, part)
	}
	return parts
}

// sole returns the only part of a value, or nil.
func (v Value) sole() Value {
	if len(v) > 1 && End(v, 1) == len(v) {
		return v[1:]
	}
	return nil
}

// Unwrapped returns what a value comes to if it only wraps another: an Optional that is not nil,
// or an element whose generator draws one thing. Otherwise it returns v.
func (v Value) Unwrapped() Value {
	if sole := v.sole(); sole != nil && (v[0].Kind == Optional || v[0].Kind == Group && v[0].Name == "") {
		return sole.Unwrapped()
	}
	return v
}

// keysAndValues returns the parts of a map's entries in turn, if each entry has exactly two.
func (v Value) keysAndValues() (parts []Value, ok bool) {
	for _, entry := range v.Parts() {
		pair := entry.Parts()
		if len(pair) != 2 {
			return nil, false
		}
		parts = append(parts, pair...)
	}
	return parts, v[0].Kind == Map
}

// maxShownParts is how many parts of one value are shown, and maxShownDepth how many levels.
const maxShownParts, maxShownDepth = 100, 100

// String shows the value on one line.
func (v Value) String() string { return v.Indented("", 0) }

// Indented shows the value. If it is longer than width and that is not 0, it gets a line for each
// part, and every line but the first begins with indent.
func (v Value) Indented(indent string, width int) string {
	v = v.Unwrapped()
	switch {
	case v[0].Kind == Optional:
		return "nil"
	case !v[0].HasParts():
		return v[0].String()
	case v[0].Depth >= maxShownDepth:
		return "…"
	}
	if width > 0 {
		line := v.String()
		if len(indent)+len(line) <= width || !slices.ContainsFunc(v.Parts(), func(p Value) bool { return v[0].Kind != List || p.Unwrapped()[0].HasParts() }) {
			return line
		}
	}
	parts, opening, closing := v.Parts(), "{", "}"
	pairs, paired := v.keysAndValues()
	if v[0].Kind != Group && !paired {
		opening, closing = "[", "]"
	}
	inner := indent + "  "
	var items []string
	for i, part := range parts[:min(len(parts), maxShownParts)] {
		switch {
		case paired:
			items = append(items, pairs[2*i].String()+": "+pairs[2*i+1].Indented(inner, width))
		case v[0].Kind == Group:
			items = append(items, part[0].Name+": "+part.Indented(inner, width))
		default:
			items = append(items, part.Indented(inner, width))
		}
	}
	if more := len(parts) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("… %d more", more))
	}
	if width > 0 {
		return opening + "\n" + inner + strings.Join(items, ",\n"+inner) + ",\n" + indent + closing
	}
	return opening + strings.Join(items, ", ") + closing
}
