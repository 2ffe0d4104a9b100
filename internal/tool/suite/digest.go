package suite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// digest identifies the code of some test binaries. The binaries themselves would not
// do: they hold the paths of the machine that built them.
func digest(all, mains []*listed, build string) (string, error) {
	needed := map[string]bool{}
	for _, main := range mains {
		for _, dep := range main.Deps {
			needed[dep] = true
		}
	}
	var parts []string
	for _, p := range all {
		switch m := p.Module; {
		case !needed[p.ImportPath] || p.Standard:
		// A vendored module has no folder of its own, and its version says nothing of edits to it.
		case m != nil && m.Dir != "" && m.Replace != nil && m.Replace.Version != "":
			parts = append(parts, m.Replace.Path+"@"+m.Replace.Version)
		case m != nil && m.Dir != "" && m.Replace == nil && m.Version != "":
			parts = append(parts, m.Path+"@"+m.Version)
		default:
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles) {
				data, err := os.ReadFile(filepath.Join(p.Dir, name))
				if err != nil && !errors.Is(err, fs.ErrNotExist) { // only an overlay has such a file
					return "", err
				}
				parts = append(parts, fmt.Sprintf("%s/%s %x", p.ImportPath, name, sha256.Sum256(data)))
			}
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, build, parts))), nil
}
