package compat

import (
	"go/ast"
	"go/constant"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestListingOfTheKeysOfYAMLFiles(t *testing.T) {
	t.Parallel()
	source := map[string]*packages.Package{}
	for _, p := range load(t, packages.NeedSyntax|packages.NeedTypes|packages.NeedTypesInfo, "./internal/tool/campaign", "./internal/engine/trace") {
		source[p.Name] = p
	}
	var features []string
	for _, table := range []struct{ pkg, variable, prefix string }{
		{"campaign", "topKeys", "campaign file, ."},
		{"campaign", "sharedKeys", "campaign file, ."},
		{"campaign", "modelKeys", "campaign file, .models.*."},
		{"campaign", "sharedKeys", "campaign file, .models.*."},
		{"trace", "topKeys", "trace file, ."},
		{"trace", "stepKeys", "trace file, .steps[]."},
		{"trace", "departureKeys", "trace file, .schedule[]."},
		{"trace", "departureKeys", "trace file, .steps[].schedule[]."},
	} {
		keys := stringsIn(source[table.pkg], table.variable)
		if keys == nil {
			t.Fatalf("%s.%s has moved; tell this test where it is", table.pkg, table.variable)
		}
		for _, key := range keys {
			features = append(features, table.prefix+key)
		}
	}
	checkListing(t, "api/keys.txt", features)
}

// stringsIn returns the elements of a package's variable that is declared as a literal list of strings.
func stringsIn(p *packages.Package, variable string) (elements []string) {
	for _, initializer := range p.TypesInfo.InitOrder {
		if list, ok := initializer.Rhs.(*ast.CompositeLit); ok && initializer.Lhs[0].Name() == variable {
			for _, element := range list.Elts {
				elements = append(elements, constant.StringVal(p.TypesInfo.Types[element].Value))
			}
		}
	}
	return elements
}
