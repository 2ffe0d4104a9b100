// Package instrument makes an overlay for the go command, in which some packages are rewritten for the
// scheduler, the search and code coverage. It changes no file of the user's or of the module cache.
package instrument

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument/rewrite"
)

// An Overlay is the result of instrumenting.
type Overlay struct {
	// Path is that of the file for the go command's -overlay.
	Path string
	// Packages are the import paths of those that are rewritten.
	Packages []string
	// Copies is the folder that has the copies of modules, laid out like the module cache.
	Copies string
	// Notes say what was left alone.
	Notes []string
}

// A job makes one overlay.
type job struct {
	Overlay
	tool        gocmd.Tool
	flags       []string
	env         map[string]string
	cache       cache
	usesTryLock bool
	numbering   rewrite.Numbering
	// replace is the overlay: for each path that the go command may read, the file to read instead.
	replace map[string]string
	// watchedByAll are the files that the overlay hides and that cannot watch themselves, such as go.mod.
	watchedByAll []rewrite.Watched
}

// Make instruments the packages that match some patterns. The flags are those of the build.
func Make(ctx context.Context, tool gocmd.Tool, flags, patterns []string) (*Overlay, error) {
	if i := slices.IndexFunc(patterns, func(p string) bool { return strings.HasPrefix(p, "-") || strings.Contains(p, "=") }); i >= 0 {
		return nil, fmt.Errorf("%q is no pattern of packages", patterns[i])
	}
	j := &job{tool: tool, flags: flags, replace: map[string]string{}}
	chosen, err := j.choose(ctx, patterns)
	if err != nil {
		return nil, err
	}
	j.cache = cache(filepath.Join(j.env["GOCACHE"], "gombat-instrument"))
	j.Copies = j.cache.modules()
	loaded, err := j.load(ctx, chosen)
	if err != nil {
		return nil, err
	}
	j.noteOmissions(loaded)
	folders, err := j.prepareModules(chosen)
	if err != nil {
		return nil, err
	}
	j.usesTryLock = slices.ContainsFunc(loaded, rewrite.UsesTryLock)
	slices.SortFunc(loaded, byLikelihoodOfEdits)
	for _, p := range loaded {
		if err := j.rewrite(p, folders); err != nil {
			return nil, err
		}
	}
	if j.numbering.Counters > probe.MaxCounters {
		return nil, fmt.Errorf("the packages have %d branches, and at most %d can be counted; instrument fewer", j.numbering.Counters, probe.MaxCounters)
	}
	data, err := json.MarshalIndent(map[string]any{"Replace": j.replace}, "", "\t")
	if err != nil {
		return nil, err
	}
	j.Path, err = j.cache.put("overlay.json", data)
	j.cache.trim()
	slices.Sort(j.Notes)
	j.Notes = slices.Compact(j.Notes)
	return &j.Overlay, err
}

// byLikelihoodOfEdits puts dependencies first and tests last. An edit renumbers the counters of all later
// files, which must then be compiled again.
func byLikelihoodOfEdits(a, b *packages.Package) int {
	rank := func(p *packages.Package) int {
		switch {
		case p.ForTest != "":
			return 2
		case p.Module != nil && p.Module.Main:
			return 1
		}
		return 0
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID))
}

// choose returns the packages that match and can be rewritten, without their syntax.
func (j *job) choose(ctx context.Context, patterns []string) (chosen []*packages.Package, err error) {
	var envErr, hooksErr error
	var group sync.WaitGroup
	group.Go(func() { j.env, envErr = j.tool.Variables(ctx, "GOCACHE", "GOMODCACHE", "GOWORK", "GOMOD", "GOFLAGS") })
	group.Go(func() {
		_, hooksErr = j.tool.Output(ctx, slices.Concat([]string{"list", "-find"}, j.flags, []string{rewrite.HooksPath})...)
	})
	matched, err := j.tool.Load(ctx, packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule, BuildFlags: j.flags}, patterns...)
	group.Wait()
	switch {
	case err != nil || envErr != nil:
		return nil, errors.Join(err, envErr)
	case gocmd.Flag(j.env["GOFLAGS"], "overlay") != "":
		return nil, errors.New("GOFLAGS has an -overlay, and the go command takes only one")
	case measuresCoverage(j.env["GOFLAGS"]):
		return nil, errors.New("GOFLAGS asks for -cover, under which the go command ignores overlays; leave out one of the two")
	case hooksErr != nil:
		return nil, fmt.Errorf("rewritten code imports %s, so this module must require the version of Gombat that mbtrun has:\n%w", rewrite.HooksPath, hooksErr)
	}
	for _, p := range matched {
		switch {
		case p.Module == nil:
			j.Notes = append(j.Notes, p.PkgPath+" is left alone, since it is in the standard library or in no module")
		case isEngine(p):
			j.Notes = append(j.Notes, "the packages of Gombat that run a test are left alone")
		default:
			chosen, j.Packages = append(chosen, p), append(j.Packages, p.PkgPath)
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("nothing in %s can be instrumented: %s", strings.Join(patterns, " "), j.Notes[0])
	}
	for _, pattern := range patterns {
		if len(patterns) > 1 && strings.Contains(pattern, "...") && !j.matchesAny(pattern, matched) {
			return nil, fmt.Errorf("no package matches %s", pattern)
		}
	}
	return chosen, nil
}

