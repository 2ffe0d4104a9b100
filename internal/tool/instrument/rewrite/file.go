package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"
	"hash/crc64"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/probe"
)

// HooksPath is the import path of package hooks.
var HooksPath = source.PublicPackage + "/hooks"

// oldestGo is the oldest version of the language that a file can ask for, and it has generics. A later one
// would change what loop variables mean.
const oldestGo = "go1.21"

var linkedToRandom = regexp.MustCompile(`^//go:linkname (\w+) runtime\.(fastrand|fastrand64|cheaprand|rand)\s*$`)

// UsesTryLock reports whether a package tries a lock.
func UsesTryLock(p *packages.Package) bool {
	for n := range p.TypesInfo.Selections {
		if n.Sel.Name == "TryLock" || n.Sel.Name == "TryRLock" {
			return true
		}
	}
	return false
}

// NewPackage prepares a package that has been loaded with its syntax and types.
func NewPackage(p *packages.Package, usesTryLock bool, numbering *Numbering) *Package {
	pkg := &Package{Fset: p.Fset, Types: p.Types, Info: p.TypesInfo, UsesTryLock: usesTryLock, RuntimeRandom: map[*types.Func]bool{}, Numbering: numbering}
	for _, file := range p.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if match := linkedToRandom.FindStringSubmatch(comment.Text); match != nil {
					f, _ := p.Types.Scope().Lookup(match[1]).(*types.Func)
					pkg.RuntimeRandom[f] = f != nil && f.Signature().Results().Len() == 1
				}
			}
		}
	}
	return pkg
}

// A Watched is a file that the overlay hides. The go command embeds it under another name, so that a change
// to it changes the test binary, and cannot go unnoticed.
type Watched struct {
	Path, EmbeddedAs string
	Contents         []byte
}

// A Header is what a rewritten file says when the program starts.
type Header struct {
	// Package is the import path that it announces. Rewritten is false if that only should have been.
	Package   string
	Rewritten bool
	Watched   []Watched
}

// File returns the rewritten text of a file.
func (p *Package) File(file *ast.File, text []byte, h Header) []byte {
	r := &rewriter{Package: p, file: p.Fset.File(file.Pos()), source: text, keys: map[ast.Node]bool{}, replaced: map[string]bool{}}
	r.ownVariables = version.Compare(p.Info.FileVersions[file], "go1.22") >= 0
	r.before, r.after, r.afterByte, r.comparisons = map[ast.Node]string{}, map[ast.Node]string{}, map[token.Pos]string{}, map[*ast.BinaryExpr]probe.Site{}
	r.planProbes(file, scope{})
	r.anchors = slices.Sorted(maps.Keys(r.afterByte))
	var out bytes.Buffer
	out.WriteString(r.beginning(file))
	fmt.Fprintf(&out, "; import %s %q", hooks, HooksPath)
	if h.Watched != nil {
		out.WriteString(`; import _ "embed"`)
	}
	out.WriteString(r.span(file, file.Name.End(), file.FileEnd))
	fmt.Fprintf(&out, "\n\nvar _ = %s.Version1 && %[1]s.Package(%q, %v)\n", hooks, h.Package, h.Rewritten)
	fmt.Fprintf(&out, "var _ = %s.Counters(%d, %q)\n", hooks, p.Numbering.Counters, r.description())
	for _, name := range slices.Sorted(maps.Keys(r.replaced)) {
		fmt.Fprintf(&out, "var _ = %s\n", name)
	}
	table := crc64.MakeTable(crc64.ISO)
	for _, w := range h.Watched {
		variable := fmt.Sprintf("%s%x", hooks, crc64.Checksum([]byte(w.EmbeddedAs), table))
		fmt.Fprintf(&out, "\n//go:embed %q\nvar %s string\nvar _ = %s.Unchanged(%q, %[2]s, %#[5]x)\n", w.EmbeddedAs, variable, hooks, w.Path, crc64.Checksum(w.Contents, table))
	}
	return out.Bytes()
}

// beginning returns the file up to its package clause, with a line directive that names the original. An
// old file gets a build constraint that raises its version.
func (r *rewriter) beginning(file *ast.File) string {
	text := strings.TrimPrefix(r.original(file.FileStart, file.Name.End()), "\ufeff")
	directive := fmt.Sprintf("//line %s:1:1\n", r.file.Name())
	if v := r.Info.FileVersions[file]; version.Compare(v, oldestGo) >= 0 { // a module with no version is an old one
		return directive + text
	}
	// The go command has chosen this file, so its old constraints have held.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line := strings.TrimSpace(line); constraint.IsGoBuild(line) || constraint.IsPlusBuild(line) {
			lines[i] = "//"
		}
	}
	return "//go:build " + oldestGo + "\n\n" + directive + strings.Join(lines, "\n")
}
