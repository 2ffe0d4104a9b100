package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/gocmd"
)

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Deps                           []string
	Module                         *struct {
		Path, Version, Dir string
		Replace            *struct{ Path, Version string }
	}
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles            []string
	CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
}

// plainPath drops the mark of a package that is compiled for a test: "p [q.test]".
func plainPath(importPath string) string {
	path, _, _ := strings.Cut(importPath, " ")
	return path
}

// A listing is the packages that some patterns match, with their tests and all that those import.
type listing struct {
	all    []*listed
	byPath map[string]*listed
}

func list(ctx context.Context, tool gocmd.Tool, o Options) (*listing, error) {
	if i := slices.IndexFunc(o.Patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return nil, fmt.Errorf("%q is no package", o.Patterns[i])
	}
	out, err := tool.Output(ctx, slices.Concat([]string{"list", "-json", "-deps", "-test"}, o.Flags(), o.Patterns)...)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, folderHint(o))
	}
	l := &listing{byPath: map[string]*listed{}}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		p := &listed{}
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		l.all, l.byPath[p.ImportPath] = append(l.all, p), p
	}
	return l, nil
}

// folderHint returns a line about a pattern that names a folder, which go takes for an import path.
func folderHint(o Options) string {
	for _, pattern := range o.Patterns {
		info, err := os.Stat(filepath.Join(o.Dir, strings.TrimSuffix(pattern, "/...")))
		if err == nil && info.IsDir() && !build.IsLocalImport(pattern) && !filepath.IsAbs(pattern) {
			return "\nTo name the folder, write " + text.ShellWord("./"+pattern)
		}
	}
	return ""
}

// usersOfRun returns the names, by path, of the packages through which a test could reach mbt.Run.
func (l *listing) usersOfRun() map[string]string {
	users := map[string]string{}
	for _, p := range l.all {
		if slices.ContainsFunc(p.Deps, func(dep string) bool { return plainPath(dep) == mbtPath }) {
			users[plainPath(p.ImportPath)] = p.Name
		}
	}
	return users
}
