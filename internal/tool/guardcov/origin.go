package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An origin says where a value comes from. An expression has the greatest origin among its parts.
type origin int

const (
	neutral    origin = iota // constants, globals and what a literal captures
	input                    // the arguments and the receiver
	workResult               // the outcome of work: another function's error and what came with it, or a field just set
)

// origins holds what is known of each variable and field in a function's head.
type origins map[types.Object]variable

type variable struct {
	origin        origin
	allocatedHere bool // it points to what the function itself made
	ownError      bool // it holds an error that the function itself made
}

func (g *guardFinder) originOf(list ...ast.Expr) origin {
	o := neutral
	for _, e := range list {
		if e == nil {
			continue
		}
		// Function literals are entered too, for calls such as slices.ContainsFunc.
		for n := range ast.Preorder(e) {
			switch n := n.(type) {
			case *ast.Ident:
				o = max(o, g.origins[genericOrigin(g.info.Uses[n])].origin)
			case *ast.CallExpr:
				if g.yieldsError(n) {
					return workResult
				}
			}
		}
	}
	return o
}

// genericOrigin gives a field of a generic type one identity in all its methods.
func genericOrigin(obj types.Object) types.Object {
	if v, ok := obj.(*types.Var); ok {
		return v.Origin()
	}
	return obj
}

// facts returns what is known of errors at this point of the head.
func (g *guardFinder) facts() facts { return facts{origins: g.origins} }

// rootVariable returns the variable at the root of an expression such as a.b[i], or nil. indirect
// reports whether the path goes through a pointer, a slice or a map.
func (f *function) rootVariable(e ast.Expr) (root types.Object, indirect bool) {
	for {
		switch x := ast.Unparen(e).(type) {
		case *ast.Ident:
			return f.info.ObjectOf(x), indirect
		case *ast.SelectorExpr:
			selection := f.info.Selections[x]
			if selection == nil {
				return f.info.Uses[x.Sel], indirect
			}
			e, indirect = x.X, indirect || selection.Indirect()
		case *ast.IndexExpr:
			_, array := f.info.TypeOf(x.X).Underlying().(*types.Array)
			e, indirect = x.X, indirect || !array
		case *ast.StarExpr:
			e, indirect = x.X, true
		default:
			return nil, true
		}
	}
}

// allocates reports whether an expression makes something new.
func (f *function) allocates(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && f.allocates(e.X)
	case *ast.CallExpr:
		name := f.targetName(e)
		return name == "new" || name == "make"
	}
	return false
}
