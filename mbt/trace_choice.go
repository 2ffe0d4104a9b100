package mbt

import (
	"fmt"
	"reflect"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Choice is a named value, as it was when it was drawn or recorded.
type Choice struct {
	Name string
	// Value is an int, uint64, float64, bool, []byte, string, [time.Duration] or [time.Time].
	// For a pick it is the element, and any other element or result is rendered as a string.
	//
	// A nested value is a []Choice for [Draw] or a struct, a []any for [Slice] or [Map], and nil
	// for a nil from [Any]. An element of a []any is a []Choice, or just the value if its
	// generator draws one thing.
	//
	// In a trace that is written by hand or read from a file, a Pick is given by its
	// position, a Shuffle by a list of positions, and an element of a Pool by the step that
	// added it, as in "step 2". A list may be a slice of any type there.
	Value any

	// spelling is how a replay is given the value, and text how it is shown, as long as it
	// equals original.
	spelling, text string
	original       any
	hasSpelling    bool // that of an empty Shuffle is ""
	line           int32
}

func (c Choice) unedited() bool { return value.For[any]().Equal(c.Value, c.original) }

func (c Choice) shown() string {
	if c.text != "" && c.unedited() {
		return c.text
	}
	if literal := trace.Value(appendLiteral(nil, c, 0, value.Render[any])); literal[0].HasParts() {
		return literal.String()
	}
	return value.Render(c.Value)
}

// choicesOf turns the engine's choices into a tree.
func choicesOf(choices []trace.Choice) []Choice {
	var tree []Choice
	for _, v := range trace.Values(choices) {
		c := Choice{Name: v[0].Name, Value: goValue(v), line: v[0].Line}
		c.original = c.Value
		if v[0].Depth == 0 || !v[0].HasParts() {
			c.text, c.original = v.String(), goValue(v) // a copy, so that a change to a part is noticed
		}
		if needsSpelling(v) {
			c.spelling, c.hasSpelling = v[0].Literal(), true
		}
		tree = append(tree, c)
	}
	return tree
}

// needsSpelling reports whether a replay could not be given a value in the form in which it is shown.
func needsSpelling(v trace.Value) bool { return v[0].IsPick() || v[0].Kind == trace.Permutation }

func goValue(v trace.Value) any {
	switch c := &v[0]; c.Kind {
	case trace.Group:
		if inner := v.Unwrapped(); len(inner) < len(v) && inner[0].Kind != trace.Group && !needsSpelling(inner) && c.Line == 0 {
			return goValue(inner)
		}
		return append([]Choice{}, choicesOf(v[1:])...)
	case trace.List, trace.Map:
		elements := []any{}
		for _, part := range v.Parts() {
			elements = append(elements, goValue(part))
		}
		return elements
	case trace.Optional:
		if len(v) > 1 {
			return goValue(v[1:])
		}
		return nil
	default:
		return c.Value()
	}
}

// appendLiterals appends choices in the form in which a file gives them to a replay.
func appendLiterals(out []trace.Choice, choices []Choice, depth uint16) []trace.Choice {
	for _, c := range choices {
		out = appendLiteral(out, c, depth, spell)
	}
	return out
}

func spell(v any) string {
	switch v := v.(type) {
	case []byte:
		return string(v)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(v)
}

// appendLiteral appends one choice with its parts. write spells each single value.
func appendLiteral(out []trace.Choice, c Choice, depth uint16, write func(any) string) []trace.Choice {
	literal := trace.Choice{Name: text.Name(c.Name), Depth: depth, Line: c.line}
	parts, isGroup := c.Value.([]Choice)
	_, isBytes := c.Value.([]byte)
	switch list := reflect.ValueOf(c.Value); {
	case c.hasSpelling && c.unedited():
		literal.Text = c.spelling
	case depth == trace.MaxDepth: // a value that holds itself then does not fit
	case c.Value == nil:
		literal.Kind, literal.Text = trace.Optional, "null"
	case isGroup:
		literal.Kind = trace.Group
	case list.Kind() == reflect.Slice && !isBytes && !list.Type().Implements(reflect.TypeFor[fmt.Stringer]()):
		literal.Kind = trace.List
		for _, element := range list.Seq2() {
			parts = append(parts, Choice{Value: element.Interface(), line: c.line})
		}
	default:
		literal.Text = write(c.Value)
	}
	out = append(out, literal)
	for i := 0; i < len(parts) && literal.HasParts(); i++ {
		out = appendLiteral(out, parts[i], depth+1, write)
	}
	return out
}
