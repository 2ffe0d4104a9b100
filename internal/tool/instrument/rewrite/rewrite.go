// Package rewrite makes a Go file call package hooks wherever it synchronises, or does something else that
// the runtime would decide at random. It also adds probes: a counter in each block, and a hook in each comparison.
//
// It edits the text, and keeps every type, so the package's API and the numbers of its lines stay as they
// are. What it does not understand it leaves alone, and the scheduler then treats as unrewritten code.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/tool/codecov"
)

// hooks is the name under which a rewritten file imports that package. The variables that the rewrite
// declares begin with it too.
const hooks = "_gombat"

// A Package is what the files of one have in common. NewPackage makes it.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	// UsesTryLock says that some code of the build can see a lock being held without waiting for it.
	UsesTryLock bool
	// RuntimeRandom has the functions that are linked to the runtime's random numbers.
	RuntimeRandom map[*types.Func]bool
	Numbering     *Numbering
}

// A rewriter holds one file.
type rewriter struct {
	*Package
	file   *token.File
	source []byte
	// ownVariables says that each iteration of a loop has its own.
	ownVariables bool
	// keys has the expressions that are stored as a map's keys, and have yet to be rewritten.
	keys map[ast.Node]bool
	// replaced has functions of other packages whose uses are gone, and whose imports must stay used.
	replaced map[string]bool

	// The probes are planned first. before and after have the text to put around a node, and afterByte the
	// text that follows a brace or a colon. anchors lists the keys of that, in order.
	before, after map[ast.Node]string
	afterByte     map[token.Pos]string
	anchors       []token.Pos
	comparisons   map[*ast.BinaryExpr]probe.Site
	// described has the blocks and the functions that have been planned.
	described codecov.File
}

// text returns a node as it is to be compiled.
func (r *rewriter) text(n ast.Node) string {
	if replacement := r.replacement(n); replacement != "" {
		return replacement
	}
	return r.inside(n)
}

// inside returns a node with only what is within it rewritten.
func (r *rewriter) inside(n ast.Node) string { return r.span(n, n.Pos(), n.End()) }

// span is inside for a part of a node.
func (r *rewriter) span(parent ast.Node, from, to token.Pos) string {
	var out strings.Builder
	ast.Inspect(parent, func(n ast.Node) bool {
		if n == nil || n == parent {
			return true
		}
		if n.End() <= from || n.Pos() >= to || r.isConstant(n) && r.before[n]+r.after[n] == "" {
			return false
		}
		if n.Pos() < from || n.End() > to {
			return true
		}
		replacement := r.replacement(n)
		if replacement != "" {
			out.WriteString(r.withProbes(from, n.Pos()) + replacement)
			from = n.End()
		}
		return replacement == ""
	})
	return out.String() + r.withProbes(from, to)
}

// withProbes returns the original text, with what is to follow its braces and colons.
func (r *rewriter) withProbes(from, to token.Pos) string {
	var out strings.Builder
	for i, _ := slices.BinarySearch(r.anchors, from); i < len(r.anchors) && r.anchors[i] < to; i++ {
		anchor := r.anchors[i]
		out.WriteString(r.original(from, anchor+1) + r.afterByte[anchor])
		from = anchor + 1
	}
	return out.String() + r.original(from, to)
}

func (r *rewriter) original(from, to token.Pos) string {
	return string(r.source[r.file.Offset(from):r.file.Offset(to)])
}

// replacement returns "" for a node that needs no change of its own.
func (r *rewriter) replacement(n ast.Node) string {
	if r.keys[n] {
		r.keys[n] = false
		return fmt.Sprintf("%s.Key(%s)", hooks, r.text(n))
	}
	text, before, after := r.hooked(n), r.before[n], r.after[n]
	if text == "" && before+after != "" {
		text = r.inside(n)
	}
	return before + text + after
}

// hooked returns a node as a call of a hook, or "" if it needs none.
func (r *rewriter) hooked(n ast.Node) (text string) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		text = r.comparison(n)
	case *ast.UnaryExpr:
		text = r.receive(n)
	case *ast.SendStmt:
		text = fmt.Sprintf("%s.To(%s).Send(%s, %s)", hooks, r.text(n.Chan), r.text(n.Value), r.site("send", n.Arrow))
	case *ast.SelectStmt:
		return r.selectStatement(n)
	case *ast.RangeStmt:
		return r.rangeStatement(n)
	case *ast.GoStmt:
		text = r.goStatement(n)
	case *ast.DeferStmt:
		text = r.deferStatement(n)
	case *ast.CallExpr:
		text = r.call(n)
	case *ast.SelectorExpr:
		text = r.selector(n)
	case *ast.Ident:
		text = r.function(n, n)
	case *ast.AssignStmt:
		r.noteStores(n.Lhs...)
	case *ast.IncDecStmt:
		r.noteStores(n.X)
	case *ast.CompositeLit:
		r.noteKeys(n)
	}
	if text == "" {
		return ""
	}
	return r.endingAt(text, n.Pos(), n.End())
}

// endingAt makes sure that what follows a replacement is on its original line.
func (r *rewriter) endingAt(replacement string, from, to token.Pos) string {
	if strings.Count(replacement, "\n") == strings.Count(r.original(from, to), "\n") && !strings.Contains(replacement, "/*line ") {
		return replacement
	}
	return fmt.Sprintf("%s/*line :%d:1*/", replacement, r.Fset.Position(to).Line)
}

// site returns the literal of a hooks.Site.
func (r *rewriter) site(operation string, pos token.Pos) string {
	at := r.Fset.Position(pos)
	return strconv.Quote(fmt.Sprintf("%s %s:%d", operation, strings.ReplaceAll(at.Filename, `\`, "/"), at.Line))
}

// point returns an expression that has the value of another, and yields once that is known.
func (r *rewriter) point(expression, site string) string {
	return fmt.Sprintf("%s.Point(%s, %s)", hooks, expression, site)
}

func (r *rewriter) isConstant(n ast.Node) bool {
	e, isExpression := n.(ast.Expr)
	return isExpression && r.Info.Types[e].Value != nil
}

// underlying returns the underlying type of an expression. For a type parameter, that is the one of its first term.
func (r *rewriter) underlying(e ast.Expr) types.Type {
	t := r.Info.TypeOf(e)
	if t == nil {
		return nil
	}
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return firstTerm(parameter.Constraint())
	}
	return t.Underlying()
}

func firstTerm(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Union:
		return firstTerm(t.Term(0).Type())
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if term := firstTerm(embedded); term != nil {
				return term
			}
		}
		return nil
	default:
		return t
	}
}
