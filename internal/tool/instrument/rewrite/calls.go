package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// siteMethods has the functions that a method of hooks.Site replaces, with the same signature.
var siteMethods = map[string]string{
	"time.Sleep": "Sleep", "time.After": "After", "time.Tick": "Tick", "time.NewTimer": "NewTimer", "time.NewTicker": "NewTicker",
	"time.AfterFunc": "AfterFunc", "context.AfterFunc": "ContextAfterFunc", "runtime.Gosched": "Gosched",
	"testing/synctest.Wait": "Wait", "hash/maphash.MakeSeed": "MakeSeed",
}

// genericHooks has the generic functions that a hook replaces, with type arguments that suit them.
var genericHooks = map[string][2]string{
	"maps.All": {"MapAll", "[map[int]int]"}, "maps.Keys": {"MapKeys", "[map[int]int]"}, "maps.Values": {"MapValues", "[map[int]int]"},
	"math/rand/v2.N": {"RandN", "[int]"},
}

// wrappers has the methods that hooks has too, with the hook that wraps their receiver.
var wrappers = map[string]string{
	"(*sync.WaitGroup).Add": "WaitGroup", "(*sync.WaitGroup).Done": "WaitGroup", "(*sync.WaitGroup).Go": "WaitGroup",
	"(*sync.Pool).Get": "Pool", "(*sync.Pool).Put": "Pool", "(*sync.Map).Range": "SyncMap",
	"(*time.Timer).Stop": "Timer", "(*time.Timer).Reset": "Timer", "(*time.Ticker).Stop": "Ticker", "(*time.Ticker).Reset": "Ticker",
}

// call rewrites a call whose function stays in place.
func (r *rewriter) call(n *ast.CallExpr) string {
	if operation := r.needsPoint(n); operation != "" {
		return r.callAfterPoint(n, r.site(operation, n.Lparen))
	}
	f := typeutil.StaticCallee(r.Info, n)
	if f == nil {
		return ""
	}
	switch name := f.FullName(); {
	case name == "sync.OnceFunc", name == "sync.OnceValue", name == "sync.OnceValues":
		return fmt.Sprintf("%s.%s(%s, %s)", hooks, f.Name(), r.inside(n), r.site(f.Name(), n.Pos()))
	case strings.HasPrefix(name, "context.WithTimeout"), strings.HasPrefix(name, "context.WithDeadline"):
		return fmt.Sprintf("%s.Deadline(%s)", hooks, r.inside(n))
	case strings.HasPrefix(name, "context.WithCancel"):
		return fmt.Sprintf("%s.Cancelable(%s)", hooks, r.inside(n))
	case r.RuntimeRandom[f]:
		return fmt.Sprintf("%s.Random(%s, %s)", hooks, r.inside(n), r.site("random", n.Pos()))
	case genericHooks[name][0] != "":
		function := r.original(n.Fun.Pos(), n.Fun.End())
		if strings.Contains(function, "[") {
			return ""
		}
		r.replaced[function+genericHooks[name][1]] = true
		operation := map[string]string{"maps": "range", "rand": "random"}[f.Pkg().Name()]
		return fmt.Sprintf("%s.%s(%s, %s)", hooks, genericHooks[name][0], r.text(n.Args[0]), r.site(operation, n.Pos()))
	}
	return ""
}

// needsPoint returns the name of a call's operation if all that it needs is a point before it, or else "".
func (r *rewriter) needsPoint(n *ast.CallExpr) string {
	switch f := typeutil.Callee(r.Info, n).(type) {
	case *types.Builtin:
		if f.Name() != "close" && f.Name() != "len" {
			return ""
		}
		if _, isChannel := r.underlying(n.Args[0]).(*types.Chan); isChannel {
			return f.Name()
		}
	case *types.Func:
		if isAtomic(f) {
			return f.Name()
		}
	}
	named, isNamed := types.Unalias(r.Info.TypeOf(n.Fun)).(*types.Named)
	if isNamed && !r.Info.Types[n.Fun].IsType() && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "context" {
		return "cancel"
	}
	return ""
}

// atomicMethods has the names of those that an atomic, a sync.Map or a WaitGroup may stand behind in an interface.
var atomicMethods = strings.Fields("Load Store Add Swap CompareAndSwap CompareAndDelete LoadOrStore LoadAndDelete Delete")

