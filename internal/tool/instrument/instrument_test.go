package instrument_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/tool/codecov"
	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument"
)

func TestProbes(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds test binaries")
	}
	for name, flags := range map[string][]string{"plain": nil, "race": {"-race"}} {
		t.Run(name, func(t *testing.T) {
			env, err := gocmd.Tool{}.Variables(t.Context(), "CGO_ENABLED")
			require.NoError(t, err)
			if flags != nil && env["CGO_ENABLED"] != "1" {
				t.Skip("the race detector needs cgo")
			}
			overlay, err := instrument.Make(t.Context(), gocmd.Tool{}, flags, []string{"./testdata/probes"})
			require.NoError(t, err)
			out, err := exec.Command("go", slices.Concat([]string{"test", "-vet=off", "-overlay", overlay.Path}, flags, []string{"./testdata/probes"})...).CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}

// blocksIn returns the positions and the numbers of statements of a profile's blocks, in order.
func blocksIn(profile []byte) []string {
	blocks := regexp.MustCompile(`\w+\.go:\S+ \d+`).FindAllString(string(profile), -1)
	slices.Sort(blocks)
	return blocks
}

func TestBlocksAreThoseOfGoTest(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds test binaries")
	}
	packages, path := []string{"./testdata/probes", "./rewrite", "../report"}, filepath.Join(t.TempDir(), "cover.out")
	out, err := exec.Command("go", slices.Concat([]string{"test", "-vet=off", "-run=^$", "-coverprofile", path}, packages)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	want, err := os.ReadFile(path)
	require.NoError(t, err)

	overlay, err := instrument.Make(t.Context(), gocmd.Tool{}, nil, packages)
	require.NoError(t, err)
	var files struct{ Replace map[string]string }
	data, err := os.ReadFile(overlay.Path)
	require.NoError(t, errors.Join(err, json.Unmarshal(data, &files)))
	var code codecov.Coverage
	for _, rewritten := range files.Replace {
		text, err := os.ReadFile(rewritten)
		require.NoError(t, err)
		if match := regexp.MustCompile(`(?m)^var _ = _gombat.Counters\(\d+, (".+")\)$`).FindSubmatch(text); match != nil {
			description, err := strconv.Unquote(string(match[1]))
			require.NoError(t, errors.Join(err, code.AddFiles([]string{description})))
		}
	}
	got := blocksIn(code.Profile())
	missing := slices.DeleteFunc(blocksIn(want), func(block string) bool { return slices.Contains(got, block) })
	require.Len(t, missing, 1, "only the nosplit function has no counter")
	require.Equal(t, slices.DeleteFunc(blocksIn(want), func(block string) bool { return block == missing[0] }), got)
}
