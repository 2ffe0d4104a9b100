package study

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/base/source"
)

// A declaration holds the Go identifiers in the call of mbt.Observe that declares a variable.
type declaration struct {
	model string
	// variable is the name of the *mbt.Var. If the source gives it none, unnamed is set, and this
	// is a suggestion.
	variable string
	unnamed  bool
}

// A modelSource looks up identifiers in the source files of a model.
type modelSource struct {
	positions *token.FileSet
	// files has nil for one that cannot be read, as when the binary was built elsewhere.
	files    map[string]*ast.File
	declared map[variableKey]declaration
	// proposed has the names that unnamed variables were given.
	proposed map[string]bool
}

type variableKey struct {
	name string
	pos  source.Pos
}

func newModelSource() *modelSource {
	return &modelSource{token.NewFileSet(), map[string]*ast.File{}, map[variableKey]declaration{}, map[string]bool{}}
}

// at returns the file of a position, or nil, and its line.
func (m *modelSource) at(pos source.Pos) (*ast.File, int) {
	colon := strings.LastIndexByte(string(pos), ':')
	if colon < 0 {
		return nil, 0
	}
	path := string(pos[:colon])
	line, _ := strconv.Atoi(string(pos[colon+1:]))
	if _, known := m.files[path]; !known {
		m.files[path], _ = parser.ParseFile(m.positions, path, nil, parser.SkipObjectResolution)
	}
	return m.files[path], line
}

// packageAt returns the name of a position's package, if that can be read.
func (m *modelSource) packageAt(pos source.Pos) string {
	if file, _ := m.at(pos); file != nil {
		return file.Name.Name
	}
	return ""
}

// declaration returns the identifiers in a variable's declaration.
func (m *modelSource) declaration(v infer.Value) declaration {
	key := variableKey{v.Name, v.Pos}
	d, known := m.declared[key]
	if !known {
		d = m.readObserve(v)
		if d.variable == "" {
			d.variable, d.unnamed = unique(identifier(v.Name, "var"), m.proposed), true
		}
		m.declared[key] = d
	}
	return d
}

// readObserve reads the call of Observe at a variable's position.
func (m *modelSource) readObserve(v infer.Value) declaration {
	d := declaration{model: "m"}
	file, line := m.at(v.Pos)
	if file == nil {
		return d
	}
	observes := func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		if !ok || len(call.Args) != 3 || m.positions.Position(call.Lparen).Line != line {
			return false
		}
		// The name is compared too, since a helper may declare several variables there.
		return strings.Contains(types.ExprString(call.Fun), "Observe") && types.ExprString(call.Args[1]) == strconv.Quote(v.Name)
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if i := slices.IndexFunc(n.Rhs, observes); i >= 0 {
				d.variable = types.ExprString(n.Lhs[i])
			}
		case *ast.ValueSpec:
			if i := slices.IndexFunc(n.Values, observes); i >= 0 {
				d.variable = n.Names[i].Name
			}
		case *ast.CallExpr:
			if observes(n) {
				d.model = types.ExprString(n.Args[0])
			}
		}
	}
	if d.variable == "_" {
		d.variable = ""
	}
	return d
}

// reserved has the names that a check needs, beside the predeclared ones.
var reserved = []string{"t", "mbt", "cmp", "maps", "reflect", "slices"}

// identifier joins texts into a Go identifier that does not shadow a predeclared or reserved name.
func identifier(texts ...string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var name string
	for i, word := range strings.FieldsFunc(strings.Join(texts, " "), separates) {
		letters := []rune(word)
		if i > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		name += string(letters)
	}
	if !token.IsIdentifier(name) || types.Universe.Lookup(name) != nil || slices.Contains(reserved, name) {
		return identifier("the", name)
	}
	return name
}

// unique returns a name that is not among those taken, and takes it.
func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}
