package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// These are the variables that a function declares for its probes.
const (
	probeVariable = hooks + "Probe"
	mapLoops      = hooks + "MapLoops"
)

// A Numbering gives out the numbers of counters and of comparisons, for all files of an overlay.
type Numbering struct {
	Counters int
	sites    int
}

// A scope is the place of a node within its function.
type scope struct {
	// entry is the brace after which the probe is declared. Outside a function there is none.
	entry token.Pos
	// endsMapLoops says that the function ranges over a map, and that the node is outside those loops.
	endsMapLoops bool
}

// planProbes decides what is added to a node and to all within it, before any text is written.
func (r *rewriter) planProbes(root ast.Node, in scope) {
	ast.PreorderStack(root, nil, func(n ast.Node, outer []ast.Node) bool {
		if r.isConstant(n) {
			return false
		}
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Body != nil && n.Name.Name != "_" && !mustNotGrowStack(n) {
				r.describeFunction(n)
				r.planFunction(n.Body)
			}
			return false
		case *ast.FuncLit:
			r.planFunction(n.Body)
			return false
		case *ast.RangeStmt:
			r.planRange(n, in)
			return false
		}
		if in.entry.IsValid() {
			r.planCounters(n, outer, in)
			r.planComparison(n, outer)
		}
		return true
	})
}

// mustNotGrowStack reports whether a function may run where it is not safe to call ordinary ones.
func mustNotGrowStack(f *ast.FuncDecl) bool {
	return f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:nosplit") })
}

func (r *rewriter) planFunction(body *ast.BlockStmt) {
	in := scope{entry: body.Lbrace, endsMapLoops: r.rangesOverMap(body)}
	r.planProbes(body, in)
	if in.endsMapLoops {
		r.afterByte[body.Lbrace] += fmt.Sprintf("%s := %s.MapLoops(); defer %[1]s.End(); ", mapLoops, probeVariable)
	}
}

func (r *rewriter) rangesOverMap(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		if loop, ok := n.(*ast.RangeStmt); ok && !found {
			_, found = r.underlying(loop.X).(*types.Map)
		}
		_, isFunction := n.(*ast.FuncLit)
		return !found && !isFunction
	})
	return found
}

func (r *rewriter) planRange(n *ast.RangeStmt, in scope) {
	for _, e := range []ast.Expr{n.Key, n.Value, n.X} {
		if e != nil {
			r.planProbes(e, in)
		}
	}
	switch r.underlying(n.X).(type) {
	case *types.Map:
		r.afterByte[n.Body.Lbrace] += fmt.Sprintf("%sLoop.Mute(%s); ", hooks, mapLoops)
		in.endsMapLoops = false
	case *types.Signature: // an iterator may run the body on another goroutine
		in.entry = n.Body.Lbrace
	}
	r.planProbes(n.Body, in)
}

// planCounters adds those that belong to a node itself.
func (r *rewriter) planCounters(n ast.Node, outer []ast.Node, in scope) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		r.planBody(n, outer, in)
	case *ast.CaseClause:
		r.countBlocks(n.Colon, blocksOf(n.Colon+1, n.End(), n.Body, false), in)
	case *ast.CommClause:
		r.countBlocks(n.Colon, blocksOf(n.Colon+1, n.End(), n.Body, false), in)
	case *ast.IfStmt:
		// The braces that close the ifs of a chain follow whatever is added to its last.
		switch next := n.Else.(type) {
		case nil:
			r.afterByte[n.End()-1] = " else { " + in.count(r.newCounter()) + "}" + r.afterByte[n.End()-1]
		case *ast.IfStmt:
			r.before[next] = "{ " + in.count(r.newBlock(blocksOf(r.afterElse(n), n.End(), []ast.Stmt{next}, true)[0]))
			r.afterByte[n.End()-1] += "}"
		}
	case *ast.BinaryExpr:
		// The added operand is untyped, and leaves the result to the next.
		if neutral := map[token.Token]string{token.LAND: "==", token.LOR: "!="}[n.Op]; neutral != "" && !r.isConstant(n.Y) {
			r.before[n.Y] = fmt.Sprintf("%s.Operand(%d) %s 0 %s ", probeVariable, r.newCounter(), neutral, n.Op)
		}
	}
}

func (r *rewriter) planBody(n *ast.BlockStmt, outer []ast.Node, in scope) {
	from := n.Lbrace
	if len(n.List) == 0 {
		from++
	}
	if len(outer) > 0 {
		switch parent := outer[len(outer)-1].(type) {
		case *ast.SelectStmt:
			return
		case *ast.SwitchStmt, *ast.TypeSwitchStmt:
			// As the first clause, the added one cannot be fallen into.
			if len(n.List) > 0 && !slices.ContainsFunc(n.List, func(s ast.Stmt) bool { return s.(*ast.CaseClause).List == nil }) {
				r.afterByte[n.Lbrace] += "default: " + in.count(r.newCounter())
			}
			return
		case *ast.IfStmt:
			if parent.Else == n && len(n.List) > 0 {
				from = r.afterElse(parent)
			} else if parent.Else == n {
				from = r.afterElse(parent) + 1
			}
		}
	}
	r.countBlocks(n.Lbrace, blocksOf(from, n.End(), n.List, true), in)
}

// countBlocks adds the counters of the blocks that follow a brace or a colon.
func (r *rewriter) countBlocks(opening token.Pos, blocks []block, in scope) {
	for i, b := range blocks {
		switch {
		case b.from == b.to && b.statements != nil:
		case i == 0 && opening == in.entry:
			r.afterByte[opening] += fmt.Sprintf("%s := %s.Enter(%d); _ = %[1]s; ", probeVariable, hooks, r.newBlock(b))
		case i == 0:
			r.afterByte[opening] += in.count(r.newBlock(b))
		case b.label != nil:
			r.afterByte[b.label.Colon] += in.count(r.newBlock(b))
		case slices.ContainsFunc(b.statements, isNotEmpty): // a counter there would follow a terminating statement
			r.before[b.statements[0]] = in.count(r.newBlock(b))
		}
	}
}

func isNotEmpty(s ast.Stmt) bool {
	_, isEmpty := s.(*ast.EmptyStmt)
	return !isEmpty
}

// count returns the statements for a counter.
func (in scope) count(counter int) string {
	text := fmt.Sprintf("%s.Count(%d); ", probeVariable, counter)
	if in.endsMapLoops {
		return mapLoops + ".End(); " + text
	}
	return text
}

func (r *rewriter) newCounter() int {
	r.Numbering.Counters++
	return r.Numbering.Counters - 1
}
