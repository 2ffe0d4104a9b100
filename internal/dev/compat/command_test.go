package compat

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestListingOfCommandsAndFlags(t *testing.T) {
	t.Parallel()
	checkListing(t, "api/commands.txt", commandFeatures(t, mbtrun(t)))
}

var (
	commandSection = regexp.MustCompile(`(?m)^Available Commands:\n(  .*\n)+`)
	commandLine    = regexp.MustCompile(`(?m)^  (\S+)`)
	flagSection    = regexp.MustCompile(`(?m)^(Global )?Flags:\n(  .*\n)+`)
	flagLine       = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--\S+)( \S)?`)
)

// commandFeatures reads the help of a command, and that of the commands below it.
func commandFeatures(t *testing.T, program string, words ...string) []string {
	help, err := exec.Command(program, append(slices.Clip(words), "--help")...).Output()
	check(t, err)
	name := strings.TrimSpace("mbtrun " + strings.Join(words, " "))
	features := []string{name}
	for _, m := range flagLine.FindAllStringSubmatch(strings.Join(flagSection.FindAllString(string(help), -1), ""), -1) {
		value := ""
		if m[3] != "" {
			value = " VALUE"
		}
		for _, spelling := range strings.Fields(m[1] + " " + m[2]) {
			features = append(features, name+" "+spelling+value)
		}
	}
	for _, m := range commandLine.FindAllStringSubmatch(commandSection.FindString(string(help)), -1) {
		features = append(features, commandFeatures(t, program, append(slices.Clip(words), m[1])...)...)
	}
	return features
}

// The variables, exit statuses and JSON keys are read from the source, since no single run shows them all.
func TestListingOfVariablesStatusesAndKeys(t *testing.T) {
	t.Parallel()
	source := map[string]*packages.Package{}
	for _, p := range load(t, packages.NeedSyntax|packages.NeedTypes|packages.NeedTypesInfo,
		"./cmd/mbtrun", "./internal/tool/campaign", "./internal/host/gotest", "./internal/tool/guardcov", "./internal/engine/tb") {
		source[p.Name] = p
	}
	lookUp := func(pkg, name string) types.Object {
		found := source[pkg].Types.Scope().Lookup(name)
		if found == nil {
			t.Fatalf("%s.%s has moved; tell this test where it is", pkg, name)
		}
		return found
	}
	features := slices.Concat(
		variables(source["gotest"]),
		constantsInBlock(source["main"], lookUp("main", "passed"), "exit status %[2]s, %[1]s"),
		constantsInBlock(source["tb"], lookUp("tb", "Assertion"), "summary.json, failure kind %[2]s"),
		jsonKeys("summary.json, ", lookUp("campaign", "summary").Type(), ""),
		jsonKeys("preconditions --json, ", types.NewSlice(lookUp("guardcov", "Guard").Type()), ""),
	)
	checkListing(t, "api/scripting.txt", features)
}

var variableName = regexp.MustCompile(`^MBT_[A-Z_]+$`)

// variables finds the names that stand first in a row of a table, as in gotest.Environment.
func variables(p *packages.Package) (features []string) {
	for _, file := range p.Syntax {
		for node := range ast.Preorder(file) {
			if row, ok := node.(*ast.CompositeLit); ok && len(row.Elts) > 0 {
				if v := p.TypesInfo.Types[row.Elts[0]].Value; v != nil && v.Kind() == constant.String && variableName.MatchString(constant.StringVal(v)) {
					features = append(features, "variable "+constant.StringVal(v))
				}
			}
		}
	}
	return features
}

// constantsInBlock formats the name and the value of each constant in the block that declares member.
func constantsInBlock(p *packages.Package, member types.Object, format string) (features []string) {
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST && block.Pos() < member.Pos() && member.Pos() < block.End() {
				for _, spec := range block.Specs {
					for _, name := range spec.(*ast.ValueSpec).Names {
						features = append(features, fmt.Sprintf(format, name.Name, p.TypesInfo.Defs[name].(*types.Const).Val()))
					}
				}
			}
		}
	}
	return features
}

// jsonKeys lists what encoding/json writes for a type at a path. A key that is never left
// out has a second line that says so. An optional key may thus become required, but not the reverse.
func jsonKeys(path string, of types.Type, options string) []string {
	kind, inner := "", []string(nil)
	switch u := of.Underlying().(type) {
	case *types.Pointer:
		return jsonKeys(path, u.Elem(), options)
	case *types.Slice:
		kind, inner = "array", jsonKeys(path+"[]", u.Elem(), "")
	case *types.Map:
		kind, inner = "object", jsonKeys(path+".*", u.Elem(), "")
	case *types.Struct:
		kind = "object"
		for i := range u.NumFields() {
			key, options, _ := strings.Cut(reflect.StructTag(u.Tag(i)).Get("json"), ",")
			if !u.Field(i).Exported() || key == "-" {
				continue
			} else if key == "" && u.Field(i).Embedded() {
				inner = append(inner, slices.DeleteFunc(jsonKeys(path, u.Field(i).Type(), ""), func(line string) bool { return line == path+" object" })...)
				continue
			} else if key == "" {
				key = u.Field(i).Name()
			}
			inner = append(inner, jsonKeys(path+"."+key, u.Field(i).Type(), options)...)
			if !strings.Contains(options, "omit") {
				inner = append(inner, path+"."+key+" is always there")
			}
		}
	case *types.Basic:
		switch {
		case u.Info()&types.IsString != 0 || strings.Contains(options, "string"):
			kind = "string"
		case u.Info()&types.IsInteger != 0:
			kind = "integer"
		case u.Info()&types.IsBoolean != 0:
			kind = "boolean"
		default:
			kind = "number"
		}
	}
	return append(inner, strings.TrimSpace(path)+" "+kind)
}
