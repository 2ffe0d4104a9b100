package instrument

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument/rewrite"
)

// embedGo is the first version of Go that has go:embed, which rewritten files use. A module that asks for an
// older one is raised to it, which changes nothing else.
const embedGo = "1.16"

func lacksEmbed(m *packages.Module) bool {
	return m.GoVersion != "" && version.Compare("go"+m.GoVersion, "go"+embedGo) < 0
}

// cannotEmbed reports whether a module is too old for go:embed, and vendored. The go command takes its version
// from a file that it does not read through the overlay.
func cannotEmbed(m *packages.Module) bool { return lacksEmbed(m) && m.Dir == "" }

// watchElsewhere has the other rewritten packages notice a change to some files.
func (j *job) watchElsewhere(paths []string) error {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		j.watchedByAll = append(j.watchedByAll, rewrite.Watched{Path: path, Contents: text})
	}
	return nil
}

// prepareModules makes it possible to overlay the files of the packages. The go command refuses that in
// the module cache, so those modules are copied, and replaced by their copies. It returns the folders of
// these by those of the originals.
func (j *job) prepareModules(chosen []*packages.Package) (folders map[string]string, err error) {
	folders = map[string]string{}
	var copied []*packages.Module
	seen := map[string]bool{}
	for _, p := range chosen {
		m := p.Module
		switch {
		case cannotEmbed(m):
			err = j.watchElsewhere(p.GoFiles)
		case seen[m.Path]:
		case m.Dir != "" && cmp.Or(m.Replace, m).Version != "":
			copied = append(copied, m)
			folders[m.Dir], err = j.cache.copyModule(strings.TrimPrefix(m.Dir, j.env["GOMODCACHE"]), m)
		case lacksEmbed(m):
			err = j.hide(m.GoMod, func(text []byte) ([]byte, error) { return goModOf(m, text) })
		}
		if err != nil {
			return nil, err
		}
		seen[m.Path] = true
	}
	if !slices.ContainsFunc(chosen, func(p *packages.Package) bool { return !cannotEmbed(p.Module) }) {
		return nil, fmt.Errorf("%s is vendored and older than Go %s, so it could not notice a stale overlay; add one of your own packages", chosen[0].PkgPath, embedGo)
	}
	if copied != nil {
		err = j.replaceModules(copied, folders)
	}
	return folders, err
}

// hide puts an edited form of a file in the overlay.
func (j *job) hide(path string, edit func([]byte) ([]byte, error)) error {
	text, err := os.ReadFile(cmp.Or(j.replace[path], path))
	if err != nil {
		return err
	}
	if j.replace[path] == "" {
		j.watchedByAll = append(j.watchedByAll, rewrite.Watched{Path: path, Contents: text})
	}
	text, err = edit(slices.Clone(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	j.replace[path], err = j.cache.put(filepath.Base(path), text)
	return err
}

// replaceModules adds replace directives to the workspace's file, or else to the main module's.
func (j *job) replaceModules(modules []*packages.Module, folders map[string]string) error {
	type editable interface {
		AddReplace(oldPath, oldVersion, newPath, newVersion string) error
		Cleanup()
	}
	path, inWorkspace := j.env["GOWORK"], true
	if path == "" || path == "off" {
		path, inWorkspace = cmp.Or(gocmd.Flag(j.env["GOFLAGS"], "modfile"), j.env["GOMOD"]), false
	}
	if !filepath.IsAbs(path) {
		dir, err := filepath.Abs(j.tool.Dir)
		if err != nil {
			return err
		}
		path = filepath.Join(dir, path)
	}
	return j.hide(path, func(text []byte) ([]byte, error) {
		var file editable
		var syntax *modfile.FileSyntax
		if inWorkspace {
			work, err := modfile.ParseWork(path, text, nil)
			if err != nil {
				return nil, err
			}
			file, syntax = work, work.Syntax
		} else {
			mod, err := modfile.Parse(path, text, nil)
			if err != nil {
				return nil, err
			}
			file, syntax = mod, mod.Syntax
		}
		for _, m := range modules {
			// Only the selected version is replaced. Older ones in the module graph would otherwise get its
			// requirements, for which go.sum need have no entries.
			if err := file.AddReplace(m.Path, m.Version, folders[m.Dir], ""); err != nil {
				return nil, err
			}
		}
		file.Cleanup()
		return modfile.Format(syntax), nil
	})
}

// goModOf returns the go.mod for a folder that replaces a module.
func goModOf(m *packages.Module, text []byte) ([]byte, error) {
	file, err := modfile.ParseLax("go.mod", text, nil)
	if err == nil {
		err = file.AddModuleStmt(m.Path)
	}
	if err == nil && lacksEmbed(m) {
		err = file.AddGoStmt(embedGo)
	}
	if err != nil {
		return nil, err
	}
	return file.Format()
}
