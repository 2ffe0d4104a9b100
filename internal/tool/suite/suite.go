// Package suite builds the test binaries of the packages that have models, and keeps
// them in a folder that can be taken to other machines.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument"
)

const mbtPath = "github.com/gombat/gombat/mbt"

// A Suite is the built tests of some packages.
type Suite struct {
	Version int `json:"version"`
	// Code is a digest of the sources, the Go version and the build flags.
	Code string   `json:"code"`
	Race bool     `json:"race,omitzero"`
	Tags []string `json:"tags,omitempty"`
	// Instrumented lists the packages that are rewritten for the scheduler, and Notes what that left alone.
	Instrumented []string `json:"instrumented,omitempty"`
	Notes        []string `json:"-"`
	// Env has what the go command took from its environment that changes a build, as NAME=value.
	Env      []string   `json:"env,omitempty"`
	Packages []*Package `json:"packages"`
	// Commit is that of the first package.
	Commit     Commit     `json:"commit,omitzero"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// A Package is one test binary.
type Package struct {
	ImportPath string `json:"package"`
	Binary     string `json:"binary"`
	Dir        string `json:"dir"` // in which it runs
	// Tests are the top-level tests that may call mbt.Run.
	Tests []string `json:"tests"`
	Roots
}

// Options say what to build.
type Options struct {
	Patterns []string
	Dir      string // that the patterns are relative to; "" is the working directory
	Race     bool
	Tags     []string
	// Instrument has patterns of the packages to rewrite, relative to InstrumentDir.
	Instrument    []string
	InstrumentDir string
	// Cover asks for code coverage: of the packages that match CoverPackages, or else of those
	// in a test's own module.
	Cover         bool
	CoverPackages []string
}

// Flags returns the go command's flags for the build, without its overlay.
func (o Options) Flags() []string {
	if o.Race {
		return append(gocmd.TagFlags(o.Tags), "-race")
	}
	return gocmd.TagFlags(o.Tags)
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
	tool := gocmd.Tool{Dir: o.Dir, Scratch: into}
	l, err := list(ctx, tool, o)
	if err != nil {
		return nil, err
	}
	env, err := tool.Variables(ctx, append([]string{"GOMODCACHE", "GOVERSION", "GOFLAGS"}, buildVariables...)...)
	if err != nil {
		return nil, err
	}
	s := &Suite{Version: manifestVersion, Race: o.Race, Tags: o.Tags}
	s.Env, err = buildSettings(env, o.Dir)
	if err != nil {
		return nil, err
	}
	flags, caches := o.Flags(), []string{env["GOMODCACHE"]}
	if o.Instrument != nil {
		overlay, err := instrument.Make(ctx, gocmd.Tool{Dir: o.InstrumentDir, Scratch: into}, flags, o.Instrument)
		if err != nil {
			return nil, fmt.Errorf("instrumenting: %w", err)
		}
		s.Instrumented, s.Notes = overlay.Packages, overlay.Notes
		flags, caches = append(flags, "-overlay="+overlay.Path), append(caches, overlay.Copies)
	}
	users := l.usersOfRun()
	var mains []*listed
	for _, p := range l.all {
		main := l.byPath[p.ImportPath+".test"]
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
		pkg := &Package{ImportPath: p.ImportPath, Dir: p.Dir, Tests: tests, Roots: rootsOf(l, p, main, caches)}
		pkg.Binary = filepath.Join(into, strconv.Itoa(len(s.Packages))+"-"+p.Name+".test"+exeSuffix())
		build := []string{"test", "-c", "-vet=off", "-o", pkg.Binary}
		if o.Cover {
			build = append(build, "-coverpkg="+strings.Join(covered(l, p, main, o), ","))
		}
		if _, err := tool.Output(ctx, slices.Concat(build, flags, buildTarget(p, o))...); err != nil {
			return nil, err
		}
		s.Packages, mains = append(s.Packages, pkg), append(mains, main)
	}
	if s.Packages == nil {
		return nil, fmt.Errorf("no model found: no test in %s calls mbt.Run or mbt.Check", strings.Join(o.Patterns, " "))
	}
	s.Commit, s.Conditions = commitOf(ctx, s.Packages[0].Dir), conditionsOf(l, mains, users)
	s.Code, err = digest(l.all, mains, fmt.Sprint(env["GOVERSION"], o.Race, o.Tags, s.Env, s.Instrumented))
	return s, err
}

// covered returns the packages whose coverage a test binary is to count.
func covered(l *listing, tested, main *listed, o Options) []string {
	if o.CoverPackages != nil {
		return o.CoverPackages
	}
	paths := []string{tested.ImportPath}
	for _, dep := range main.Deps {
		p := l.byPath[dep]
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
