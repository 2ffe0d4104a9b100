package guardcov

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A blockLayout says where the source allows the blocks of one file in a profile to be.
type blockLayout struct {
	starts map[point]bool // where a block may start; column 0 stands for a whole line
	// statements must each be in a block. Those under a //line directive are not among them.
	statements []ast.Stmt
}

// check returns an error if a profile was made from different source. A profile has no digest of
// the source, but nearly any edit moves the start of a block, or leaves a statement outside all
// blocks.
func (p profile) check(pkg *packages.Package) error {
	layouts := layoutsOf(pkg)
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		mismatch := func(line int, problem string) error {
			return fmt.Errorf("the profile does not match the source: at %s:%d, %s; make it again, from this source and with the same build tags", name, line, problem)
		}
		s := layouts[name]
		for _, b := range p[name] {
			if !s.starts[start(b)] && !s.starts[point{b.StartLine, 0}] {
				return mismatch(b.StartLine, "it has a block where none begins")
			}
		}
		c := &counter{fset: pkg.Fset, blocks: p[name]}
		for _, stmt := range s.statements {
			c.of(stmt)
			if c.ambiguous {
				return mismatch(c.point(stmt.Pos()).line, "it lacks a statement")
			}
		}
	}
	return nil
}

func layoutsOf(pkg *packages.Package) map[string]*blockLayout {
	layouts := map[string]*blockLayout{}
	for _, file := range sourceFiles(pkg) {
		ast.Inspect(file, func(n ast.Node) bool {
			var body *ast.BlockStmt
			switch n := n.(type) {
			case *ast.FuncLit:
				body = n.Body
			case *ast.FuncDecl:
				if !runnable(n) {
					return false
				}
				body = n.Body
			default:
				return true
			}
			name := nameOf(pkg, n.Pos())
			if layouts[name] == nil {
				layouts[name] = &blockLayout{starts: map[point]bool{}}
			}
			layouts[name].add(pkg.Fset, body)
			return false
		})
	}
	return layouts
}

func (l *blockLayout) add(fset *token.FileSet, body *ast.BlockStmt) {
	allow := func(from, to token.Pos) {
		for pos := from; pos <= to; pos++ {
			at := fset.Position(pos)
			if underLineDirective(fset, pos) { // cgo moves columns
				at.Column = 0
			}
			l.starts[point{at.Line, at.Column}] = true
		}
	}
	for n := range ast.Preorder(body) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
			allow(n.Lbrace, n.Lbrace)
			if list == nil {
				allow(n.Lbrace, n.Lbrace+1)
			}
		case *ast.CaseClause:
			list = n.Body
			allow(n.Colon+1, n.Colon+1)
		case *ast.CommClause:
			list = n.Body
			allow(n.Colon+1, n.Colon+1)
		case *ast.IfStmt:
			if n.Else != nil { // its block starts after the keyword, whose position is not in the syntax tree
				allow(n.Body.End(), n.Else.Pos()+1)
			}
		case *ast.LabeledStmt:
			allow(n.Stmt.Pos(), n.Stmt.Pos())
		}
		for _, stmt := range list {
			allow(stmt.Pos(), stmt.Pos())
			switch stmt.(type) {
			case *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt, *ast.EmptyStmt, *ast.BlockStmt:
			default:
				if !underLineDirective(fset, body.End()) && !underLineDirective(fset, stmt.Pos()) {
					l.statements = append(l.statements, stmt)
				}
			}
		}
	}
}
