package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (r *rewriter) receive(n *ast.UnaryExpr) string {
	if n.Op != token.ARROW {
		return ""
	}
	hook := "Receive"
	if results, isTuple := r.Info.TypeOf(n).(*types.Tuple); isTuple {
		hook = "ReceiveOK"
		if _, isNamed := types.Unalias(results.At(1).Type()).(*types.Named); isNamed { // which a bool is not assignable to
			return "<-" + r.point(r.text(n.X), r.site("receive", n.Pos()))
		}
	}
	return fmt.Sprintf("%s.%s(%s, %s)", hooks, hook, r.text(n.X), r.site("receive", n.Pos()))
}

// selectStatement puts the statement in a switch, which declares the selection. A label then belongs to the
// switch, with the same effect.
func (r *rewriter) selectStatement(n *ast.SelectStmt) string {
	const selection = hooks + "Select"
	var cases strings.Builder
	hasDefault, hasSend, from := false, false, n.Pos()
	for _, statement := range n.Body.List {
		var operation ast.Node
		var replacement string
		switch comm := statement.(*ast.CommClause).Comm.(type) {
		case nil:
			hasDefault = true
			continue
		case *ast.SendStmt:
			hasSend, operation = true, comm
			replacement = fmt.Sprintf("<-%s.To(%s).Case(%s, %s)", hooks, r.text(comm.Chan), r.text(comm.Value), selection)
		case *ast.ExprStmt:
			operation = ast.Unparen(comm.X)
		case *ast.AssignStmt:
			operation = ast.Unparen(comm.Rhs[0])
		}
		if receive, ok := operation.(*ast.UnaryExpr); ok {
			replacement = fmt.Sprintf("<-%s.ReceiveCase(%s, %s)", hooks, selection, r.text(receive.X))
		}
		cases.WriteString(r.span(n, from, operation.Pos()) + r.endingAt(replacement, operation.Pos(), operation.End()))
		from = operation.End()
	}
	cases.WriteString(r.span(n, from, n.Body.Rbrace))
	separator := ";"
	if len(n.Body.List) == 0 {
		separator = ""
	}
	// The added case is never taken. It blocks so that the statement is terminating if it was before.
	decide := r.endingAt(fmt.Sprintf("/*line :%d:1*/%s case <-%s.Decide(): select {} ", r.Fset.Position(n.Pos()).Line, separator, selection), n.Body.Rbrace, n.Body.Rbrace)
	return fmt.Sprintf("switch %s := %s.Select(%s, %v, %v); { default: %s%s}}", selection, hooks, r.site("select", n.Pos()), hasDefault, hasSend, cases.String(), decide)
}

// rangeStatement makes a loop with three clauses. That would copy each iteration's own variables to the next,
// and so race with a goroutine that uses them. They are therefore declared in the body.
func (r *rewriter) rangeStatement(n *ast.RangeStmt) string {
	const loop = hooks + "Loop"
	var hook, operation string
	variables := []ast.Expr{n.Key, n.Value}
	switch r.underlying(n.X).(type) {
	case *types.Chan:
		hook, operation, variables = "RangeChannel", "receive", variables[:1]
	case *types.Map:
		hook, operation = "RangeMap", "range"
	default:
		return ""
	}
	var declared, pointers, targets, values []string
	for i, variable := range variables {
		name := fmt.Sprint(hooks, i)
		switch id, isName := variable.(*ast.Ident); {
		case variable == nil || isName && id.Name == "_":
			if hook == "RangeMap" {
				declared, pointers = append(declared, "_"), append(pointers, "nil")
				continue
			}
		case n.Tok == token.DEFINE && !r.ownVariables:
			name = id.Name
		default:
			targets, values = append(targets, r.text(variable)), append(values, name)
		}
		declared, pointers = append(declared, name), append(pointers, "&"+name)
	}
	header := fmt.Sprintf("for %s, %s := %s.%s(%s, %s); %s.Next(%s); ", loop, strings.Join(declared, ", "), hooks, hook, r.text(n.X), r.site(operation, n.Pos()), loop, strings.Join(pointers, ", "))
	if targets == nil {
		return r.endingAt(header, n.Pos(), n.Body.Pos()) + r.text(n.Body)
	}
	header += fmt.Sprintf("{ %s %s %s; ", strings.Join(targets, ", "), n.Tok, strings.Join(values, ", "))
	return r.endingAt(header, n.Pos(), n.Body.Pos()) + r.text(n.Body) + "}"
}

