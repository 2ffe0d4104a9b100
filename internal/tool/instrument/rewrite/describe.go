package rewrite

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/tool/codecov"
)

// newBlock returns a counter for a block that a profile is to list.
func (r *rewriter) newBlock(b block) int {
	// A profile is read beside the file itself, so its line directives do not count.
	counter, from, to := r.newCounter(), r.file.PositionFor(b.from, false), r.file.PositionFor(b.to, false)
	r.described.Blocks = append(r.described.Blocks, codecov.Block{
		int32(counter), int32(from.Line), int32(from.Column), int32(to.Line), int32(to.Column), int32(len(b.statements)),
	})
	return counter
}

// describeFunction must be called just before the function's blocks are numbered.
func (r *rewriter) describeFunction(f *ast.FuncDecl) {
	name := f.Name.Name
	if f.Recv != nil {
		receiver, _, _ := strings.Cut(strings.Trim(types.ExprString(f.Recv.List[0].Type), "()"), "[")
		if strings.HasPrefix(receiver, "*") {
			receiver = "(" + receiver + ")"
		}
		name = receiver + "." + name
	}
	line := r.file.PositionFor(f.Pos(), false).Line
	r.described.Functions = append(r.described.Functions, codecov.Function{Name: name, Line: line, Entry: len(r.described.Blocks)})
}

// description returns the JSON of a codecov.File, or "" for a file that is no part of the coverage.
func (r *rewriter) description() string {
	r.described.Package, r.described.Name = r.Types.Path(), filepath.Base(r.file.Name())
	if r.described.Blocks == nil || strings.HasSuffix(r.described.Name, "_test.go") {
		return ""
	}
	data, _ := json.Marshal(r.described) // it has only strings and numbers
	return string(data)
}
