package codecov

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/engine/tally"
)

func TestLongListsAreCutAfterWhatIsExported(t *testing.T) {
	var c Coverage
	for i := range 12 {
		f := &File{Package: fmt.Sprintf("p%02d", i), Name: "a.go"}
		for j, name := range strings.Fields("a b c d e f g h i (*T).j t.Last") {
			f.Blocks, f.Reached = append(f.Blocks, Block{statements: 1}), append(f.Reached, 0)
			f.Functions = append(f.Functions, Function{Name: name, Entry: j})
		}
		if i != 11 {
			f.Reached[10] = tally.BucketOf(0)
		}
		c.Files = append(c.Files, f)
	}
	lines := strings.Split(c.Summary(tally.HistogramOf(0, 1)).Text(), "\n")
	require.Equal(t, []string{
		"8.3% of 132 statements covered, 121 of 132 functions never entered",
		"p11 (0%): t.Last, a, b, c, d, e, f, g, and 3 more",
		"p00 (9%): a, b, c, d, e, f, g, h, and 2 more",
	}, lines[:3])
	require.Equal(t, []string{"and 2 more packages"}, lines[11:])
}

func TestMethodsOfUnexportedTypesFollowTheAPI(t *testing.T) {
	f := &File{Package: "p", Name: "a.go"}
	for i, name := range strings.Fields("helper (*iter).Next byAge.Less (*DB).grow (*DB).Delete Open") {
		f.Blocks, f.Reached = append(f.Blocks, Block{statements: 1}), append(f.Reached, 0)
		f.Functions = append(f.Functions, Function{Name: name, Entry: i})
	}
	c := Coverage{Files: []*File{f}}
	require.Contains(t, c.Summary(tally.HistogramOf(0, 1)).Text(), ": (*DB).Delete, Open, (*iter).Next, byAge.Less, helper, (*DB).grow")
}
