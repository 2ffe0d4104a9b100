package guardcov

import (
	"go/ast"
	"maps"
	"slices"
)

// A head walks a function from its start until its work begins, and collects the guards.
type head struct {
	*function
	origins origins
	// within has the decisions around the statement at hand, with the branch taken in each.
	within  []clause
	clauses []clause
}

func (f *function) newHead() *head {
	h := &head{function: f, origins: origins{}}
	for v := range f.sig.Params().Variables() {
		if h.origins[v] = (variable{origin: input}); isErrorInterface(v.Type()) {
			h.origins[v] = variable{origin: foreign}
		}
	}
	if v := f.sig.Recv(); v != nil {
		h.origins[v] = variable{origin: input}
	}
	return h
}

// guards returns a function's guard clauses. One that can only fail, such as a maker of
// errors, has no condition under which it may be used.
func (f *function) guards() []clause {
	h := f.newHead()
	if h.walk(f.body.List, neutral); h.clauses == nil || f.ending().rejects() {
		return nil
	}
	return h.clauses
}

// walk reports whether the head goes on after a list of statements. under is the origin
// of the conditions that led to it.
func (h *head) walk(list []ast.Stmt, under origin) bool {
	for i, stmt := range list {
		var goesOn bool
		if d := asDecision(stmt); d != nil {
			goesOn = h.decide(d, list[i+1:], under)
		} else if block, ok := stmt.(*ast.BlockStmt); ok {
			goesOn = h.walk(block.List, under)
		} else {
			goesOn = h.prelude(stmt, under)
		}
		if !goesOn {
			return false
		}
	}
	return true
}

// decide takes the guards of a decision, which the statements in rest follow.
func (h *head) decide(d *decision, rest []ast.Stmt, under origin) bool {
	if !h.prelude(d.init, under) {
		return false
	}
	subject := h.originOf(d.subject)
	goesOn, allLeave, allRefuse := true, true, true
	tested := subject // the origin of all conditions so far
	for i, b := range d.branches {
		if !h.prelude(b.init, under) {
			return false
		}
		own := tested
		if !b.isDefault() {
			own = max(subject, h.originOf(b.tests...))
			if tested = max(tested, own); h.wantsError(b.tests[0]) {
				own = input
			}
		}
		if implicit := h.info.Implicits[b.node]; implicit != nil {
			h.origins[implicit] = variable{origin: subject}
		}
		e := h.endingOfBranch(d, b, h.facts())
		b.rejects = e.rejects()
		leaves := e&(falls|jumps) == 0
		if b.rejects && own == input && (!b.isDefault() || !allRefuse) {
			h.clauses = append(h.clauses, clause{h.function, d, i})
		} else if !b.rejects {
			goesOn = h.enter(clause{h.function, d, i}, max(under, own), leaves) && goesOn
		}
		allLeave, allRefuse = allLeave && leaves, allRefuse && b.rejects
	}
	if !allLeave || d.hasDefault() || len(rest) == 0 {
		return goesOn
	}
	if _, labelled := rest[0].(*ast.LabeledStmt); labelled {
		return false // a goto may add to its count
	}
	d.next = rest[0]
	// In "if ok { return }; panic()", what follows is an else in all but name.
	if tested == input && !allRefuse && !slices.ContainsFunc(rest, branchesOut) && h.endingOf(rest, h.facts()).rejects() {
		d.branches = append(d.branches, &branch{pos: rest[0].Pos(), body: rest, rejects: true})
		h.clauses = append(h.clauses, clause{h.function, d, len(d.branches) - 1})
		return false
	}
	return goesOn
}

// enter looks for guards nested in a branch, and reports whether the head goes on after it.
// What a branch that leaves the function does is nothing to the checks behind it.
func (h *head) enter(c clause, under origin, leaves bool) bool {
	found, before := len(h.clauses), h.origins
	if leaves {
		h.origins = maps.Clone(before)
	}
	h.within = append(h.within, c)
	goesOn := h.walk(c.branches[c.index].body, under)
	h.within, h.origins = h.within[:len(h.within)-1], before
	if under == foreign {
		h.clauses = h.clauses[:found] // they only choose how to pass an error on
	}
	return goesOn || leaves
}

func branchesOut(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.IncDecStmt, *ast.ReturnStmt:
		return false
	}
	return true
}
