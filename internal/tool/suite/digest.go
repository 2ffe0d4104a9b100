package suite

import (
	"crypto/sha256"
	"fmt"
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
		case m != nil && m.Replace != nil && m.Replace.Version != "":
			parts = append(parts, m.Replace.Path+"@"+m.Replace.Version)
		case m != nil && m.Replace == nil && m.Version != "":
			parts = append(parts, m.Path+"@"+m.Version)
		default:
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.HFiles, p.SFiles, p.EmbedFiles) {
				data, err := os.ReadFile(filepath.Join(p.Dir, name))
				if err != nil {
					return "", err
				}
				parts = append(parts, fmt.Sprintf("%s/%s %x", p.ImportPath, name, sha256.Sum256(data)))
			}
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, build, parts))), nil
}
