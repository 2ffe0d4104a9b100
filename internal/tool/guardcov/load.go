package guardcov

import (
	"context"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gombat/gombat/internal/tool/gocmd"
)

// A program is the named packages with all that they import. The imports are read from
// source too, since a helper that panics or makes an error may be in any of them.
type program struct {
	roots []*packages.Package
	// callees has the declared functions, and the roots' local variables that hold one literal.
	callees map[types.Object]*function
}

// A function is a declaration or a literal, with a body.
type function struct {
	prog *program
	info *types.Info
	node ast.Node
	sig  *types.Signature
	body *ast.BlockStmt

	name     string   // within its package; set, like declared, by functionsOf
	declared ast.Node // the outermost function around it, or itself

	endings    memo[ending]
	mutates    memo[bool]
	onlyChecks memo[bool]
}

// A memo caches the result of analysing a function. A recursive call gets the zero value.
type memo[V any] struct {
	asked bool
	value V
}

func (m *memo[V]) get(answer func() V) V {
	if !m.asked {
		m.asked = true
		m.value = answer()
	}
	return m.value
}

func (j job) load(ctx context.Context) (*program, error) {
	roots, err := gocmd.Tool{Dir: j.Dir, Scratch: j.tool.Scratch}.Load(ctx, packages.Config{Mode: packages.LoadAllSyntax, BuildFlags: gocmd.TagFlags(j.Tags)}, j.Patterns...)
	if err != nil {
		return nil, err
	}
	prog := &program{roots: roots, callees: map[types.Object]*function{}}
	for p := range packages.Postorder(roots) {
		prog.addDeclarations(p)
	}
	for _, p := range roots {
		prog.addClosures(p)
	}
	return prog, nil
}

func (prog *program) addDeclarations(p *packages.Package) {
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			if d, ok := decl.(*ast.FuncDecl); ok && d.Body != nil {
				if fn, ok := p.TypesInfo.Defs[d.Name].(*types.Func); ok {
					prog.callees[fn] = &function{prog: prog, info: p.TypesInfo, node: d, sig: fn.Signature(), body: d.Body}
				}
			}
		}
	}
}

// addClosures finds helpers such as "fail := func(why string) error {...}".
func (prog *program) addClosures(p *packages.Package) {
	for _, file := range p.Syntax {
		for n := range ast.Preorder(file) {
			s, ok := n.(*ast.AssignStmt)
			if !ok {
				continue
			}
			for i, target := range s.Lhs {
				id, _ := target.(*ast.Ident)
				delete(prog.callees, p.TypesInfo.Uses[id])
				if lit, ok := s.Rhs[min(i, len(s.Rhs)-1)].(*ast.FuncLit); ok && p.TypesInfo.Defs[id] != nil {
					prog.callees[p.TypesInfo.Defs[id]] = prog.literal(p, lit)
				}
			}
		}
	}
}

func (prog *program) literal(p *packages.Package, lit *ast.FuncLit) *function {
	return &function{prog: prog, info: p.TypesInfo, node: lit, sig: p.TypesInfo.TypeOf(lit).(*types.Signature), body: lit.Body}
}

// target returns the function, builtin or variable that a call names, or nil.
func (f *function) target(call *ast.CallExpr) types.Object {
	target := typeutil.Callee(f.info, call)
	if fn, ok := target.(*types.Func); ok {
		return fn.Origin()
	}
	return target
}

// callee returns the function that a call runs, or nil if that is not known.
func (f *function) callee(call *ast.CallExpr) *function { return f.prog.callees[f.target(call)] }

// targetName returns a name such as "panic", "os.Exit" or "(*sync.Mutex).Lock", or "".
func (f *function) targetName(call *ast.CallExpr) string {
	switch target := f.target(call).(type) {
	case *types.Func:
		return target.FullName()
	case *types.Builtin:
		return target.Name()
	}
	return ""
}

// declares reports whether a variable is a parameter, result or local of the function.
func (f *function) declares(v types.Object) bool {
	return v != nil && f.node.Pos() <= v.Pos() && v.Pos() < f.node.End()
}

// inspect visits the nodes under root, but does not enter function literals.
func inspect(root ast.Node, visit func(ast.Node)) {
	ast.Inspect(root, func(n ast.Node) bool {
		if _, literal := n.(*ast.FuncLit); literal || n == nil {
			return false
		}
		visit(n)
		return true
	})
}
