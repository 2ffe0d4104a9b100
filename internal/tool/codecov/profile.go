package codecov

import (
	"fmt"
	"slices"
)

// Profile returns the coverage in the format of go test -coverprofile.
func (c *Coverage) Profile() []byte {
	out := []byte("mode: set\n")
	for _, f := range c.Files {
		order := make([]int, len(f.Blocks))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return slices.Compare(f.Blocks[a][startLine:], f.Blocks[b][startLine:]) })
		for _, i := range order {
			b := f.Blocks[i]
			out = fmt.Appendf(out, "%s:%d.%d,%d.%d %d %d\n", f.path(), b[startLine], b[startColumn], b[endLine], b[endColumn], b[statements], min(f.Reached[i], 1))
		}
	}
	return out
}
