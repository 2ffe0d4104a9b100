// Package suite builds the test binaries of the packages that have models, and keeps
// them in a folder that can be taken to other machines.
package suite

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/child"
	"github.com/gombat/gombat/internal/source"
)

const mbtPath = "github.com/gombat/gombat/mbt"

// A Suite is the built tests of some packages.
type Suite struct {
	Version int `json:"version"`
	// Code is a digest of the sources, the Go version and the build flags.
	Code     string     `json:"code"`
	Race     bool       `json:"race,omitzero"`
	Tags     []string   `json:"tags,omitempty"`
	Packages []*Package `json:"packages"`
}

// A Package is one test binary.
type Package struct {
	ImportPath string `json:"package"`
	Binary     string `json:"binary"`
	Dir        string `json:"dir"` // in which it runs
	// Tests are the top-level tests that may call mbt.Run.
	Tests []string `json:"tests"`
	Roots Roots    `json:"roots"`
}

// Options say what to build.
type Options struct {
	Patterns []string
	Dir      string // that the patterns are relative to; "" is the working directory
	Race     bool
	Tags     []string
	// Cover asks for code coverage: of the packages that match CoverPackages, or else of those
	// in a test's own module.
	Cover         bool
	CoverPackages []string
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Deps                           []string
	Module                         *struct {
		Path, Version, Dir string
		Replace            *struct{ Path, Version string }
	}
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	CFiles, HFiles, SFiles, EmbedFiles           []string
}

// Build compiles into a folder the tests of the packages that may call mbt.Run.
func Build(ctx context.Context, o Options, into string) (*Suite, error) {
	into, err := filepath.Abs(into)
	if err == nil {
		err = os.MkdirAll(into, 0o777)
	}
	if err != nil {
		return nil, err
	}
	g := goTool{o, into}
	all, err := g.list(ctx)
	if err != nil {
		return nil, err
	}
	env, err := g.run(ctx, "env", "GOMODCACHE", "GOVERSION")
	if err != nil {
		return nil, err
	}
	modCache, goVersion, _ := strings.Cut(string(env), "\n")
	s := &Suite{Version: manifestVersion, Race: o.Race, Tags: o.Tags}
	users := usersOfRun(all)
	var mains []*listed
	for _, p := range all {
		main := find(all, p.ImportPath+".test")
		if p.DepOnly || main == nil || users[main.ImportPath] == "" {
			continue
		}
		tests, err := candidates(p, users)
		if err != nil {
			return nil, err
		}
		if tests == nil {
			continue
		}
		pkg := &Package{ImportPath: p.ImportPath, Dir: p.Dir, Tests: tests, Roots: []string{modCache}}
		if pkg.Binary = filepath.Join(into, strconv.Itoa(len(s.Packages))+"-"+p.Name+".test"+exeSuffix()); p.Module != nil {
			pkg.Roots = []string{p.Module.Dir, modCache}
		}
		build := []string{"test", "-c", "-vet=off", "-o", pkg.Binary}
		if o.Cover {
			build = append(build, "-coverpkg="+strings.Join(covered(all, p, main, o), ","))
		}
		if _, err := g.run(ctx, append(build, g.with(buildTarget(p, o))...)...); err != nil {
			return nil, err
		}
		s.Packages, mains = append(s.Packages, pkg), append(mains, main)
	}
	if s.Packages == nil {
		return nil, fmt.Errorf("no model found: no test in %s calls mbt.Run", strings.Join(o.Patterns, " "))
	}
	s.Code, err = digest(all, mains, fmt.Sprint(goVersion, o.Race, o.Tags))
	return s, err
}

// covered returns the packages whose coverage a test binary is to count.
func covered(all []*listed, tested, main *listed, o Options) []string {
	if o.CoverPackages != nil {
		return o.CoverPackages
	}
	paths := []string{tested.ImportPath}
	for _, dep := range main.Deps {
		p := find(all, dep)
		rest, ours := strings.CutPrefix(plainPath(dep), strings.TrimSuffix(mbtPath, "mbt"))
		if ours && source.InEngine(rest+"/") || strings.HasSuffix(plainPath(dep), "_test") {
			continue
		}
		if p != nil && p.Module != nil && tested.Module != nil && p.Module.Path == tested.Module.Path {
			paths = append(paths, plainPath(dep))
		}
	}
	return paths
}

// buildTarget names a package to go test. One that was given as files has no path.
func buildTarget(p *listed, o Options) []string {
	if p.ImportPath == "command-line-arguments" {
		return o.Patterns
	}
	return []string{p.ImportPath}
}

func exeSuffix() string {
	if cmp.Or(os.Getenv("GOOS"), runtime.GOOS) == "windows" {
		return ".exe"
	}
	return ""
}

func find(all []*listed, importPath string) *listed {
	if i := slices.IndexFunc(all, func(p *listed) bool { return p.ImportPath == importPath }); i >= 0 {
		return all[i]
	}
	return nil
}

// usersOfRun returns the names, by path, of the packages through which a test could reach mbt.Run.
func usersOfRun(all []*listed) map[string]string {
	users := map[string]string{}
	for _, p := range all {
		if slices.ContainsFunc(p.Deps, func(dep string) bool { return plainPath(dep) == mbtPath }) {
			users[plainPath(p.ImportPath)] = p.Name
		}
	}
	return users
}

// plainPath drops the mark of a package that is compiled for a test: "p [q.test]".
func plainPath(importPath string) string {
	path, _, _ := strings.Cut(importPath, " ")
	return path
}

type goTool struct {
	Options
	scratch string
}

// with returns the build flags, followed by packages.
func (g goTool) with(packages []string) []string {
	var flags []string
	if g.Race {
		flags = append(flags, "-race")
	}
	if g.Tags != nil {
		flags = append(flags, "-tags="+strings.Join(g.Tags, ","))
	}
	return append(flags, packages...)
}

func (g goTool) list(ctx context.Context) ([]*listed, error) {
	if i := slices.IndexFunc(g.Patterns, func(p string) bool { return strings.HasPrefix(p, "-") }); i >= 0 {
		return nil, fmt.Errorf("%q is no package", g.Patterns[i])
	}
	out, err := g.run(ctx, append([]string{"list", "-json", "-deps", "-test"}, g.with(g.Patterns)...)...)
	if err != nil {
		return nil, err
	}
	var all []*listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		var p listed
		if err := decoder.Decode(&p); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		all = append(all, &p)
	}
}

func (g goTool) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	child.Bind(cmd)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = g.Dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+g.scratch)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}
