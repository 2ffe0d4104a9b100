package compat

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const importGraph = packages.NeedImports | packages.NeedDeps | packages.NeedModule

// linked returns all that a package imports, directly or not. Its tests do not count.
func linked(p *packages.Package) []*packages.Package {
	return slices.DeleteFunc(slices.Collect(packages.Postorder([]*packages.Package{p})), func(q *packages.Package) bool { return q == p })
}

// rows reads the table of docs/architecture.md: the folders that each row names, from the top.
func rows(t *testing.T) (table [][]string) {
	for _, row := range regexp.MustCompile("(?m)^\\| (`[^|]*)\\|").FindAllStringSubmatch(read(t, root, "docs/architecture.md"), -1) {
		table = append(table, strings.Fields(strings.NewReplacer("/`", "", "`", "", ",", " ").Replace(row[1])))
	}
	return table
}

func TestImportsRunDownwards(t *testing.T) {
	t.Parallel()
	table := rows(t)
	// A package stands where the nearest folder at or above it does; -1 is nowhere.
	rowOf := func(p *packages.Package) int {
		found, longest := -1, 0
		for i, dirs := range table {
			for _, dir := range dirs {
				if within(p.PkgPath, module+"/"+dir) && len(dir) > longest {
					found, longest = i, len(dir)
				}
			}
		}
		return found
	}
	for _, p := range load(t, importGraph, "./...") {
		name := short(p.PkgPath)
		if rowOf(p) < 0 && !isInternal(name) {
			t.Errorf("%s is not in the table of docs/architecture.md", name)
		}
		for _, q := range linked(p) {
			if isInternal(name) && within(q.PkgPath, module+"/mbt") {
				t.Errorf("%s imports %s, which nothing under internal/ may", name, short(q.PkgPath))
			} else if 0 <= rowOf(q) && rowOf(q) < rowOf(p) {
				t.Errorf("%s imports %s, directly or not, which stands above it in docs/architecture.md", name, short(q.PkgPath))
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
