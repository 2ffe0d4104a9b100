package rewrite

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
)

// This file divides statements into blocks as cmd/cover does, so that a profile has the same blocks as one from go test -cover.

// A block is a run of statements with one counter.
type block struct {
	from, to   token.Pos
	statements []ast.Stmt
	// label is the one that the block follows, if the counter must come between that and its statement.
	label *ast.LabeledStmt
}

// blocksOf divides the statements between two positions. If toEnd is set, a sole block includes the closing brace.
func blocksOf(from, to token.Pos, list []ast.Stmt, toEnd bool) (blocks []block) {
	if len(list) == 0 {
		return []block{{from: from, to: to}}
	}
	list = slices.Clone(list)
	for next := (block{from: from}); len(list) > 0; {
		b, last := next, slices.IndexFunc(list, endsBlock)
		if last < 0 {
			b.statements, b.to = list, boundary(list[len(list)-1])
			if toEnd && blocks == nil {
				b.to = to
			}
			return append(blocks, b)
		}
		b.statements, b.to, next = slices.Clone(list[:last+1]), boundary(list[last]), block{}
		if label, ok := list[last].(*ast.LabeledStmt); ok && !needsItsLabel(label.Stmt) {
			b.to, next.label, list[last] = label.Pos(), label, label.Stmt
			last--
		}
		blocks, list = append(blocks, b), list[last+1:]
		if len(list) > 0 {
			next.from = list[0].Pos()
		}
	}
	return blocks
}

func needsItsLabel(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

func endsBlock(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt, *ast.BranchStmt, *ast.IfStmt, *ast.LabeledStmt:
		return true
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "panic" && len(call.Args) == 1 {
				return true
			}
		}
	}
	return needsItsLabel(s) || boundary(s) != s.End()
}

// boundary returns where the first body within a statement begins, or else the statement's end.
func boundary(s ast.Stmt) token.Pos {
	end := s.End()
	ast.Inspect(s, func(n ast.Node) bool {
		if body, ok := n.(*ast.BlockStmt); ok {
			end = min(end, body.Lbrace)
		}
		return n != nil && n.Pos() < end
	})
	return end
}

// afterElse returns the position that follows the keyword, where the block of that branch begins.
func (r *rewriter) afterElse(n *ast.IfStmt) token.Pos {
	between := []byte(r.original(n.Body.End(), n.Else.Pos()))
	file := token.NewFileSet().AddFile("", -1, len(between))
	var s scanner.Scanner
	s.Init(file, between, nil, 0)
	keyword, _, _ := s.Scan()
	return n.Body.End() + token.Pos(file.Offset(keyword)+len("else"))
}
