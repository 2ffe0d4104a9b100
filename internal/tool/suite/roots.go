package suite

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
)

// Roots are the folders that positions begin with on the machines that built some tests.
// Without them a position is the same everywhere, so that shards agree on it.
type Roots struct {
	// Dirs are the folder of the tested module, and the module cache.
	Dirs []string `json:"roots"`
	// Modules has the folders of the other modules that were built from source, such as those
	// of a workspace. Each maps to the name that stands for it in a position.
	Modules map[string]string `json:"modules,omitempty"`
}

// Plus returns the roots of two builds together.
func (roots Roots) Plus(other Roots) Roots {
	sum := Roots{Dirs: slices.Compact(slices.Sorted(slices.Values(slices.Concat(roots.Dirs, other.Dirs)))), Modules: map[string]string{}}
	maps.Copy(sum.Modules, roots.Modules)
	maps.Copy(sum.Modules, other.Modules)
	return sum
}

// rootsOf returns the roots of a test binary.
func rootsOf(l *listing, tested, main *listed, moduleCaches []string) Roots {
	roots := Roots{Dirs: moduleCaches, Modules: map[string]string{}}
	if tested.Module != nil {
		roots.Dirs = append([]string{tested.Module.Dir}, moduleCaches...)
	}
	for _, dep := range main.Deps {
		p := l.byPath[dep]
		if p == nil || p.Module == nil {
			continue
		}
		if dir := source.Pos(filepath.ToSlash(p.Dir) + "/"); (Roots{Dirs: roots.Dirs}).PortablePos(dir) != dir {
			continue
		}
		if p.Module.Dir != "" {
			roots.Modules[p.Module.Dir] = p.Module.Path
		} else { // it is in the vendor folder of a workspace
			roots.Modules[strings.TrimSuffix(p.Dir, filepath.FromSlash("/"+plainPath(dep)))] = "vendor"
		}
	}
	return roots
}

// PortablePos returns a position without its root, the longest if it has several.
func (roots Roots) PortablePos(pos source.Pos) source.Pos {
	shortest := pos
	for _, root := range roots.Dirs {
		if rest, ok := strings.CutPrefix(string(pos), filepath.ToSlash(root)+"/"); ok && root != "" && len(rest) < len(shortest) {
			shortest = source.Pos(rest)
		}
	}
	if shortest != pos {
		return shortest
	}
	longest := 0
	for root, name := range roots.Modules {
		if rest, ok := strings.CutPrefix(string(pos), filepath.ToSlash(root)+"/"); ok && len(root) > longest {
			shortest, longest = source.Pos(name+"/"+rest), len(root)
		}
	}
	return shortest
}

// PortableText applies PortablePos to the positions that begin the lines of a text, such as a stack.
func (roots Roots) PortableText(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		out.WriteString(line[:len(line)-len(rest)] + string(roots.PortablePos(source.Pos(rest))))
	}
	return out.String()
}
