package infer

import (
	"fmt"
	"slices"
	"strings"
)

// An expr is how a term or a claim is written: for a reader, and as Go.
type expr struct {
	// text and code are formats over the operands. An empty code repeats the text.
	text, code string
	// guard is the Go condition under which the code can be evaluated, if there is one.
	guard    string
	operands []*expr
	// private names the package outside which the code does not compile, if there is one.
	private string
	// optional marks a value that is sometimes nil. Nothing is claimed of those times.
	optional bool
	// leaf is set in place of all those for a value that has a name.
	leaf *leaf
}

// noCode is the code of what has no short form in Go.
const noCode = "?"

func phrase(text, code string, operands ...*expr) *expr {
	return &expr{text: text, code: code, operands: operands}
}

// verbatim returns an expr for a text that is no format.
func verbatim(s string) *expr { return &expr{text: strings.ReplaceAll(s, "%", "%%")} }

func (e *expr) format(format string, operand func(*expr) string) string {
	args := make([]any, len(e.operands))
	for i, o := range e.operands {
		args[i] = operand(o)
	}
	return fmt.Sprintf(format, args...)
}

// spell writes the expr for a reader. A variable's value before the step is written old(x),
// unless plain holds for it.
func (e *expr) spell(plain func(*leaf) bool) string {
	switch {
	case e.leaf == nil:
		return e.format(e.text, func(o *expr) string { return o.spell(plain) })
	case e.leaf.Source == Before && !plain(e.leaf):
		return "old(" + e.leaf.label + ")"
	}
	return e.leaf.label
}

func always(*leaf) bool { return true }
func never(*leaf) bool  { return false }

// hasCode reports whether the expr can be written as Go.
func (e *expr) hasCode() bool {
	return e.code != noCode && !slices.ContainsFunc(e.operands, func(o *expr) bool { return !o.hasCode() })
}

// golang writes the expr as Go, in the form of Property.Code.
func (e *expr) golang() string {
	switch {
	case e.leaf != nil:
		return fmt.Sprintf("%%[%d]s", e.leaf.index+1)
	case e.operands == nil:
		return e.text // its percent signs stay doubled
	case e.code == "":
		return e.format(e.text, (*expr).golang)
	}
	return e.format(e.code, (*expr).golang)
}

// guards appends the Go conditions under which the code can be evaluated, innermost first.
func (e *expr) guards(guards []string) []string {
	for _, o := range e.operands {
		guards = o.guards(guards)
	}
	if e.guard == "" {
		return guards
	}
	if guard := e.format(e.guard, (*expr).golang); !slices.Contains(guards, guard) {
		guards = append(guards, guard)
	}
	return guards
}

// each visits the expr and all that it is made of.
func (e *expr) each(visit func(*expr)) {
	visit(e)
	for _, o := range e.operands {
		o.each(visit)
	}
}

// state writes a claim in full: with the values whose being nil it says nothing about.
func (e *expr) state(plain func(*leaf) bool) string {
	var optional []string
	e.each(func(o *expr) {
		if o.optional && !slices.Contains(optional, o.spell(plain)) {
			optional = append(optional, o.spell(plain))
		}
	})
	if optional == nil {
		return e.spell(plain)
	}
	return e.spell(plain) + ", unless " + strings.Join(optional, " or ") + " is nil"
}

// leaves appends the named values that the expr uses.
func (e *expr) leaves(leaves []*leaf) []*leaf {
	if e.leaf != nil && !slices.Contains(leaves, e.leaf) {
		return append(leaves, e.leaf)
	}
	for _, o := range e.operands {
		leaves = o.leaves(leaves)
	}
	return leaves
}
