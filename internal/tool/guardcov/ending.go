package guardcov

import (
	"go/ast"
	"slices"
)

// An ending is the set of ways in which some statements can end. It is empty for a recursive call
// of a function that is still being analysed.
type ending uint8

const (
	fallsOffEnd  ending = 1 << iota // control goes on to the next statement
	jumps                           // by break, continue or goto
	returns                         // with no error, or with one that may be nil or is a callee's; or the process exits
	returnsError                    // by returning an error that the function made itself
	panics
)

func (e ending) rejects() bool { return e != 0 && e&^(returnsError|panics) == 0 }

// ending says how a call of the function can end.
func (f *function) ending() ending {
	return f.endings.get(func() ending {
		e := f.endingOf(f.body.List, facts{})
		for n := range ast.Preorder(f.body) {
			if call, ok := n.(*ast.CallExpr); ok && e&panics != 0 && f.targetName(call) == "recover" {
				e |= returns
			}
		}
		return e
	})
}

func (f *function) endingOf(list []ast.Stmt, known facts) ending {
	var all ending
	for _, stmt := range list {
		e := f.endingOfStatement(stmt, known)
		all |= e &^ fallsOffEnd
		if e&fallsOffEnd == 0 {
			return all
		}
		known = f.after(stmt, known)
	}
	return all | fallsOffEnd
}

func (f *function) endingOfStatement(stmt ast.Stmt, known facts) ending {
	if d := asDecision(stmt); d != nil {
		var all ending
		for _, b := range d.branches {
			all |= f.endingOfBranch(d, b, f.after(d.init, known))
		}
		if !d.hasDefault() {
			all |= fallsOffEnd
		}
		if _, chain := stmt.(*ast.IfStmt); !chain && all&jumps != 0 {
			all |= fallsOffEnd // it may be this statement that a break ends
		}
		return all
	}
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		return f.endingOf(s.List, known)
	case *ast.BranchStmt:
		return jumps
	case *ast.RangeStmt:
		return f.endingOfLoop(s.Body, known)
	case *ast.ForStmt:
		return f.endingOfLoop(s.Body, known)
	case *ast.ReturnStmt:
		switch {
		case slices.ContainsFunc(s.Results, func(e ast.Expr) bool { return f.endingOfCall(e, known) == panics }):
			return panics
		case f.returnsOwnError(s, known):
			return returnsError
		}
		return returns
	case *ast.ExprStmt:
		return f.endingOfCall(s.X, known)
	}
	return fallsOffEnd | exitsIn(stmt)
}

func (f *function) endingOfLoop(body *ast.BlockStmt, known facts) ending {
	return fallsOffEnd | f.endingOf(body.List, f.after(body, known))&^jumps | exitsIn(body)&jumps
}

// exitsIn returns the endings of the return statements and labelled jumps within a statement.
func exitsIn(stmt ast.Stmt) (all ending) {
	inspect(stmt, func(n ast.Node) {
		if _, ok := n.(*ast.ReturnStmt); ok {
			all |= returns
		} else if jump, ok := n.(*ast.BranchStmt); ok && jump.Label != nil {
			all |= jumps
		}
	})
	return all
}

func (f *function) endingOfBranch(d *decision, b *branch, known facts) ending {
	known = f.after(b.init, known)
	if d.subject == nil && len(b.tests) == 1 {
		known = f.assuming(b.tests[0], known)
	}
	return f.endingOf(b.path(), known)
}

func (f *function) endingOfCall(e ast.Expr, known facts) ending {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return fallsOffEnd
	}
	name, callee := f.targetName(call), f.callee(call)
	switch {
	case name == "os.Exit":
		return returns
	case name != "panic" && (callee == nil || callee.ending() != panics):
		return fallsOffEnd
	case f.forwardsError(call.Args, known):
		return returns
	}
	return panics
}
