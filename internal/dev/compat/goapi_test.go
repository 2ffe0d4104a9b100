package compat

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// bridges maps each adapter package to the one dependency whose types its API may use.
var bridges = map[string]string{"mbt/fsmmodel": "github.com/looplab/fsm"}

func isInternal(path string) bool { return strings.Contains("/"+path+"/", "/internal/") }

func TestListingOfTheGoAPI(t *testing.T) {
	t.Parallel()
	var public, features []string
	for _, p := range load(t, 0, "./...") {
		// Only rewritten code calls mbt/hooks, and the packages under docs are the manual's SUTs.
		if path := short(p.PkgPath); p.Name != "main" && !isInternal(path) && path != "mbt/hooks" && !within(path, "docs") {
			public = append(public, p.PkgPath)
		}
	}
	for _, p := range load(t, packages.NeedTypes, public...) {
		l := &lister{t: t, pkg: p.Types}
		for _, name := range p.Types.Scope().Names() {
			l.current = p.Types.Scope().Lookup(name)
			if l.current.Exported() {
				l.object()
			}
		}
		features = append(features, l.features...)
	}
	checkListing(t, "api/go.txt", features)
}

// A lister writes a line for each thing in a package that a program can rely on, in the
// manner of Go's api/go1.txt. Names of parameters are left out, since they may change.
type lister struct {
	t        *testing.T
	pkg      *types.Package
	current  types.Object
	features []string
}

func (l *lister) add(format string, args ...any) {
	l.features = append(l.features, "pkg "+short(l.pkg.Path())+", "+fmt.Sprintf(format, args...))
}

func (l *lister) object() {
	switch o := l.current.(type) {
	case *types.Const:
		l.add("const %s %s = %s", o.Name(), l.spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", o.Name(), l.spell(o.Type()))
	case *types.Func:
		l.add("func %s%s%s", o.Name(), l.typeParams(o.Signature().TypeParams()), l.signature(o.Signature()))
	case *types.TypeName:
		if alias, ok := o.Type().(*types.Alias); ok {
			l.add("type %s%s = %s", o.Name(), l.typeParams(alias.TypeParams()), l.spell(alias.Rhs()))
		} else {
			l.named(o.Type().(*types.Named))
		}
	}
}

func (l *lister) named(n *types.Named) {
	name := n.Obj().Name()
	head := "type " + name + l.typeParams(n.TypeParams())
	switch u := n.Underlying().(type) {
	case *types.Struct:
		l.add("%s struct", head)
		if types.Comparable(n) {
			l.add("%s struct, comparable", head)
		}
		l.fields(head, n, u, map[*types.Struct]bool{})
	case *types.Interface:
		l.iface(head, u)
		return
	default:
		l.add("%s %s", head, l.spell(u))
	}
	// Both method sets are listed, with what is promoted, so that neither can shrink.
	for receiver, of := range map[string]types.Type{name: n, "*" + name: types.NewPointer(n)} {
		for m := range types.NewMethodSet(of).Methods() {
			if m.Obj().Exported() {
				l.add("method (%s) %s%s", receiver, m.Obj().Name(), l.signature(m.Type().(*types.Signature)))
			}
		}
	}
}

// fields lists the fields of s that can be selected from outer, which is s or embeds it.
func (l *lister) fields(head string, outer types.Type, s *types.Struct, seen map[*types.Struct]bool) {
	seen[s] = true
	for f := range s.Fields() {
		if found, path, _ := types.LookupFieldOrMethod(outer, true, nil, f.Name()); f.Exported() && found == f && len(path) == 1 {
			l.add("%s struct, %s %s", head, f.Name(), l.spell(f.Type()))
		} else if f.Exported() && found == f {
			l.add("%s struct, promoted %s %s", head, f.Name(), l.spell(f.Type()))
		}
		inner := f.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if inner, ok := inner.(*types.Struct); ok && f.Embedded() && !seen[inner] {
			l.fields(head, outer, inner, seen)
		}
	}
}

// iface names all methods in one line, unless the interface is sealed: one more method would
// break the types that implement it.
func (l *lister) iface(head string, u *types.Interface) {
	var names []string
	for m := range u.Methods() {
		if m.Exported() {
			names = append(names, m.Name())
			l.add("%s interface, %s%s", head, m.Name(), l.signature(m.Signature()))
		}
	}
	switch {
	case !u.IsMethodSet():
		l.add("%s %s", head, l.spell(u))
	case len(names) < u.NumMethods():
		l.add("%s interface, sealed", head)
	default:
		l.add("%s interface { %s }", head, strings.Join(names, ", "))
	}
}

func (l *lister) typeParams(list *types.TypeParamList) string {
	var params []string
	for p := range list.TypeParams() {
		params = append(params, l.spell(p)+" "+l.spell(p.Constraint()))
	}
	return bracketed(params)
}

func bracketed(items []string) string {
	if items == nil {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (l *lister) signature(s *types.Signature) string {
	var params, results []string
	for v := range s.Params().Variables() {
		params = append(params, l.spell(v.Type()))
	}
	for v := range s.Results().Variables() {
		results = append(results, l.spell(v.Type()))
	}
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	result := strings.Join(results, ", ")
	if len(results) > 1 {
		result = "(" + result + ")"
	}
	return strings.TrimSpace("(" + strings.Join(params, ", ") + ") " + result)
}

// spell writes a type that users see, and fails the test if the type is internal or belongs to a dependency.
func (l *lister) spell(of types.Type) string {
	switch of := types.Unalias(of).(type) {
	case *types.TypeParam:
		return fmt.Sprint("$", of.Index())
	case *types.Signature:
		return "func" + l.signature(of)
	case *types.Pointer:
		return "*" + l.spell(of.Elem())
	case *types.Slice:
		return "[]" + l.spell(of.Elem())
	case *types.Map:
		return "map[" + l.spell(of.Key()) + "]" + l.spell(of.Elem())
	case *types.Named:
		var args []string
		for arg := range of.TypeArgs().Types() {
			args = append(args, l.spell(arg))
		}
		name := of.Obj()
		if name.Pkg() != nil && !name.Exported() {
			l.t.Errorf("%s.%s shows the unexported type %s, whose fields and methods users could rely on unlisted", l.pkg.Name(), l.current.Name(), name.Name())
		}
		if name.Pkg() == nil || name.Pkg() == l.pkg {
			return name.Name() + bracketed(args)
		}
		return l.qualify(name.Pkg()) + "." + name.Name() + bracketed(args)
	default:
		return strings.ReplaceAll(types.TypeString(of, l.qualify), "interface{}", "any")
	}
}

func (l *lister) qualify(p *types.Package) string {
	host, _, _ := strings.Cut(p.Path(), "/")
	foreign := strings.Contains(host, ".") && !slices.ContainsFunc([]string{module, bridges[short(l.pkg.Path())]}, func(dir string) bool { return within(p.Path(), dir) })
	if foreign || isInternal(p.Path()) {
		l.t.Errorf("%s.%s shows a type of %s, which could then never change; wrap it", l.pkg.Name(), l.current.Name(), p.Path())
	}
	return short(p.Path())
}
