package guardcov

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An origin says where a value comes from. That of an expression is the greatest of its parts'.
type origin int

const (
	neutral origin = iota // constants, globals and what a literal captures
	input                 // the arguments and the receiver
	foreign               // the outcome of work: another function's error and what came with it, or a field just set
)

// origins has what a head knows of variables and fields.
type origins map[types.Object]variable

type variable struct {
	origin origin
	fresh  bool // it points to what the function itself made
	made   bool // it holds an error that the function itself made
}

func (h *head) originOf(list ...ast.Expr) origin {
	o := neutral
	for _, e := range list {
		if e == nil {
			continue
		}
		// Literals are included, for slices.ContainsFunc and its like.
		for n := range ast.Preorder(e) {
			switch n := n.(type) {
			case *ast.Ident:
				o = max(o, h.origins[unspecialised(h.info.Uses[n])].origin)
			case *ast.CallExpr:
				if h.yieldsError(n) {
					return foreign
				}
			}
		}
	}
	return o
}

// unspecialised gives a field of a generic type one identity in all its methods.
func unspecialised(obj types.Object) types.Object {
	if v, ok := obj.(*types.Var); ok {
		return v.Origin()
	}
	return obj
}

// facts returns what is known of errors at this point of the head.
func (h *head) facts() facts { return facts{origins: h.origins} }

// place returns the variable from which an expression is reached, or nil, and whether
// the way leads through a pointer, slice or map.
func (f *function) place(e ast.Expr) (root types.Object, indirect bool) {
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
