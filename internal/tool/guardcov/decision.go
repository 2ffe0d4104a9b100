package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A decision is an if with its else-if chain, a switch, or a select that does not wait.
type decision struct {
	stmt ast.Stmt
	// subject is a switch's tag, or the x of x.(type).
	subject ast.Expr
	init    ast.Stmt
	// branches are in the order in which they are tried, so an else or default is last.
	branches []*branch
	// next is the statement after the decision. It is set only if no branch continues to it.
	next ast.Stmt
}

// A branch is one way through a decision.
type branch struct {
	node  ast.Node // the block or clause; nil for the statements after the decision
	pos   token.Pos
	init  ast.Stmt   // of an else-if
	tests []ast.Expr // none for an else or default
	body  []ast.Stmt
	// fallsFrom and fallsTo are its neighbours by fallthrough.
	fallsFrom, fallsTo *branch
	rejects            bool
}

// asDecision returns nil for any other statement.
func asDecision(stmt ast.Stmt) *decision {
	d := &decision{stmt: stmt}
	switch s := stmt.(type) {
	case *ast.IfStmt:
		d.addChain(s)
	case *ast.SwitchStmt:
		d.init, d.subject = s.Init, s.Tag
		d.addCases(s.Body)
	case *ast.TypeSwitchStmt:
		inspect(s.Assign, func(n ast.Node) {
			if assertion, ok := n.(*ast.TypeAssertExpr); ok && assertion.Type == nil {
				d.init, d.subject = s.Init, assertion.X
			}
		})
		d.addCases(s.Body)
	case *ast.SelectStmt:
		if !d.addSelectCases(s.Body) {
			return nil
		}
	default:
		return nil
	}
	if i := slices.IndexFunc(d.branches, (*branch).isDefault); i >= 0 {
		last := d.branches[i]
		d.branches = append(slices.Delete(d.branches, i, i+1), last)
	}
	return d
}

func (d *decision) addChain(s *ast.IfStmt) {
	for {
		d.branches = append(d.branches, &branch{node: s.Body, pos: s.Pos(), init: s.Init, tests: []ast.Expr{s.Cond}, body: s.Body.List})
		switch rest := s.Else.(type) {
		case *ast.IfStmt:
			s = rest
			continue
		case *ast.BlockStmt:
			d.branches = append(d.branches, &branch{node: rest, pos: rest.Pos(), body: rest.List})
		}
		return
	}
}

func (d *decision) addCases(body *ast.BlockStmt) {
	var falling *branch
	for _, stmt := range body.List {
		c := stmt.(*ast.CaseClause)
		b := &branch{node: c, pos: c.Pos(), tests: c.List, body: c.Body, fallsFrom: falling}
		if falling != nil {
			falling.fallsTo = b
		}
		falling = nil
		if len(c.Body) > 0 {
			if last, ok := c.Body[len(c.Body)-1].(*ast.BranchStmt); ok && last.Tok == token.FALLTHROUGH {
				falling = b
			}
		}
		d.branches = append(d.branches, b)
	}
}

// addSelectCases adds the branches of a select, and reports whether it only polls channels, as a
// check for being closed does.
func (d *decision) addSelectCases(body *ast.BlockStmt) bool {
	for _, stmt := range body.List {
		c := stmt.(*ast.CommClause)
		b := &branch{node: c, pos: c.Pos(), body: c.Body}
		if receive, ok := c.Comm.(*ast.ExprStmt); ok {
			b.tests = []ast.Expr{receive.X}
		} else if c.Comm != nil {
			return false
		}
		d.branches = append(d.branches, b)
	}
	return slices.ContainsFunc(d.branches, (*branch).isDefault)
}

func (b *branch) isDefault() bool { return b.tests == nil }

func (d *decision) hasDefault() bool {
	return len(d.branches) > 0 && d.branches[len(d.branches)-1].isDefault()
}

// path returns the statements that a branch runs, through any fallthrough.
func (b *branch) path() []ast.Stmt {
	var list []ast.Stmt
	for ; b.fallsTo != nil; b = b.fallsTo {
		list = append(list, b.body[:len(b.body)-1]...)
	}
	return append(list, b.body...)
}

// A clause is a guard clause: a branch that rejects the call.
type clause struct {
	in *function
	*decision
	index int
}

// pos returns the position of the if or the case. A branch with no condition of its own, such as an
// else, has the position where its body begins.
func (c clause) pos() token.Pos { return c.branches[c.index].pos }

// condition says when the guard fails.
func (c clause) condition() string {
	b, subject := c.branches[c.index], ""
	if c.subject != nil {
		subject = types.ExprString(c.subject)
	}
	if _, ok := c.stmt.(*ast.TypeSwitchStmt); ok {
		subject += ".(type)"
	}
	switch {
	case !b.isDefault() && subject == "":
		return joinExprs(b.tests, " || ")
	case !b.isDefault():
		return subject + " is " + joinExprs(b.tests, " or ")
	case subject != "":
		return subject + " matches no case"
	}
	var accepted []ast.Expr
	for _, other := range c.branches {
		if !other.rejects {
			accepted = append(accepted, other.tests...)
		}
	}
	return "!(" + joinExprs(accepted, " || ") + ")"
}

func joinExprs(list []ast.Expr, separator string) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = types.ExprString(e)
	}
	return strings.Join(texts, separator)
}

// A tally has the counts of each branch of a decision.
type tally struct {
	taken, passed []int64
	ambiguous     bool // the profile does not tell the branches apart
}

// tally reads a decision's counts. It prefers the counters after a check to the one before it,
// which is at the start of a basic block and so also counts the runs that panicked before the
// check.
func (d *decision) tally(c *counter) *tally {
	t := &tally{taken: make([]int64, len(d.branches)), passed: make([]int64, len(d.branches))}
	var all, accepted int64
	for i, b := range d.branches {
		if len(b.body) == 0 {
			t.taken[i] = c.ofEmpty(b.node)
		} else {
			t.taken[i] = c.of(b.body[0])
		}
		// A profile in mode count can lose increments, so a difference may fall below zero.
		if from := b.fallsFrom; from != nil {
			t.taken[i] = max(0, t.taken[i]-c.of(from.body[len(from.body)-1]))
		}
		all += t.taken[i]
		if !b.rejects {
			accepted += t.taken[i]
		}
	}
	var later int64 // the runs that took a later branch, or none
	switch {
	case d.hasDefault():
	case d.next != nil:
		later = c.of(d.next)
	default:
		later = max(0, c.of(d.stmt)-all)
	}
	for i, b := range slices.Backward(d.branches) {
		t.passed[i] = later
		if b.isDefault() {
			t.passed[i] = accepted
		}
		later += t.taken[i]
	}
	t.ambiguous = c.ambiguous
	return t
}
