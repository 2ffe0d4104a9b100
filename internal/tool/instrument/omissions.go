package instrument

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
)

// noteOmissions names the packages that the rewritten ones import, and that synchronise but are not rewritten.
// The scheduler never preempts a call of such a package, so a run would pass without having tested it.
func (j *job) noteOmissions(loaded []*packages.Package) {
	const mostNamed = 8
	files := map[string][]string{}
	for _, p := range loaded {
		for path, imported := range p.Imports {
			// The external tests of a package are rewritten with it, and only its generated main imports them.
			if imported.Module != nil && !slices.Contains(j.Packages, strings.TrimSuffix(path, "_test")) && !servesTests(path) {
				files[path] = imported.GoFiles
			}
		}
	}
	omitted := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(path string) bool { return !slices.ContainsFunc(files[path], synchronises) })
	if len(omitted) > 0 {
		j.Notes = append(j.Notes, "the scheduler cannot preempt these imports, which use goroutines or locks; add any that you test to the patterns: "+text.List(omitted, mostNamed))
	}
}

// servesTests reports whether a package is Gombat's or testify's, which most tests import and none is about.
func servesTests(path string) bool {
	rest, ours := strings.CutPrefix(path, strings.TrimSuffix(source.PublicPackage, "mbt"))
	return ours && (source.InEngine(rest+"/") || strings.HasPrefix(rest, "models/")) || strings.HasPrefix(path, "github.com/stretchr/testify/")
}

// synchronises reports whether a file seems to use goroutines, channels, locks or atomics. A sync.Pool and a
// sync.Once do not count, since much sequential code has those.
func synchronises(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil { // the build will report it
		return false
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt, *ast.ChanType:
			return true
		case *ast.SelectorExpr:
			pkg, _ := node.X.(*ast.Ident)
			if pkg != nil && (pkg.Name == "atomic" || pkg.Name == "sync" && node.Sel.Name != "Pool" && !strings.HasPrefix(node.Sel.Name, "Once")) {
				return true
			}
		}
	}
	return false
}
