package study

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gombat/gombat/internal/infer"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/source"
)

type variable struct {
	name string
	pos  source.Pos
}

// A declaration is how a model's source names what a variable's declaration involves.
type declaration struct {
	pkg, model string
	// variable is the name of the *mbt.Var. If it has none yet, this is one to give it.
	variable string
	unnamed  bool
}

// declarationOf reads the call of Observe at a variable's position.
func declarationOf(v infer.Value) declaration {
	d := declaration{model: "m", variable: identifier(v.Name, "var"), unnamed: true}
	at := strings.LastIndexByte(string(v.Pos), ':')
	line, _ := strconv.Atoi(string(v.Pos[at+1:]))
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, string(v.Pos[:max(at, 0)]), nil, parser.SkipObjectResolution)
	if err != nil { // the binary was built elsewhere
		return d
	}
	d.pkg = file.Name.Name
	isIt := func(e ast.Node) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && len(call.Args) == 3 && files.Position(call.Lparen).Line == line && strings.Contains(types.ExprString(call.Fun), "Observe") &&
			types.ExprString(call.Args[1]) == strconv.Quote(v.Name) // or else a helper declares several there
	}
	name := func(names, values []ast.Expr) {
		if i := slices.IndexFunc(values, func(e ast.Expr) bool { return isIt(e) }); i >= 0 && i < len(names) && types.ExprString(names[i]) != "_" {
			d.variable, d.unnamed = types.ExprString(names[i]), false
		}
	}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			name(n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			name([]ast.Expr{n.Names[0]}, n.Values)
		case *ast.CallExpr:
			if isIt(n) {
				d.model = types.ExprString(n.Args[0])
			}
		}
	}
	return d
}

// identifier joins texts into a Go identifier that hides nothing which a check needs.
func identifier(texts ...string) string {
	var name string
	for _, word := range strings.FieldsFunc(strings.Join(texts, " "), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters := []rune(word); name != "" {
			word = strings.ToUpper(string(letters[0])) + string(letters[1:])
		}
		name += word
	}
	if !token.IsIdentifier(name) || types.Universe.Lookup(name) != nil || slices.Contains([]string{"t", "mbt", "cmp", "maps", "reflect", "slices"}, name) {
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

// checks writes the invariants and postconditions as Go statements.
func (in *inference) checks() string {
	var body strings.Builder
	declared, functions := map[variable]declaration{}, map[string]bool{}
	var unnamed []string
	for _, s := range in.Sections {
		c := &checker{Section: s, declared: declared, out: &body}
		if c.prepare() {
			c.write(in.heading(s), functions)
		}
		for _, i := range c.used {
			if v := s.Values[i]; declared[variable{v.Name, v.Pos}].unnamed {
				unnamed = append(unnamed, fmt.Sprintf("//   %s: %s := mbt.Observe(…)\n", prose.Line(v.Pos.Short()), declared[variable{v.Name, v.Pos}].variable))
			}
		}
	}
	text := "// Paste what you agree with into the model, after its variables and before its transitions.\n"
	if slices.Sort(unnamed); unnamed != nil {
		text += "// These variables need a name first:\n" + strings.Join(slices.Compact(unnamed), "")
	}
	if formatted, err := format.Source([]byte(text + body.String())); err == nil {
		return string(formatted)
	}
	return text + body.String()
}

// A checker writes the checks of one section.
type checker struct {
	infer.Section
	declared map[variable]declaration
	out      *strings.Builder
	home     declaration // of any of its variables
	used     []int       // values
	names    []any       // by value
}

// checkable reports whether a property can be checked where its section's checks go.
func (c *checker) checkable(p infer.Property) bool {
	return p.Code != "" && !slices.ContainsFunc(p.Uses, func(i int) bool { return c.Values[i].Source == infer.SetupArg })
}

// prepare names the values, and reports whether there is anything to check.
func (c *checker) prepare() bool {
	c.Properties = slices.DeleteFunc(slices.Clone(c.Properties), func(p infer.Property) bool {
		return p.Outgrown || p.Stage == infer.Precondition || c.Beginning // Setup cannot read variables
	})
	for _, p := range c.Properties {
		if c.checkable(p) {
			c.used = append(c.used, p.Uses...)
		}
	}
	c.used = slices.Compact(slices.Sorted(slices.Values(c.used)))
	taken := map[string]bool{}
	for _, v := range c.Values {
		if v.Pos != "" {
			if _, known := c.declared[variable{v.Name, v.Pos}]; !known {
				c.declared[variable{v.Name, v.Pos}] = declarationOf(v)
			}
			c.home = cmp.Or(c.home, c.declared[variable{v.Name, v.Pos}])
			taken[strings.FieldsFunc(c.declared[variable{v.Name, v.Pos}].variable, func(r rune) bool { return r == '.' || r == '[' })[0]] = true
		}
	}
	for _, v := range c.Values {
		name := map[infer.Source][]string{infer.Before: {v.Name, "old"}, infer.After: {v.Name, "now"}, infer.SetupArg: {"setup", v.Name}}[v.Source]
		if name == nil {
			name = []string{v.Name}
		}
		c.names = append(c.names, unique(identifier(name...), taken))
	}
	return len(c.used) > 0
}

func (c *checker) write(heading string, functions map[string]bool) {
	var parameters, bindings []string
	for _, i := range c.used {
		switch v := c.Values[i]; v.Source {
		case infer.Before:
			bindings = append(bindings, fmt.Sprintf("%s := %s.Old(t)\n", c.names[i], c.declared[variable{v.Name, v.Pos}].variable))
		case infer.After:
			bindings = append(bindings, fmt.Sprintf("%s := %s.Now(t)\n", c.names[i], c.declared[variable{v.Name, v.Pos}].variable))
		case infer.State:
			bindings = append(bindings, fmt.Sprintf("%s := t.State()\n", c.names[i]))
		default:
			parameters = append(parameters, fmt.Sprintf(", %s %s", c.names[i], c.local(v.Type)))
		}
	}
	end := "}\n"
	if c.Transition == "" {
		fmt.Fprintf(c.out, "\n%s.Invariant(\"inferred\", func(_ %s, t *mbt.T) {\n", c.home.model, c.local(c.Type))
		end = "})\n"
	} else {
		fmt.Fprintf(c.out, "\n// Call this at the end of the action of %s.\n%s := func(t *mbt.T%s) {\n", heading, unique(identifier("after", heading), functions), strings.Join(parameters, ""))
	}
	c.out.WriteString(strings.Join(bindings, ""))
	for _, p := range c.Properties {
		if !c.checkable(p) {
			fmt.Fprintf(c.out, "// Left to you: %s\n", prose.Line(p.Text))
			continue
		}
		if p.ViolatedBy != nil {
			c.out.WriteString("// A selected test violates this.\n")
		}
		condition := fmt.Sprintf(strings.Join(append(slices.Clone(p.Guards), "!("+p.Code+")"), " && "), c.names...)
		fmt.Fprintf(c.out, "if %s {\nt.Error(%q)\n}\n", c.local(condition), "violated: "+p.Text)
	}
	c.out.WriteString(end)
}

// local writes the types in a piece of code as the model's own package does.
func (c *checker) local(code string) string {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b`+regexp.QuoteMeta(c.home.pkg)+`\.`).ReplaceAllStringFunc(code, func(match string) string {
		if match[0] == '"' || c.home.pkg == "" {
			return match
		}
		return ""
	})
}
