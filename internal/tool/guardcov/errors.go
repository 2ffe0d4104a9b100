package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func isErrorType(t types.Type) bool {
	if basic, ok := t.(*types.Basic); t == nil || ok && basic.Kind() == types.UntypedNil {
		return false
	}
	_, tuple := t.(*types.Tuple)
	return !tuple && types.Implements(t, errorInterface)
}

// isErrorInterface reports whether a type is an interface that implements error. A variable of such
// a type carries errors, while one of a concrete type may be an ordinary value.
func isErrorInterface(t types.Type) bool { return types.IsInterface(t) && isErrorType(t) }

// errorIndex returns the place of the last error among results, or -1.
func errorIndex(results *types.Tuple) int {
	for i := results.Len() - 1; i >= 0; i-- {
		if isErrorType(results.At(i).Type()) {
			return i
		}
	}
	return -1
}

// facts are what is known of errors at some point of a function.
type facts struct {
	// origins is nil inside a helper. Whether a helper is given a callee's error is decided at its call.
	origins origins
	// own says, by the text of a variable or field, whether it holds an error that is
	// not nil and not a callee's.
	own map[string]bool
}

func (known facts) with(place ast.Expr, own bool) facts {
	changed := map[string]bool{}
	maps.Copy(changed, known.own)
	changed[types.ExprString(place)] = own
	return facts{known.origins, changed}
}

// after returns the facts that hold once a statement has run.
func (f *function) after(stmt ast.Stmt, known facts) facts {
	if stmt == nil {
		return known
	}
	inspect(stmt, func(n ast.Node) {
		set := func(target ast.Expr, values []ast.Expr, i int, surely bool) {
			if isErrorType(f.info.TypeOf(target)) {
				known = known.with(target, surely && f.isOwnError(values[min(i, len(values)-1)], known))
			}
		}
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				set(target, n.Rhs, i, n == stmt || f.isOwnError(target, known))
			}
		case *ast.ValueSpec:
			_, surely := stmt.(*ast.DeclStmt)
			for i, name := range n.Names {
				set(name, n.Values, i, surely && n.Values != nil)
			}
		}
	})
	return known
}

// assuming returns the facts that hold when a condition is true. After "b.err != nil", b.err counts
// as the function's own error, since having no earlier error is a precondition on the receiver.
func (f *function) assuming(condition ast.Expr, known facts) facts {
	c, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	switch {
	case ok && c.Op == token.LAND:
		return f.assuming(c.Y, f.assuming(c.X, known))
	case ok && c.Op == token.NEQ && f.info.Types[c.Y].IsNil() && isErrorType(f.info.TypeOf(c.X)):
		root, _ := f.rootVariable(c.X)
		if known.origins[root].origin == input {
			return known.with(c.X, true)
		}
	}
	return known
}

// requiresError reports whether a condition is "err == nil" on a parameter. That is the only check
// of an error parameter that counts as a precondition.
func (f *function) requiresError(condition ast.Expr) bool {
	c, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	return ok && c.Op == token.EQL && f.info.Types[c.Y].IsNil() && f.isErrorParameter(c.X)
}

func (f *function) isErrorParameter(e ast.Expr) bool {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, ok := f.info.Uses[id].(*types.Var)
	return ok && v.Kind() == types.ParamVar && isErrorType(v.Type())
}

func (f *function) returnsOwnError(s *ast.ReturnStmt, known facts) bool {
	i := errorIndex(f.sig.Results())
	switch {
	case i < 0:
		return false
	case len(s.Results) == 0:
		result := f.sig.Results().At(i)
		own, set := known.own[result.Name()]
		return own || !set && known.origins[result].ownError
	}
	return f.isOwnError(s.Results[min(i, len(s.Results)-1)], known)
}

// isOwnError reports whether an expression is an error that is not nil and not a callee's.
func (f *function) isOwnError(e ast.Expr, known facts) bool {
	e = ast.Unparen(e)
	if call, ok := e.(*ast.CallExpr); ok {
		return f.yieldsError(call) && f.makesError(call, known) || f.convertsToError(call, known)
	}
	if !isErrorType(f.info.TypeOf(e)) {
		return false
	}
	if f.allocates(e) {
		return !f.forwardsError([]ast.Expr{e}, known)
	}
	if own, set := known.own[types.ExprString(e)]; set {
		return own
	}
	if address, ok := e.(*ast.UnaryExpr); ok {
		return address.Op == token.AND
	}
	root, _ := f.rootVariable(e)
	if _, element := e.(*ast.IndexExpr); root == nil || element {
		return false
	}
	_, whole := e.(*ast.Ident)
	sentinel := root.Pkg() != nil && root.Parent() == root.Pkg().Scope()
	return sentinel || f.isConstant(e) || whole && known.origins[root].ownError
}

// yieldsError reports whether a call, and no conversion or builtin, has an error among its results.
func (f *function) yieldsError(call *ast.CallExpr) bool {
	if fun := f.info.Types[call.Fun]; fun.IsType() || fun.IsBuiltin() {
		return false
	}
	if results, ok := f.info.TypeOf(call).(*types.Tuple); ok {
		return errorIndex(results) >= 0
	}
	return isErrorType(f.info.TypeOf(call))
}

// convertsToError is isOwnError for a conversion, or for new.
func (f *function) convertsToError(call *ast.CallExpr, known facts) bool {
	t := f.info.TypeOf(call)
	if !isErrorType(t) || !f.info.Types[call.Fun].IsType() {
		return isErrorType(t) && f.allocates(call)
	}
	switch t.Underlying().(type) {
	case *types.Interface, *types.Pointer:
		return f.isOwnError(call.Args[0], known)
	}
	return !f.forwardsError(call.Args, known)
}

// makesError reports whether the purpose of a call is to construct an error: the callee always
// fails, or wraps an error that the caller made, or is named like fmt.Errorf.
func (f *function) makesError(call *ast.CallExpr, known facts) bool {
	if f.forwardsError(call.Args, known) {
		return false
	}
	if target := f.target(call); target != nil && (target.Name() == "Error" || strings.HasSuffix(strings.ToLower(target.Name()), "errorf")) && len(call.Args) > 0 {
		return true
	}
	callee := f.callee(call)
	return callee != nil && callee.ending().rejects() ||
		slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return f.isOwnError(arg, known) })
}

// forwardsError reports whether expressions carry an error that came from elsewhere: from a
// call, or in a parameter or variable that the function did not fill itself.
func (f *function) forwardsError(list []ast.Expr, known facts) (passes bool) {
	if known.origins == nil {
		return false
	}
	for _, e := range list {
		ast.Inspect(e, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.CallExpr:
				if f.yieldsError(n) {
					passes = passes || !f.makesError(n, known)
					return false
				}
			case *ast.Ident:
				v, ok := f.info.Uses[n].(*types.Var)
				passes = passes || ok && !v.IsField() && v.Kind() != types.RecvVar && isErrorInterface(v.Type()) && !f.isOwnError(n, known)
			}
			return !passes
		})
	}
	return passes
}
