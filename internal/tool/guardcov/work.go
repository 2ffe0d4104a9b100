package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// walkSimple records the effect of a statement that is no decision or block. It returns false if
// the statement starts the function's work.
func (g *guardFinder) walkSimple(stmt ast.Stmt, under origin) bool {
	switch s := stmt.(type) {
	case nil, *ast.EmptyStmt, *ast.DeferStmt:
		return true
	case *ast.BranchStmt:
		return s.Tok == token.FALLTHROUGH || s.Tok == token.BREAK && s.Label == nil
	case *ast.ReturnStmt:
		return !slices.ContainsFunc(s.Results, g.doesWork)
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && g.mayPrecedeGuard(call)
	case *ast.IncDecStmt:
		return g.assign([]ast.Expr{s.X}, []ast.Expr{s.X}, under)
	case *ast.AssignStmt:
		if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			return g.assign(s.Lhs, []ast.Expr{&ast.BinaryExpr{X: s.Lhs[0], Op: token.ADD, Y: s.Rhs[0]}}, under)
		}
		return g.assign(s.Lhs, s.Rhs, under)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && v.Values != nil {
				names := make([]ast.Expr, len(v.Names))
				for i, name := range v.Names {
					names[i] = name
				}
				if !g.assign(names, v.Values, under) {
					return false
				}
			}
		}
		return true
	}
	return false
}

func (g *guardFinder) assign(targets, values []ast.Expr, under origin) bool {
	if slices.ContainsFunc(values, g.doesWork) {
		return false
	}
	for i, target := range targets {
		value := values[min(i, len(values)-1)]
		from := max(under, g.originOf(value))
		root, indirect := g.rootVariable(target)
		id, whole := ast.Unparen(target).(*ast.Ident)
		v := g.origins[root]
		switch {
		case whole && id.Name == "_":
		case whole && g.declares(root):
			// Under a condition, the old value may still be there.
			if len(g.enclosing) == 0 {
				v = variable{allocatedHere: true, ownError: true}
			} else if g.info.Defs[id] != nil {
				v, from = variable{allocatedHere: true, ownError: true}, g.originOf(value)
			}
			g.origins[root] = variable{max(v.origin, from), v.allocatedHere && g.allocates(value), v.ownError && g.isOwnError(value, g.facts())}
		case g.declares(root) && (!indirect || v.allocatedHere):
			v.origin = max(v.origin, from)
			g.origins[root] = v
		case g.setsDefault(target):
		default:
			// Storing a constant in a field does not end the head, but a later check of that field
			// is no longer a check of the input.
			field, ok := ast.Unparen(target).(*ast.SelectorExpr)
			if !ok || !g.isConstant(value) {
				return false
			}
			g.origins[genericOrigin(g.info.Uses[field.Sel])] = variable{origin: workResult}
		}
	}
	return true
}

func (f *function) isConstant(e ast.Expr) bool {
	return f.info.Types[e].Value != nil || f.info.Types[e].IsNil()
}

// setsDefault reports whether a store supplies a default, as in "if b.m == nil { b.m = ... }".
func (g *guardFinder) setsDefault(target ast.Expr) bool {
	if len(g.enclosing) == 0 {
		return false
	}
	c := g.enclosing[len(g.enclosing)-1]
	return slices.ContainsFunc(c.branches[c.index].tests, func(test ast.Expr) bool { return g.findsUnset(test, target) })
}

// findsUnset reports whether a condition has the form "place == constant" or "place <= constant".
func (f *function) findsUnset(test, place ast.Expr) bool {
	c, ok := ast.Unparen(test).(*ast.BinaryExpr)
	return ok && (c.Op == token.EQL || c.Op == token.LEQ) && f.isConstant(c.Y) && types.ExprString(c.X) == types.ExprString(place)
}

// bookkeeping matches the methods that lock or log. They are recognised by name, since they often
// belong to an interface or to one of the project's own types.
var bookkeeping = regexp.MustCompile(`^(?i:r?(un)?lock)$|^Helper$|^(Log|Debug|Info|Warn|Warning|Trace)(f|ln|w|Context)?$|^Msgf?$`)

// mayPrecedeGuard reports whether a call that is made for its effect can come before a guard.
func (g *guardFinder) mayPrecedeGuard(call *ast.CallExpr) bool {
	if target := g.target(call); target != nil {
		if bookkeeping.MatchString(target.Name()) || target.Pkg() != nil && (target.Pkg().Path() == "log" || target.Pkg().Path() == "log/slog") {
			return true
		}
	}
	if name := g.targetName(call); name == "panic" || name == "(*sync.Once).Do" {
		return true
	}
	// A helper whose whole body is a head only checks or sets defaults. One with results is assumed
	// to do work.
	callee := g.callee(call)
	return callee != nil && callee.sig.Results().Len() == 0 && !slices.ContainsFunc(call.Args, g.doesWork) && callee.onlyChecks.get(func() bool {
		inner := callee.newGuardFinder()
		onlyChecks := inner.walk(callee.body.List, neutral)
		for obj := range inner.origins {
			if v, ok := obj.(*types.Var); ok && !callee.declares(v) {
				return false // it sets a field
			}
		}
		return onlyChecks
	})
}

// doesWork reports whether an expression visibly has an effect: it receives from a channel, copies,
// does I/O, calls a function parameter, or calls a method that changes its receiver.
func (g *guardFinder) doesWork(e ast.Expr) (doesWork bool) {
	inspect(e, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			doesWork = doesWork || n.Op == token.ARROW
		case *ast.CallExpr:
			v, _ := g.target(n).(*types.Var)
			root := g.changedBy(n)
			doesWork = doesWork || g.targetName(n) == "copy" || g.doesIO(n) || v != nil && v.Kind() == types.ParamVar ||
				root != nil && g.origins[root].origin == input && !g.origins[root].allocatedHere
		}
	})
	return doesWork
}

var ioPackages = []string{"bufio", "io", "net", "os", "syscall"}

// doesIO guesses whether a call does I/O. It must return an error, and either belong to an I/O
// package or be an interface method with arguments. The latter leaves out ctx.Err() and
// v.Validate().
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
	root, _ := f.rootVariable(method.X)
	return root
}

func (f *function) changesReceiver() (changes bool) {
	store := func(target ast.Expr) {
		root, indirect := f.rootVariable(target)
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