// isAtomic reports whether a function synchronises, or may, but never blocks.
func isAtomic(f *types.Func) bool {
	name := f.FullName()
	return f.Pkg() != nil && f.Pkg().Path() == "sync/atomic" || strings.HasPrefix(name, "(*sync.Map).") && wrappers[name] == "" ||
		name == "(context.Context).Err" || name == "context.Cause" ||
		isOfInterface(f) && slices.Contains(atomicMethods, f.Name())
}

func isOfInterface(f *types.Func) bool {
	return f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// callAfterPoint puts the point after the last operand that may have points of its own.
func (r *rewriter) callAfterPoint(n *ast.CallExpr, site string) string {
	function, arguments := r.inside(n.Fun), make([]string, len(n.Args))
	last := -1
	for i, argument := range n.Args {
		arguments[i] = r.text(argument)
		if _, isTuple := r.Info.TypeOf(argument).(*types.Tuple); !isTuple && r.hasEffects(argument) {
			last = i
		}
	}
	f, isFunction := typeutil.Callee(r.Info, n).(*types.Func)
	if isFunction && strings.HasPrefix(f.FullName(), "(*sync.Map).") && len(n.Args) == 2 && r.mayHoldPointer(n.Args[0]) {
		arguments[0] = fmt.Sprintf("%s.Key(%s)", hooks, arguments[0])
	}
	selector, _ := ast.Unparen(n.Fun).(*ast.SelectorExpr)
	switch selection := r.Info.Selections[selector]; {
	case last >= 0 && r.mayBeUntyped(n.Args[last]) && isBasic(r.Info.TypeOf(n.Args[last])):
		arguments[last] = fmt.Sprintf("%s.Point[%s](%s, %s)", hooks, r.Info.TypeOf(n.Args[last]).Underlying(), arguments[last], site)
	case last >= 0 && !r.mayBeUntyped(n.Args[last]):
		arguments[last] = r.point(arguments[last], site)
	case r.Info.Types[n.Fun].IsBuiltin():
		arguments[0] = r.point(arguments[0], site)
	case isFunction && selection != nil && selection.Kind() == types.MethodVal:
		function = r.point(r.receiver(selector), site) + "." + selector.Sel.Name
	case isFunction && len(n.Args) == f.Signature().Params().Len() && len(n.Args) > 0 && !r.Info.Types[n.Args[0]].IsNil():
		arguments[0] = r.point(arguments[0], site)
	default:
		function = r.point(function, site)
	}
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

func isBasic(t types.Type) bool {
	_, basic := types.Unalias(t).(*types.Basic)
	return basic
}

// hasEffects reports whether an expression calls a function or receives.
func (r *rewriter) hasEffects(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			found = found || !r.Info.Types[n.Fun].IsType() && !r.isConstant(n)
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.FuncLit:
			return false
		}
		return !found
	})
	return found
}

// receiver returns the operand of a method's selector, or its address if the method may need that.
func (r *rewriter) receiver(n *ast.SelectorExpr) string {
	operand := r.Info.Types[n.X]
	if _, isPointer := operand.Type.Underlying().(*types.Pointer); !isPointer && !types.IsInterface(operand.Type) && operand.Addressable() {
		return "&" + r.text(n.X)
	}
	return r.text(n.X)
}

// selector rewrites the use of a method or of another package's function, whether or not that is called.
func (r *rewriter) selector(n *ast.SelectorExpr) string {
	selection := r.Info.Selections[n]
	if selection == nil {
		return r.function(n, n.Sel)
	}
	method, isMethod := selection.Obj().(*types.Func)
	if !isMethod {
		return ""
	}
	name, site := method.Name(), r.site(method.Name(), n.Sel.Pos())
	switch hook := wrappers[method.FullName()]; {
	case isAtomic(method): // call has seen to those that are called
		return fmt.Sprintf("%s.Func(%s, %s)", hooks, r.inside(n), site)
	case selection.Kind() == types.MethodExpr:
		if mayBlockOrWake(method) && !strings.HasPrefix(name, "Try") && name != "Do" {
			return fmt.Sprintf("%s.Method(%s, %s.Receiver.%s, %s)", hooks, r.inside(n), hooks, name, site)
		}
	case mayBlockOrWake(method):
		if name == "Do" && !isOfInterface(method) && r.isGlobal(n.X) {
			name = "DoGlobal"
		}
		if r.UsesTryLock && strings.HasSuffix(name, "Unlock") {
			name = "YieldAnd" + name
		}
		return fmt.Sprintf("%s.On(%s, %s).%s", hooks, r.ownerOf(n, selection, r.receiver(n)), site, name)
	case hook != "":
		if owner := r.ownerOf(n, selection, ""); owner != "" {
			return fmt.Sprintf("%s.%s(%s, %s).%s", hooks, hook, owner, site, name)
		}
	}
	return ""
}