// measuresCoverage reports whether a GOFLAGS has -cover, or a flag that implies it.
func measuresCoverage(goflags string) (measures bool) {
	for name, value := range gocmd.Flags(goflags) {
		switch name {
		case "cover":
			on, _ := strconv.ParseBool(value) // the go command reports a wrong value
			measures = on || value == ""
		case "covermode", "coverpkg", "coverprofile":
			measures = true
		}
	}
	return measures
}

// matchesAny reports whether a package lies where a pattern with a wildcard begins. The go command only warns if none does.
func (j *job) matchesAny(pattern string, matched []*packages.Package) bool {
	prefix, _, _ := strings.Cut(pattern, "...")
	prefix = strings.TrimSuffix(prefix, "/")
	return strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern) || slices.ContainsFunc(matched, func(p *packages.Package) bool { return strings.HasPrefix(p.PkgPath, prefix) })
}

// isEngine reports whether a package is linked into every test, where it must not call the scheduler that it is a part of.
func isEngine(p *packages.Package) bool {
	rest, ours := strings.CutPrefix(p.PkgPath, strings.TrimSuffix(source.PublicPackage, "mbt"))
	return ours && source.InEngine(rest+"/") && !strings.HasPrefix(rest, "internal/tool") && !strings.HasPrefix(rest, "internal/dev")
}

// load returns the packages with their syntax. Only those of the main modules come with their tests, since
// what the tests of a dependency import need not be there.
func (j *job) load(ctx context.Context, chosen []*packages.Package) ([]*packages.Package, error) {
	var paths [2][]string
	for _, p := range chosen {
		if p.Module.Main {
			paths[0] = append(paths[0], p.PkgPath)
		} else {
			paths[1] = append(paths[1], p.PkgPath)
		}
	}
	var loaded [2][]*packages.Package
	var errs [2]error
	var group sync.WaitGroup
	for i := range paths {
		if paths[i] != nil {
			config := packages.Config{Mode: packages.LoadSyntax | packages.NeedModule | packages.NeedForTest, Tests: i == 0, BuildFlags: j.flags}
			group.Go(func() { loaded[i], errs[i] = j.tool.Load(ctx, config, paths[i]...) })
		}
	}
	group.Wait()
	return slices.Concat(loaded[:]...), errors.Join(errs[:]...)
}

// rewrite adds the files of a package to the overlay, unless another variant of it has. folders has the
// copies of modules, by the folders of their originals.
func (j *job) rewrite(p *packages.Package, folders map[string]string) error {
	if p.Module == nil || p.Name == "main" && strings.HasSuffix(p.ID, ".test") {
		return nil
	}
	rewriter, others := rewrite.NewPackage(p, j.usesTryLock, &j.numbering), j.watchedByAll
	j.noteOtherLanguages(p)
	for _, file := range p.Syntax {
		path := p.Fset.File(file.Pos()).Name()
		target, isCopy := path, folders[p.Module.Dir] != ""
		if isCopy {
			target = folders[p.Module.Dir] + strings.TrimPrefix(path, p.Module.Dir)
		}
		if !slices.Contains(p.GoFiles, path) || j.replace[target] != "" { // the first holds for what cgo has made
			continue
		}
		text, err := readUnchanged(p, file)
		if err != nil {
			return err
		}
		header := rewrite.Header{Package: p.PkgPath, Rewritten: true}
		// Under -cover, only the overlay of a test file is used, so that says what to expect.
		if strings.HasSuffix(path, "_test.go") {
			header.Package = p.ForTest
			header.Rewritten = !j.hasRewritten(filepath.Dir(target))
		}
		if !isCopy {
			header.Watched = []rewrite.Watched{{Path: path, Contents: text}}
		}
		header.Watched, others = append(header.Watched, others...), nil
		if cannotEmbed(p.Module) {
			header.Watched = nil
		}
		for i := range header.Watched {
			w := &header.Watched[i]
			w.EmbeddedAs = fmt.Sprintf("_gombat-%s-%d.original", digest([]byte(filepath.Base(path))), i)
			j.replace[filepath.Join(filepath.Dir(target), w.EmbeddedAs)] = w.Path
		}
		j.replace[target], err = j.cache.put(filepath.Base(path), rewriter.File(file, text, header))
		if err != nil {
			return err
		}
	}
	return nil
}

// hasRewritten reports whether the overlay has a file in a folder that is no test.
func (j *job) hasRewritten(folder string) bool {
	entries, _ := os.ReadDir(folder) // it has just been read
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return j.replace[filepath.Join(folder, e.Name())] != "" && strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go")
	})
}

func readUnchanged(p *packages.Package, file *ast.File) ([]byte, error) {
	parsed := p.Fset.File(file.Pos())
	text, err := os.ReadFile(parsed.Name())
	if err == nil && len(text) != parsed.Size() {
		err = fmt.Errorf("%s has changed while it was being instrumented", parsed.Name())
	}
	return text, err
}

func (j *job) noteOtherLanguages(p *packages.Package) {
	for _, path := range p.GoFiles {
		if !slices.Contains(p.CompiledGoFiles, path) {
			j.Notes = append(j.Notes, source.Pos(path).Short()+" is left alone, since it uses cgo")
		}
	}
	for _, path := range p.OtherFiles {
		if strings.EqualFold(filepath.Ext(path), ".s") {
			j.Notes = append(j.Notes, source.Pos(path).Short()+" is left alone, since it is assembly")
		}
	}
}
