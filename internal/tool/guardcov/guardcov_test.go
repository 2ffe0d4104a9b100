package guardcov

import (
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

const fixture = "testdata/fixture"

func measure(t *testing.T, o Options) *Report {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds and runs tests")
	}
	r, err := Measure(t.Context(), o)
	require.NoError(t, err)
	require.Empty(t, r.Failures)
	return r
}

func rows(r *Report) []string {
	var rows []string
	for _, g := range r.Guards {
		rows = append(rows, fmt.Sprint(filepath.ToSlash(g.Pos), " ", g.Function, " ", g.Passed, " ", g.Failed))
	}
	return rows
}

// wanted returns a row for each "// want FUNCTION PASSED FAILED" in the fixture's packages.
func wanted(t *testing.T, packages ...string) []string {
	var rows []string
	for _, pkg := range packages {
		files, err := filepath.Glob(filepath.Join(fixture, pkg, "*.go"))
		require.NoError(t, err)
		for _, file := range files {
			for i, line := range readLines(t, file) {
				if _, want, ok := strings.Cut(line, "// want "); ok {
					rows = append(rows, fmt.Sprintf("%s/%s:%d example.com/fixture/%[1]s.%[4]s", pkg, filepath.Base(file), i+1, want))
				}
			}
		}
	}
	require.NotEmpty(t, rows)
	return rows
}

func readLines(t *testing.T, file string) []string {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	return strings.Split(string(data), "\n")
}

func TestFixtureHasItsKnownCounts(t *testing.T) {
	t.Parallel()
	r := measure(t, Options{Dir: fixture, Tags: []string{"extra"}, Patterns: []string{"./shapes", "./others", "./must", "./untested"}})
	assert.Equal(t, wanted(t, "must", "shapes", "untested"), rows(r))
	assert.Empty(t, r.Notes)
}

func TestCgo(t *testing.T) {
	t.Parallel()
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(out)) != "1" {
		t.Skip("it needs cgo")
	}
	assert.Equal(t, wanted(t, "native"), rows(measure(t, Options{Dir: fixture, Patterns: []string{"./native"}})))
}

func TestLineDirectives(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/placed.txtar")
	require.NoError(t, err)
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	r := measure(t, Options{Dir: dir, Patterns: []string{"."}})
	assert.Equal(t, []string{
		"placed.go:5 placed.OneLine 6 1",
		"grammar.y:101 placed.Lines 6 1",
		"grammar.y:104 placed.Lines 3 2",
		"template.txt:21 placed.Columns 6 1",
	}, rows(r))
	require.Len(t, r.Notes, 1)
	assert.Contains(t, r.Notes[0], "grammar.y:107", "without columns, a guard on one line cannot be counted")
}

// The expected counts come from the text of a profile that go test writes by itself: the
// block that Grow's check opens, and the one that it ends.
func TestBufferGrowHasTheCountsOfItsProfile(t *testing.T) {
	t.Parallel()
	const tests = "^(TestGrow|TestGrowOverflow|TestBufferGrowNegative)$"
	r := measure(t, Options{Patterns: []string{"bytes"}, Run: tests})

	file := filepath.Join(t.TempDir(), "profile")
	out, err := exec.Command("go", "test", "-vet=off", "-covermode=atomic", "-coverprofile="+file, "-run="+tests, "bytes").CombinedOutput()
	require.NoError(t, err, "%s", out)
	pkg, err := build.Import("bytes", "", build.FindOnly)
	require.NoError(t, err)
	source := filepath.Join(pkg.Dir, "buffer.go")
	first := 1 + slices.Index(readLines(t, source), "func (b *Buffer) Grow(n int) {")
	countAt := func(line int) int64 {
		m := regexp.MustCompile(fmt.Sprintf(`(?m)^bytes/buffer.go:%d\.\S+ \d+ (\d+)$`, line)).FindStringSubmatch(strings.Join(readLines(t, file), "\n"))
		require.NotNil(t, m, "no block starts on line %d", line)
		n, err := strconv.ParseInt(m[1], 10, 64)
		require.NoError(t, err)
		return n
	}
	calls, failed := countAt(first), countAt(first+1)
	require.Positive(t, failed)
	require.Greater(t, calls, failed)
	assert.Contains(t, rows(r), fmt.Sprintf("%s:%d bytes.(*Buffer).Grow %d %d", filepath.ToSlash(source), first+1, calls-failed, failed))
}
