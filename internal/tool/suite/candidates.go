package suite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// candidates returns the top-level tests of a package that may call mbt.Run, so that the others need
// never run. It compares only names, and includes a test when in doubt. A declaration may call Run
// if it mentions Run, a package among users, or another declaration that may.
func candidates(p *listed, users map[string]string) ([]string, error) {
	mentionedBy := map[string][]string{}
	var tests, suspects []string
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		leadsOut := callsOut(file, users)
		for _, decl := range file.Decls {
			declared := declaredBy(decl)
			ast.Inspect(decl, func(n ast.Node) bool {
				if id, ok := n.(*ast.Ident); ok {
					mentionedBy[id.Name] = append(mentionedBy[id.Name], declared...)
				}
				if leadsOut(n) {
					suspects = append(suspects, declared...)
				}
				return true
			})
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && strings.HasSuffix(name, "_test.go") && strings.HasPrefix(f.Name.Name, "Test") && f.Name.Name != "TestMain" {
				tests = append(tests, f.Name.Name)
			}
		}
	}
	may := map[string]bool{}
	for ; len(suspects) > 0; suspects = suspects[1:] {
		if name := suspects[0]; !may[name] {
			may[name], suspects = true, append(suspects, mentionedBy[name]...)
		}
	}
	// What runs before the tests may leave them a function to call under any name.
	if !may["init"] && !may["TestMain"] && !may["_"] {
		tests = slices.DeleteFunc(tests, func(test string) bool { return !may[test] })
	}
	if len(tests) == 0 {
		return nil, nil
	}
	return tests, nil
}

// callsOut returns a function that reports whether an expression of a file may reach Run in another
// package.
func callsOut(file *ast.File, users map[string]string) func(ast.Node) bool {
	imported := map[string]string{} // paths, by the names under which they lead to Run
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		name := users[path]
		if path == mbtPath {
			name = "mbt"
		}
		if name != "" && spec.Name != nil {
			name = spec.Name.Name
		}
		imported[name] = path
	}
	return func(n ast.Node) bool {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok {
			return imported["."] != ""
		}
		pkg, ok := selector.X.(*ast.Ident)
		return ok && imported[pkg.Name] != "" && (imported[pkg.Name] != mbtPath || selector.Sel.Name == "Run" || selector.Sel.Name == "Check")
	}
}

// declaredBy returns the names that a declaration gives. A method also stands for its
// type, whose methods a test suite finds by reflection.
func declaredBy(decl ast.Decl) []string {
	var names []string
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		names = append(names, decl.Name.Name)
		if decl.Recv != nil {
			ast.Inspect(decl.Recv.List[0].Type, func(n ast.Node) bool {
				if id, ok := n.(*ast.Ident); ok {
					names = append(names, id.Name)
				}
				return true
			})
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	return names
}
