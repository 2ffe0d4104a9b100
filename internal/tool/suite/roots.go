package suite

import (
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
)

// Roots are the folders that positions begin with on the machines that built some tests.
// Without them a position is the same everywhere, so that shards agree on it.
type Roots []string

// Pos returns a position without its root, the longest if it has several.
func (roots Roots) Pos(pos source.Pos) source.Pos {
	shortest := pos
	for _, root := range roots {
		if rest, ok := strings.CutPrefix(string(pos), filepath.ToSlash(root)+"/"); ok && root != "" && len(rest) < len(shortest) {
			shortest = source.Pos(rest)
		}
	}
	return shortest
}

// Text does the same to the positions that begin the lines of a text, such as a stack.
func (roots Roots) Text(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		out.WriteString(line[:len(line)-len(rest)] + string(roots.Pos(source.Pos(rest))))
	}
	return out.String()
}
