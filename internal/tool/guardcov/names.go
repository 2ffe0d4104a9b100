package guardcov

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// functionsOf returns a package's functions and literals, named as a stack trace of its
// tests would name them if nothing were inlined.
func (prog *program) functionsOf(p *packages.Package) []*function {
	var all []*function
	// addLiterals numbers the literals directly within root.
	var addLiterals func(root, declared ast.Node, stem string, count *int)
	addLiterals = func(root, declared ast.Node, stem string, count *int) {
		ast.Inspect(root, func(n ast.Node) bool {
			lit, ok := n.(*ast.FuncLit)
			if ok {
				*count++
				f := prog.literal(p, lit)
				f.name, f.declared = fmt.Sprint(stem, *count), declared
				if declared == nil {
					f.declared = lit
				}
				all = append(all, f)
				addLiterals(lit.Body, f.declared, f.name+".", new(int))
			}
			return !ok
		})
	}
	inits, globals := 0, 0
	for _, file := range sourceFiles(p) {
		for _, decl := range file.Decls {
			d, ok := decl.(*ast.FuncDecl)
			if !ok {
				addLiterals(decl, nil, "init.func", &globals)
				continue
			}
			if !runnable(d) {
				continue
			}
			f := prog.callees[p.TypesInfo.Defs[d.Name]]
			f.name, f.declared = declaredName(d.Name.Name, f.sig), d
			if d.Recv == nil && d.Name.Name == "init" {
				f.name = fmt.Sprint(f.name, ".", inits)
				inits++
			}
			all = append(all, f)
			addLiterals(d.Body, d, f.name+".func", new(int))
		}
	}
	return all
}

// symbolPath returns an import path as the runtime writes it before a function's name.
func symbolPath(importPath string) string {
	dir, last := path.Split(importPath)
	return dir + strings.ReplaceAll(last, ".", "%2e")
}

func runnable(d *ast.FuncDecl) bool { return d.Body != nil && d.Name.Name != "_" }

// sourceFiles leaves out the files that cgo adds. Those that it rewrites begin with a
// //line directive that names the original.
func sourceFiles(p *packages.Package) []*ast.File {
	return slices.DeleteFunc(slices.Clone(p.Syntax), func(file *ast.File) bool {
		return !slices.Contains(p.GoFiles, p.Fset.File(file.Package).Name()) &&
			!slices.Contains(p.GoFiles, p.Fset.Position(file.Package).Filename)
	})
}

func declaredName(name string, sig *types.Signature) string {
	if sig.Recv() == nil {
		if sig.TypeParams().Len() > 0 {
			return name + "[...]"
		}
		return name
	}
	receiver, format := types.Unalias(sig.Recv().Type()), "%s.%s"
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver, format = types.Unalias(pointer.Elem()), "(*%s).%s"
	}
	typeName := receiver.(*types.Named).Obj().Name()
	if sig.RecvTypeParams().Len() > 0 {
		typeName += "[...]"
	}
	return fmt.Sprintf(format, typeName, name)
}
