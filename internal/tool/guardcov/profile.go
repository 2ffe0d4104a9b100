package guardcov

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"

	"golang.org/x/tools/cover"
	"golang.org/x/tools/go/packages"
)

// A profile has the blocks of each file, in order and each once.
type profile map[string][]cover.ProfileBlock

var modeLine = regexp.MustCompile(`(?m)^mode: (\w+)\r?$\n?`)

// add reads a file, which may be several profiles joined end to end.
func (p profile) add(name string) error {
	const advice = "make one with go test -covermode=atomic -coverprofile=FILE"
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(data, []byte("mode: ")) {
		return fmt.Errorf("%s is no cover profile; %s", name, advice)
	}
	for _, m := range modeLine.FindAllSubmatch(data, -1) {
		if mode := string(m[1]); mode != "count" && mode != "atomic" {
			return fmt.Errorf("%s has mode %s, which does not say how often code ran; %s", name, mode, advice)
		}
	}
	files, err := cover.ParseProfilesFromReader(bytes.NewReader(append([]byte("mode: count\n"), modeLine.ReplaceAll(data, nil)...)))
	if err != nil {
		return fmt.Errorf("%s: %w; %s", name, err, advice)
	}
	for _, file := range files {
		blocks := append(p[file.FileName], file.Blocks...)
		slices.SortFunc(blocks, compareBlocks)
		sum := blocks[:0]
		for _, b := range blocks {
			if last := len(sum) - 1; last >= 0 && compareBlocks(sum[last], b) == 0 {
				sum[last].Count += b.Count
			} else {
				sum = append(sum, b)
			}
		}
		p[file.FileName] = sum
	}
	return nil
}

// A point is a position as cover reports it, with //line directives applied. Under a directive that
// has no column, all columns are 0.
type point struct{ line, column int }

func (a point) compare(b point) int {
	return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column))
}

func start(b cover.ProfileBlock) point { return point{b.StartLine, b.StartCol} }
func end(b cover.ProfileBlock) point   { return point{b.EndLine, b.EndCol} }

func compareBlocks(a, b cover.ProfileBlock) int {
	return cmp.Or(start(a).compare(start(b)), end(a).compare(end(b)))
}

// nameOf returns the file name that a profile uses for the outermost function at a position.
func nameOf(pkg *packages.Package, pos token.Pos) string {
	return pkg.PkgPath + "/" + filepath.Base(pkg.Fset.Position(pos).Filename)
}

func (p profile) has(pkg *packages.Package) bool {
	return slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Decls, func(d ast.Decl) bool { return p[nameOf(pkg, d.Pos())] != nil })
	})
}

// A counter looks up counts within one function.
type counter struct {
	fset      *token.FileSet
	blocks    []cover.ProfileBlock
	ambiguous bool // some look-up had no single answer
}

func (p profile) counter(pkg *packages.Package, declared ast.Node) *counter {
	return &counter{fset: pkg.Fset, blocks: p[nameOf(pkg, declared.Pos())]}
}

func (c *counter) point(pos token.Pos) point {
	at := c.fset.Position(pos)
	return point{at.Line, at.Column}
}

// upTo returns the blocks that start at or before a point.
func (c *counter) upTo(at point) []cover.ProfileBlock {
	return c.blocks[:sort.Search(len(c.blocks), func(i int) bool { return start(c.blocks[i]).compare(at) > 0 })]
}

// of returns the count of the basic block that a statement begins in.
func (c *counter) of(stmt ast.Stmt) int64 {
	at := c.point(stmt.Pos())
	before := c.upTo(at)
	if !underLineDirective(c.fset, stmt.Pos()) { // blocks do not overlap
		before = before[max(0, len(before)-1):]
	}
	var found []cover.ProfileBlock
	for _, b := range before {
		if at.compare(end(b)) < 0 || at.column == 0 && at.line == b.EndLine {
			found = append(found, b)
		}
	}
	// Without columns, an if seems to lie both in the block before it and in the block that it opens.
	if at.column == 0 && len(found) == 2 && mayBranch(stmt) && found[0].EndLine == at.line && found[1].StartLine == at.line && found[1].EndLine > at.line {
		found = found[:1]
	}
	return c.only(found)
}

// ofEmpty returns the count of a block or clause without statements.
func (c *counter) ofEmpty(node ast.Node) int64 {
	var found []cover.ProfileBlock
	for _, b := range slices.Backward(c.upTo(c.point(node.End()))) {
		if start(b).compare(c.point(node.Pos())) < 0 {
			break
		} else if b.NumStmt == 0 {
			found = append(found, b)
		}
	}
	return c.only(found)
}

func (c *counter) only(found []cover.ProfileBlock) int64 {
	if len(found) != 1 {
		c.ambiguous = true
		return 0
	}
	return int64(found[0].Count)
}

// underLineDirective reports whether a //line directive applies to a position, including one that cgo adds.
func underLineDirective(fset *token.FileSet, pos token.Pos) bool {
	return fset.Position(pos) != fset.PositionFor(pos, false)
}