// goStatement wraps the function. One that is no value, such as a built-in or a generic function, is called
// from a closure, after the arguments have been evaluated.
func (r *rewriter) goStatement(n *ast.GoStmt) string {
	call, site := n.Call, r.site("go", n.Pos())
	function := r.text(call.Fun)
	if r.needsPoint(call) != "" { // the new goroutine begins with one
		function = r.inside(call.Fun)
	}
	if !r.Info.Types[call.Fun].IsBuiltin() && !r.isGeneric(call.Fun) {
		return fmt.Sprintf("go %s.Go(%s, %s)%s", hooks, function, site, r.span(call, call.Lparen, call.End()))
	}
	var evaluation string
	var arguments []string
	for i, argument := range call.Args {
		_, isTuple := r.Info.TypeOf(argument).(*types.Tuple)
		switch {
		case r.isConstant(argument) || r.Info.Types[argument].IsNil() || r.isGeneric(argument):
			arguments = append(arguments, r.text(argument))
		case isTuple || r.mayBeUntyped(argument):
			return "go " + r.inside(call)
		default:
			arguments = append(arguments, fmt.Sprint(hooks, i))
			evaluation += fmt.Sprintf("%s := %s; ", arguments[i], r.text(argument))
		}
	}
	if call.Ellipsis.IsValid() {
		arguments[len(arguments)-1] += "..."
	}
	return fmt.Sprintf("{ %sgo %s.Go(func() { defer %s(%s) }, %s)() }", evaluation, hooks, function, strings.Join(arguments, ", "), site)
}

// isGeneric reports whether an expression names a generic function, whose type arguments may be inferred.
func (r *rewriter) isGeneric(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return r.isGeneric(e.X)
	case *ast.IndexListExpr:
		return r.isGeneric(e.X)
	case *ast.SelectorExpr:
		return r.isGeneric(e.Sel)
	case *ast.Ident:
		_, isFunction := r.Info.Uses[e].(*types.Func)
		return isFunction && r.Info.Instances[e].Type != nil
	}
	return false
}

// mayBeUntyped reports whether an expression that is no constant may take its type from where it stands, as 1<<n does.
func (r *rewriter) mayBeUntyped(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op != token.AND && e.Op != token.ARROW && r.mayBeUntyped(e.X)
	case *ast.BinaryExpr:
		_, isNamed := types.Unalias(r.Info.TypeOf(e)).(*types.Named)
		return (e.Op == token.SHL || e.Op == token.SHR) && r.isConstant(e.X) || isNamed && e.Op.Precedence() == token.EQL.Precedence() || r.mayBeUntyped(e.X) || r.mayBeUntyped(e.Y)
	}
	return false
}

// deferStatement defers the point too, since the arguments are evaluated long before the call.
func (r *rewriter) deferStatement(n *ast.DeferStmt) string {
	operation := r.needsPoint(n.Call)
	if operation == "" {
		return ""
	}
	return fmt.Sprintf("defer %s%s; defer %s.Site(%s).Yield()", r.inside(n.Call.Fun), r.span(n.Call, n.Call.Fun.End(), n.End()), hooks, r.site(operation, n.Pos()))
}

// noteStores finds the map elements among the targets of an assignment whose keys may hold pointers.
func (r *rewriter) noteStores(targets ...ast.Expr) {
	for _, target := range targets {
		if index, ok := ast.Unparen(target).(*ast.IndexExpr); ok {
			_, isMap := r.underlying(index.X).(*types.Map)
			r.keys[index.Index] = isMap && r.mayHoldPointer(index.Index)
		}
	}
}

// noteKeys is noteStores for a literal.
func (r *rewriter) noteKeys(n *ast.CompositeLit) {
	if _, isMap := r.underlying(n).(*types.Map); !isMap {
		return
	}
	for _, element := range n.Elts {
		key := element.(*ast.KeyValueExpr).Key
		literal, isLiteral := key.(*ast.CompositeLit)
		r.keys[key] = r.mayHoldPointer(key) && (!isLiteral || literal.Type != nil)
	}
}

func (r *rewriter) mayHoldPointer(e ast.Expr) bool {
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		switch t := t.Underlying().(type) {
		case *types.Basic:
			return t.Kind() == types.UnsafePointer
		case *types.Array:
			return holds(t.Elem())
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holds(field.Type()) })
		}
		return true
	}
	_, isTuple := r.Info.TypeOf(e).(*types.Tuple)
	return !r.isConstant(e) && !r.Info.Types[e].IsNil() && !isTuple && holds(r.Info.TypeOf(e))
}
