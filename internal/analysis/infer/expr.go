package infer

import (
	"fmt"
	"slices"
	"strings"
)

// An expr is the written form of a term or a claim, both as text for a reader and as Go code.
type expr struct {
	// text and code are formats over the operands. An empty code repeats the text.
	text, code string
	// guard is the Go condition under which the code can be evaluated, if there is one.
	guard    string
	operands []*expr
	// private names the package outside which the code does not compile, if there is one.
	private string
	// optional marks a value that is sometimes nil. No claim covers the samples in which it is.
	optional bool
	// leaf is set for a named value. The other fields are then unused.
	leaf *leaf
}

// noCode marks an expr that has no short form in Go.
const noCode = "?"

func newExpr(text, code string, operands ...*expr) *expr {
	return &expr{text: text, code: code, operands: operands}
}

// verbatim returns an expr for a literal text, in which % has no special meaning.
func verbatim(s string) *expr { return &expr{text: strings.ReplaceAll(s, "%", "%%")} }

func (e *expr) format(format string, operand func(*expr) string) string {
	args := make([]any, len(e.operands))
	for i, o := range e.operands {
		args[i] = operand(o)
	}
	return fmt.Sprintf(format, args...)
}

// display returns the text for a reader. A variable's value before the step is written old(x),
// unless plain returns true for it.
func (e *expr) display(plain func(*leaf) bool) string {
	switch {
	case e.leaf == nil:
		return e.format(e.text, func(o *expr) string { return o.display(plain) })
	case e.leaf.Source == Before && !plain(e.leaf):
		return "old(" + e.leaf.label + ")"
	}
	return e.leaf.label
}

func omitOld(*leaf) bool { return true }
func showOld(*leaf) bool { return false }

// hasCode reports whether the expr can be written as Go.
func (e *expr) hasCode() bool {
	return e.code != noCode && !slices.ContainsFunc(e.operands, func(o *expr) bool { return !o.hasCode() })
}

// goCode writes the expr as Go, in the form of Property.Code.
func (e *expr) goCode() string {
	switch {
	case e.leaf != nil:
		return fmt.Sprintf("%%[%d]s", e.leaf.index+1)
	case e.operands == nil:
		return e.text // its percent signs stay doubled
	case e.code == "":
		return e.format(e.text, (*expr).goCode)
	}
	return e.format(e.code, (*expr).goCode)
}

// guards appends the Go conditions under which the code can be evaluated, innermost first.
func (e *expr) guards(guards []string) []string {
	for _, o := range e.operands {
		guards = o.guards(guards)
	}
	if e.guard == "" {
		return guards
	}
	if guard := e.format(e.guard, (*expr).goCode); !slices.Contains(guards, guard) {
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

// fullText is like display, but adds "unless x is nil" for the values that are sometimes nil.
func (e *expr) fullText(plain func(*leaf) bool) string {
	var optional []string
	e.each(func(o *expr) {
		if o.optional && !slices.Contains(optional, o.display(plain)) {
			optional = append(optional, o.display(plain))
		}
	})
	if optional == nil {
		return e.display(plain)
	}
	return e.display(plain) + ", unless " + strings.Join(optional, " or ") + " is nil"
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
