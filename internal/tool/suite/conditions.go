package suite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
)

// maxConditionText is the most bytes that are kept of a condition's source.
const maxConditionText = 400

// Conditions has the source text of the conditions in calls of When and Require. It is read when
// the tests are built, since a report may be written where there is no source, or after an edit.
//
// A key is "file.go:12", followed by a space and the condition's name if that is a literal. It has
// no folder, which would depend on the machine and on -trimpath. The text is empty for a key that
// different conditions share.
type Conditions map[string]string

// Text returns the source of the condition that was declared at a position, or "".
func (c Conditions) Text(pos source.Pos, name string) string {
	line := path.Base(string(pos))
	if text, found := c[line+" "+name]; found {
		return text
	}
	return c[line]
}

// conditionsOf reads the conditions in those packages of some test binaries that use mbt.
func conditionsOf(l *listing, mains []*listed, users map[string]string) Conditions {
	conditions, read := Conditions{}, map[string]bool{}
	for _, main := range mains {
		for _, dep := range main.Deps {
			p := l.byPath[dep]
			if p == nil || users[plainPath(dep)] == "" {
				continue
			}
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				file := filepath.Join(p.Dir, name)
				if !read[file] {
					read[file] = true
					code, _ := os.ReadFile(file) // a file that only an overlay has gives no text
					conditions.addFile(name, code)
				}
			}
		}
	}
	return conditions
}

func (c Conditions) addFile(name string, code []byte) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, code, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) != 2 {
			continue
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); !ok || method.Sel.Name != "When" && method.Sel.Name != "Require" {
			continue
		}
		// A stack gives the line of a call's opening parenthesis.
		at := files.Position(call.Lparen)
		key := fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
		if literal, ok := call.Args[0].(*ast.BasicLit); ok {
			unquoted, _ := strconv.Unquote(literal.Value) // it is "" for what is no string, and so no name
			key += " " + unquoted
		}
		condition := returnedBy(call.Args[1])
		text := unindent(string(code[files.Position(condition.Pos()).Offset:files.Position(condition.End()).Offset]))
		if len(text) > maxConditionText {
			text = strings.ToValidUTF8(text[:maxConditionText], "") + "…"
		}
		if known, found := c[key]; found && known != text {
			text = ""
		}
		c[key] = text
	}
}

// returnedBy returns the result of a function literal that does nothing but return it, and any
// other expression as it is.
func returnedBy(e ast.Expr) ast.Expr {
	if f, ok := e.(*ast.FuncLit); ok && len(f.Body.List) == 1 {
		if r, ok := f.Body.List[0].(*ast.ReturnStmt); ok && len(r.Results) == 1 {
			return r.Results[0]
		}
	}
	return e
}

// unindent removes from each line the tabs that the last line begins with.
func unindent(text string) string {
	last := text[strings.LastIndex(text, "\n")+1:]
	return strings.ReplaceAll(text, "\n"+last[:len(last)-len(strings.TrimLeft(last, "\t"))], "\n")
}
