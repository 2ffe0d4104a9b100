package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// maxCallDepth is how many calls of methods LostWrite follows.
const maxCallDepth = 3

var (
	lostWrites  sync.Map // caches LostWrite, by function and state type
	parsedFiles sync.Map // caches parse, by path
	fileSet     = token.NewFileSet()
)

// LostWrite returns a line on which an action changes its own copy of the state, or "". The
// state is the first of the action's two parameters. No caller can see such a change at run
// time, so the action's source is read; without the source, nothing is found.
func LostWrite(action any) Pos {
	f := reflect.ValueOf(action)
	state := f.Type().In(0)
	if f.IsNil() || !holdsOwnData(state) {
		return ""
	}
	type key struct {
		entry uintptr
		state reflect.Type // instances of a generic function may share their code
	}
	k := key{f.Pointer(), state}
	if pos, known := lostWrites.Load(k); known {
		return pos.(Pos)
	}
	var pos Pos
	file, line := runtime.FuncForPC(k.entry).FileLine(k.entry)
	// Under -trimpath the file has no folder, but an action is usually in the package being tested.
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(StartDir, filepath.Base(path))
	}
	if variable, body := actionAt(path, line); body != nil {
		if write := (copyScope{variable, state, filepath.Dir(path), 0}).firstWrite(body); write != nil {
			pos = Pos(file + ":" + strconv.Itoa(fileSet.Position(write.Pos()).Line))
		}
	}
	lostWrites.Store(k, pos)
	return pos
}

// holdsOwnData reports whether a copy of a value of type t has data that the original does not share.
func holdsOwnData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.Interface:
		return false
	}
	return t.Size() > 0
}

// parse returns a file's syntax, which is empty if the file cannot be read.
func parse(path string) *ast.File {
	if file, known := parsedFiles.Load(path); known {
		return file.(*ast.File)
	}
	file, err := parser.ParseFile(fileSet, path, nil, 0)
	if err != nil {
		file = &ast.File{Name: &ast.Ident{}}
	}
	parsedFiles.Store(path, file)
	return file
}

// actionAt returns the state parameter and the body of the only function with two parameters that
// begins on a line. A receiver counts as a parameter.
func actionAt(path string, line int) (state *ast.Ident, body *ast.BlockStmt) {
	ambiguous := 0
	consider := func(t *ast.FuncType, receiver *ast.FieldList, b *ast.BlockStmt) {
		// The entry of a function without a stack frame has the line of its first statement.
		if b == nil || len(b.List) == 0 || receiver.NumFields()+t.Params.NumFields() != 2 ||
			line < fileSet.Position(t.Pos()).Line || line > fileSet.Position(b.End()).Line {
			return
		}
		first := t.Params
		if receiver != nil {
			first = receiver
		}
		if state != nil && body.End() < b.Pos() {
			ambiguous++ // two on one line cannot be told apart
		}
		if names := first.List[0].Names; len(names) > 0 {
			state, body = names[0], b
		}
	}
	for node := range ast.Preorder(parse(path)) {
		switch f := node.(type) {
		case *ast.FuncDecl:
			consider(f.Type, f.Recv, f.Body)
		case *ast.FuncLit:
			consider(f.Type, nil, f.Body)
		}
	}
	if ambiguous > 0 {
		return nil, nil
	}
	return state, body
}

// A copyScope describes a function that can change the copy of the state. In the action, variable is
// the copy. In a method that the action calls, it is the receiver, which points into the copy.
type copyScope struct {
	variable *ast.Ident
	typ      reflect.Type
	dir      string // the folder of the function's package
	depth    int    // how many calls lie between the action and this function
}

// firstWrite returns the first statement or call that changes the copy, or nil.
func (c copyScope) firstWrite(body *ast.BlockStmt) ast.Node {
	for node := range ast.Preorder(body) {
		var targets []ast.Expr
		switch n := node.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && c.methodWrites(c.typeOfPart(method.X), method.Sel.Name) {
				return n
			}
		}
		for _, target := range targets {
			if _, isVariable := target.(*ast.Ident); c.typeOfPart(target) != nil && (!isVariable || c.depth == 0) {
				return node
			}
		}
	}
	return nil
}

// typeOfPart returns the type of an expression that names a part of the copy itself, or nil. Data behind
// a pointer, in a slice or in a map is shared with the original, so it is not part of the copy.
func (c copyScope) typeOfPart(e ast.Expr) reflect.Type {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Obj != nil && e.Obj == c.variable.Obj { // the parser resolves local variables exactly
			return c.typ
		}
	case *ast.StarExpr:
		if _, isVariable := e.X.(*ast.Ident); isVariable && c.depth > 0 {
			return c.typeOfPart(e.X)
		}
	case *ast.IndexExpr:
		if t := c.typeOfPart(e.X); t != nil && t.Kind() == reflect.Array {
			return t.Elem()
		}
	case *ast.SelectorExpr:
		if t := c.typeOfPart(e.X); t != nil && t.Kind() == reflect.Struct {
			return ownField(t, e.Sel.Name)
		}
	}
	return nil
}

// ownField returns the type of a field, or nil if the field is promoted through a pointer.
func ownField(t reflect.Type, name string) reflect.Type {
	field, ok := t.FieldByName(name)
	if !ok {
		return nil
	}
	for _, i := range field.Index {
		if t.Kind() != reflect.Struct {
			return nil
		}
		t = t.Field(i).Type
	}
	return t
}

// methodWrites reports whether the named method of t has a pointer receiver and writes through it.
func (c copyScope) methodWrites(t reflect.Type, name string) bool {
	if t == nil || !holdsOwnData(t) || c.depth == maxCallDepth {
		return false
	}
	dir := c.dir
	if standard := filepath.Join(Self.Standard, t.PkgPath()); Self.Standard != "" && isDir(standard) {
		dir = standard
	}
	typeName, _, _ := strings.Cut(t.Name(), "[")
	entries, _ := os.ReadDir(dir) // without the source nothing is found
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || dir != c.dir && strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file := parse(filepath.Join(dir, entry.Name()))
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if ok && f.Name.Name == name && f.Body != nil && pointerReceiver(f) == typeName && strings.HasPrefix(t.String(), file.Name.Name+".") {
				return copyScope{f.Recv.List[0].Names[0], t, dir, c.depth + 1}.firstWrite(f.Body) != nil
			}
		}
	}
	return false
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// pointerReceiver returns the name of the type to which a method's named receiver points, or "-".
func pointerReceiver(f *ast.FuncDecl) string {
	if f.Recv.NumFields() == 1 && len(f.Recv.List[0].Names) == 1 {
		if pointer, ok := f.Recv.List[0].Type.(*ast.StarExpr); ok {
			for node := range ast.Preorder(pointer) {
				if name, ok := node.(*ast.Ident); ok {
					return name.Name
				}
			}
		}
	}
	return "-"
}