// mayBlockOrWake reports whether hooks.Receiver has a method: one of package sync, or of an interface that
// such a type may stand behind.
func mayBlockOrWake(method *types.Func) bool {
	signature := method.Signature()
	if !isOfInterface(method) && !strings.HasPrefix(method.FullName(), "(*sync.") {
		return false
	}
	switch results := signature.Results(); method.Name() {
	case "Do":
		return signature.Params().Len() == 1 && results.Len() == 0 && types.Identical(signature.Params().At(0).Type(), types.NewSignatureType(nil, nil, nil, nil, nil, false))
	case "Lock", "Unlock", "RLock", "RUnlock", "Wait", "Signal", "Broadcast":
		return signature.Params().Len() == 0 && results.Len() == 0
	case "TryLock", "TryRLock":
		return signature.Params().Len() == 0 && results.Len() == 1 && types.Identical(results.At(0).Type(), types.Typ[types.Bool])
	}
	return false
}

// ownerOf returns a pointer or an interface for the value that declares a selected method, which may be an
// embedded field. It returns otherwise if this package cannot name that.
func (r *rewriter) ownerOf(n *ast.SelectorExpr, selection *types.Selection, otherwise string) string {
	path, owner, indices := "", selection.Recv(), selection.Index()
	for _, i := range indices[:len(indices)-1] {
		if pointer, ok := owner.Underlying().(*types.Pointer); ok {
			owner = pointer.Elem()
		}
		field := owner.Underlying().(*types.Struct).Field(i)
		path, owner = path+"."+field.Name(), field.Type()
		if !field.Exported() && field.Pkg() != r.Types {
			return otherwise
		}
	}
	if _, isPointer := owner.Underlying().(*types.Pointer); isPointer || types.IsInterface(owner) {
		return r.text(n.X) + path
	}
	return "&" + r.text(n.X) + path
}

// isGlobal reports whether an expression is a package-level variable, or a field within one.
func (r *rewriter) isGlobal(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if selection := r.Info.Selections[e]; selection != nil {
			return r.isGlobal(e.X)
		}
		return r.isGlobal(e.Sel)
	case *ast.Ident:
		variable := r.Info.Uses[e]
		return variable != nil && variable.Pkg() != nil && variable.Parent() == variable.Pkg().Scope()
	}
	return false
}

// function rewrites the name of a package-level function, which is the whole of n or its end.
func (r *rewriter) function(n ast.Expr, id *ast.Ident) (replacement string) {
	f, isFunction := r.Info.Uses[id].(*types.Func)
	if !isFunction || f.Pkg() == nil || f.Signature().Recv() != nil || f.Signature().TypeParams() != nil {
		return ""
	}
	source := map[string]string{"math/rand": "RandV1", "math/rand/v2": "Rand"}[f.Pkg().Path()]
	switch method := siteMethods[f.FullName()]; {
	case method != "":
		operation := f.Name()
		if method == "MakeSeed" {
			operation = "random"
		}
		replacement = fmt.Sprintf("%s.Site(%s).%s", hooks, r.site(operation, n.Pos()), method)
	case source != "" && !strings.HasPrefix(f.Name(), "New") && f.Name() != "Seed" && f.Name() != "Read":
		replacement = fmt.Sprintf("%s.Site(%s).%s().%s", hooks, r.site("random", n.Pos()), source, f.Name())
	default:
		return ""
	}
	r.replaced[r.original(n.Pos(), n.End())] = true
	return replacement
}
