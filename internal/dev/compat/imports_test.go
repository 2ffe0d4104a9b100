package compat

import (
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/base/source"
)

const importGraph = packages.NeedImports | packages.NeedDeps | packages.NeedModule

// linked returns all that a package imports, directly or not. Its tests do not count.
func linked(p *packages.Package) []*packages.Package {
	return slices.DeleteFunc(slices.Collect(packages.Postorder([]*packages.Package{p})), func(q *packages.Package) bool { return q == p })
}

// layers lists the folders of the module from the top down. A package may import only from its
// own layer and from those below. Package coverage is the public view of the engine's counts.
var layers = [][]string{
	{"cmd", "docs"},
	{"internal/tool"},
	{"mbt", "models"},
	{"internal/host"},
	{"internal/analysis"},
	{"internal/engine", "coverage"},
	{"internal/base"},
	{"internal/dev"},
}

// layerOf returns the index of a package's layer, or -1.
func layerOf(p *packages.Package) int {
	return slices.IndexFunc(layers, func(dirs []string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return within(p.PkgPath, module+"/"+dir) })
	})
}

func TestImportsRunDownwards(t *testing.T) {
	t.Parallel()
	for _, p := range load(t, importGraph, "./...") {
		name := short(p.PkgPath)
		if layerOf(p) < 0 {
			t.Errorf("%s is in none of the groups; see docs/architecture.md", name)
		}
		for _, q := range linked(p) {
			imported := short(q.PkgPath)
			switch {
			case layerOf(q) < 0:
			case layerOf(q) < layerOf(p):
				t.Errorf("%s imports %s, directly or not, which is in a group above it", name, imported)
			case within(imported, "internal/dev") && !within(name, "internal/dev"):
				t.Errorf("%s imports %s, which is only for Gombat's own tests", name, imported)
			case isInternal(name) && within(imported, "mbt"):
				t.Errorf("%s imports %s, which nothing under internal/ may", name, imported)
			}
		}
	}
}

// These imports would run downwards, but must not be made.
func TestPartsStayApart(t *testing.T) {
	t.Parallel()
	for _, rule := range []struct{ from, to, why string }{
		{"cmd/mbtrun", "internal/host/gotest", "mbtrun runs no model in its own process"},
		{"cmd/mbtrun", "internal/host/worker", "mbtrun runs no model in its own process"},
		{"internal/host/wire", "internal/analysis", "the protocol carries an analysis without knowing its types"},
		{"internal/tool/campaign", "internal/tool/replay", "replaying builds on campaigns"},
	} {
		for _, q := range linked(load(t, importGraph, "./"+rule.from)[0]) {
			if within(short(q.PkgPath), rule.to) {
				t.Errorf("%s imports %s, directly or not, but %s", rule.from, short(q.PkgPath), rule.why)
			}
		}
	}
}

// Naming what may be linked keeps out go-graphviz, cobra, zerolog, x/tools and whatever comes next.
func TestTheLibraryLinksFewModules(t *testing.T) {
	t.Parallel()
	allowed := []string{module, "github.com/agext/levenshtein", "github.com/aymanbagabas/go-udiff", "gopkg.in/yaml.v3"}
	for _, p := range load(t, importGraph, "./mbt/...", "./coverage/...", "./models/...") {
		for _, q := range linked(p) {
			if q.Module != nil && !slices.Contains(allowed, q.Module.Path) && q.Module.Path != bridges[short(p.PkgPath)] {
				t.Errorf("%s links %s into users' tests; \"go mod why %[2]s\" shows how", short(p.PkgPath), q.PkgPath)
			}
		}
	}
}

// The frames of a public package that is neither would be taken for the user's code.
func TestEveryPublicPackageIsEngineOrModel(t *testing.T) {
	t.Parallel()
	for _, p := range load(t, 0, "./...") {
		name := short(p.PkgPath)
		if !source.InEngine(name+"/x.go") && !within(name, "models") && !within(name, "docs") && p.Name != "main" {
			t.Errorf("add %s to source.InEngine", name)
		}
	}
}
