package guardcov

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"
)

// A shape is what a package's source says of the blocks under one name in a profile.
type shape struct {
	starts map[point]bool // where a block may start; column 0 stands for a whole line
	// statements must each be in a block. Those under a //line directive are not among them.
	statements []ast.Stmt
}

// check makes sure that a profile is of this source. A profile has no digest of it, but
// nearly any edit moves a block off its start, or a statement out of all blocks.
func (p profile) check(pkg *packages.Package) error {
	shapes := shapesOf(pkg)
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		mismatch := func(line int, problem string) error {
			return fmt.Errorf("the profile does not match the source: at %s:%d, %s; make it again, from this source and with the same build tags", name, line, problem)
		}
		s := shapes[name]
		for _, b := range p[name] {
			if !s.starts[start(b)] && !s.starts[point{b.StartLine, 0}] {
				return mismatch(b.StartLine, "it has a block where none begins")
			}
		}
		c := &counter{fset: pkg.Fset, blocks: p[name]}
		for _, stmt := range s.statements {
			if c.of(stmt); c.unsure {
				return mismatch(c.point(stmt.Pos()).line, "it lacks a statement")
			}
		}
	}
	return nil
}

func shapesOf(pkg *packages.Package) map[string]*shape {
	shapes := map[string]*shape{}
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
			if shapes[name] == nil {
				shapes[name] = &shape{starts: map[point]bool{}}
			}
			shapes[name].add(pkg.Fset, body)
			return false
		})
	}
	return shapes
}

func (s *shape) add(fset *token.FileSet, body *ast.BlockStmt) {
	allow := func(from, to token.Pos) {
		for pos := from; pos <= to; pos++ {
			at := fset.Position(pos)
			if redirected(fset, pos) { // cgo moves columns
				at.Column = 0
			}
			s.starts[point{at.Line, at.Column}] = true
		}
	}
	for n := range ast.Preorder(body) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			list = n.List
			if allow(n.Lbrace, n.Lbrace); list == nil {
				allow(n.Lbrace, n.Lbrace+1)
			}
		case *ast.CaseClause:
			list = n.Body
			allow(n.Colon+1, n.Colon+1)
		case *ast.CommClause:
			list = n.Body
			allow(n.Colon+1, n.Colon+1)
		case *ast.IfStmt:
			if n.Else != nil { // its block starts behind the keyword, of which the tree has no position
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
				if !redirected(fset, body.End()) && !redirected(fset, stmt.Pos()) {
					s.statements = append(s.statements, stmt)
				}
			}
		}
	}
}
