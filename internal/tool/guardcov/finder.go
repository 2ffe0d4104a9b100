package guardcov

import (
	"go/ast"
	"maps"
	"slices"
)

// A guardFinder walks the head of a function, and collects its guards. Each of its walk methods
// reports whether the head continues after the code that it was given.
type guardFinder struct {
	*function
	origins origins
	// enclosing has the decisions around the current statement, with the branch taken in each.
	enclosing []clause
	clauses   []clause
}

func (f *function) newGuardFinder() *guardFinder {
	h := &guardFinder{function: f, origins: origins{}}
	for v := range f.sig.Params().Variables() {
		h.origins[v] = variable{origin: input}
		if isErrorInterface(v.Type()) {
			h.origins[v] = variable{origin: workResult}
		}
	}
	if v := f.sig.Recv(); v != nil {
		h.origins[v] = variable{origin: input}
	}
	return h
}

// guards returns a function's guard clauses. A function that always fails, such as a constructor of
// errors, has no precondition and so no guards.
func (f *function) guards() []clause {
	h := f.newGuardFinder()
	h.walk(f.body.List, neutral)
	if h.clauses == nil || f.ending().rejects() {
		return nil
	}
	return h.clauses
}

// walk walks a list of statements. under is the origin of the conditions that enclose them.
func (g *guardFinder) walk(list []ast.Stmt, under origin) bool {
	for i, stmt := range list {
		var goesOn bool
		if d := asDecision(stmt); d != nil {
			goesOn = g.walkDecision(d, list[i+1:], under)
		} else if block, ok := stmt.(*ast.BlockStmt); ok {
			goesOn = g.walk(block.List, under)
		} else {
			goesOn = g.walkSimple(stmt, under)
		}
		if !goesOn {
			return false
		}
	}
	return true
}

// walkDecision collects the guards of a decision. rest is the statements that follow it.
func (g *guardFinder) walkDecision(d *decision, rest []ast.Stmt, under origin) bool {
	if !g.walkSimple(d.init, under) {
		return false
	}
	subject := g.originOf(d.subject)
	goesOn, allLeave, allReject := true, true, true
	tested := subject // the origin of all conditions so far
	for i, b := range d.branches {
		if !g.walkSimple(b.init, under) {
			return false
		}
		own := tested
		if !b.isDefault() {
			own = max(subject, g.originOf(b.tests...))
			tested = max(tested, own)
			if g.requiresError(b.tests[0]) {
				own = input
			}
		}
		if implicit := g.info.Implicits[b.node]; implicit != nil {
			g.origins[implicit] = variable{origin: subject}
		}
		e := g.endingOfBranch(d, b, g.facts())
		b.rejects = e.rejects()
		leaves := e&(fallsOffEnd|jumps) == 0
		if b.rejects && own == input && (!b.isDefault() || !allReject) {
			g.clauses = append(g.clauses, clause{g.function, d, i})
		} else if !b.rejects {
			goesOn = g.walkBranch(clause{g.function, d, i}, max(under, own), leaves) && goesOn
		}
		allLeave, allReject = allLeave && leaves, allReject && b.rejects
	}
	if !allLeave || d.hasDefault() || len(rest) == 0 {
		return goesOn
	}
	if _, labelled := rest[0].(*ast.LabeledStmt); labelled {
		return false // a goto may add to its count
	}
	d.next = rest[0]
	// In "if ok { return }; panic()", the statements after the if act as its else.
	if tested == input && !allReject && !slices.ContainsFunc(rest, mayBranch) && g.endingOf(rest, g.facts()).rejects() {
		d.branches = append(d.branches, &branch{pos: rest[0].Pos(), body: rest, rejects: true})
		g.clauses = append(g.clauses, clause{g.function, d, len(d.branches) - 1})
		return false
	}
	return goesOn
}

// walkBranch collects the guards nested in a branch. If the branch leaves the function, nothing
// that it does affects the checks after it.
func (g *guardFinder) walkBranch(c clause, under origin, leaves bool) bool {
	found, before := len(g.clauses), g.origins
	if leaves {
		g.origins = maps.Clone(before)
	}
	g.enclosing = append(g.enclosing, c)
	goesOn := g.walk(c.branches[c.index].body, under)
	g.enclosing, g.origins = g.enclosing[:len(g.enclosing)-1], before
	if under == workResult {
		g.clauses = g.clauses[:found] // they only choose how to pass an error on
	}
	return goesOn || leaves
}

func mayBranch(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IncDecStmt, *ast.ReturnStmt:
		return false
	}
	return true
}
