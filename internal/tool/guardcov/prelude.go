package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// prelude takes in a simple statement, and reports whether it leaves the work still to come.
func (h *head) prelude(stmt ast.Stmt, under origin) bool {
	switch s := stmt.(type) {
	case nil, *ast.EmptyStmt, *ast.DeferStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok == token.FALLTHROUGH || s.Tok == token.BREAK && s.Label == nil
	case *ast.ReturnStmt:
		return !slices.ContainsFunc(s.Results, h.works)
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && h.harmless(call)
	case *ast.IncDecStmt:
		return h.assign([]ast.Expr{s.X}, []ast.Expr{s.X}, under)
	case *ast.AssignStmt:
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			return h.assign(s.Lhs, []ast.Expr{&ast.BinaryExpr{X: s.Lhs[0], Op: token.ADD, Y: s.Rhs[0]}}, under)
		}
		return h.assign(s.Lhs, s.Rhs, under)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && v.Values != nil {
				names := make([]ast.Expr, len(v.Names))
				for i, name := range v.Names {
					names[i] = name
				}
				if !h.assign(names, v.Values, under) {
					return false
				}
			}
		}
		return true
	}
	return false
}

func (h *head) assign(targets, values []ast.Expr, under origin) bool {
	if slices.ContainsFunc(values, h.works) {
		return false
	}
	for i, target := range targets {
		value := values[min(i, len(values)-1)]
		from := max(under, h.originOf(value))
		root, indirect := h.place(target)
		id, whole := ast.Unparen(target).(*ast.Ident)
		v := h.origins[root]
		switch {
		case whole && id.Name == "_":
		case whole && h.declares(root):
			// Under a condition, the old value may still be there.
			if len(h.within) == 0 {
				v = variable{fresh: true, made: true}
			} else if h.info.Defs[id] != nil {
				v, from = variable{fresh: true, made: true}, h.originOf(value)
			}
			h.origins[root] = variable{max(v.origin, from), v.fresh && h.allocates(value), v.made && h.isError(value, h.facts())}
		case h.declares(root) && (!indirect || v.fresh):
			v.origin = max(v.origin, from)
			h.origins[root] = v
		case h.fillsIn(target):
		default:
			// Resetting a field is bookkeeping, but a check of that field is then no longer on the input.
			field, ok := ast.Unparen(target).(*ast.SelectorExpr)
			if !ok || !h.isConstant(value) {
				return false
			}
			h.origins[unspecialised(h.info.Uses[field.Sel])] = variable{origin: foreign}
		}
	}
	return true
}

func (f *function) isConstant(e ast.Expr) bool {
	return f.info.Types[e].Value != nil || f.info.Types[e].IsNil()
}

// fillsIn reports whether a store supplies a default, as in "if b.m == nil { b.m = ... }".
func (h *head) fillsIn(target ast.Expr) bool {
	if len(h.within) == 0 {
		return false
	}
	c := h.within[len(h.within)-1]
	return slices.ContainsFunc(c.branches[c.index].tests, func(test ast.Expr) bool { return h.findsUnset(test, target) })
}

// findsUnset reports whether a condition compares a place with a constant, and holds if they
// are equal or the place is less.
func (f *function) findsUnset(test, place ast.Expr) bool {
	c, ok := ast.Unparen(test).(*ast.BinaryExpr)
	return ok && (c.Op == token.EQL || c.Op == token.LEQ) && f.isConstant(c.Y) && types.ExprString(c.X) == types.ExprString(place)
}

// bookkeeping matches the methods that lock or log. They are known by name since they
// are so often behind an interface, or a type of the project's own.
var bookkeeping = regexp.MustCompile(`^(?i:r?(un)?lock)$|^Helper$|^(Log|Debug|Info|Warn|Warning|Trace)(f|ln|w|Context)?$|^Msgf?$`)

// harmless reports whether a call that is made for its effect can come before a guard.
func (h *head) harmless(call *ast.CallExpr) bool {
	if target := h.target(call); target != nil {
		if bookkeeping.MatchString(target.Name()) || target.Pkg() != nil && (target.Pkg().Path() == "log" || target.Pkg().Path() == "log/slog") {
			return true
		}
	}
	if name := h.targetName(call); name == "panic" || name == "(*sync.Once).Do" {
		return true
	}
	// A helper that is all head only checks, or sets up. If it has results, it was called for more.
	callee := h.callee(call)
	return callee != nil && callee.sig.Results().Len() == 0 && !slices.ContainsFunc(call.Args, h.works) && callee.idle.get(func() bool {
		inner := callee.newHead()
		idle := inner.walk(callee.body.List, neutral)
		for obj := range inner.origins {
			if v, ok := obj.(*types.Var); ok && !callee.declares(v) {
				return false // it sets a field
			}
		}
		return idle
	})
}

// works reports whether evaluating an expression is seen to do more than look: it receives,
// copies, does I/O, calls a function that was handed in, or a method that changes its receiver.
func (h *head) works(e ast.Expr) (works bool) {
	inspect(e, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			works = works || n.Op == token.ARROW
		case *ast.CallExpr:
			v, _ := h.target(n).(*types.Var)
			root := h.changedBy(n)
			works = works || h.targetName(n) == "copy" || h.doesIO(n) || v != nil && v.Kind() == types.ParamVar ||
				root != nil && h.origins[root].origin == input && !h.origins[root].fresh
		}
	})
	return works
}

var ioPackages = []string{"bufio", "io", "net", "os", "syscall"}

// doesIO goes by the package of a call that can fail. An interface's method that takes
// arguments counts too, which leaves out ctx.Err() and v.Validate().
func (f *function) doesIO(call *ast.CallExpr) bool {
	fn, ok := f.target(call).(*types.Func)
	if !ok || fn.Pkg() == nil || !f.yieldsError(call) || f.makesError(call, facts{}) {
		return false
	}
	if receiver := fn.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) && len(call.Args) > 0 {
		return true
	}
	return fn.Exported() && slices.Contains(ioPackages, fn.Pkg().Path()) && !strings.HasPrefix(fn.Name(), "Parse") || strings.HasPrefix(fn.FullName(), "fmt.F")
}

// changedBy returns the variable that a method call changes something in, or nil.
func (f *function) changedBy(call *ast.CallExpr) types.Object {
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	callee := f.callee(call)
	if !ok || callee == nil || callee.sig.Recv() == nil || bookkeeping.MatchString(method.Sel.Name) || !callee.mutates.get(callee.changesReceiver) {
		return nil
	}
	root, _ := f.place(method.X)
	return root
}

func (f *function) changesReceiver() (changes bool) {
	store := func(target ast.Expr) {
		root, indirect := f.place(target)
		changes = changes || indirect && root == f.sig.Recv()
	}
	ast.Inspect(f.body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IfStmt:
			if n.Else == nil && len(n.Body.List) == 1 {
				if s, ok := n.Body.List[0].(*ast.AssignStmt); ok && f.findsUnset(n.Cond, s.Lhs[0]) {
					return false
				}
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				store(target)
			}
		case *ast.IncDecStmt:
			store(n.X)
		case *ast.CallExpr:
			changes = changes || f.changedBy(n) == f.sig.Recv()
		}
		return !changes
	})
	return changes
}
