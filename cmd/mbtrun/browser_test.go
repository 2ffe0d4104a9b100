//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/tool/child"
)

// A sight is what testdata/probe.html finds in a report.
type sight struct {
	Title, Text                          string
	Sections, Requests, Active           []string
	BrokenLinks, Spilt, GraphText        []string
	Graphs, Plots                        []float64
	VerdictBottom, Overflow, Unreachable float64
	SmallestText                         float64
}

func TestReportInBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("GOMBAT_NEED_BROWSER") == "" {
		t.Skip("there is no chromium on PATH")
	}
	require.NoError(t, err)
	env, out := prepare(t), t.TempDir()
	t.Parallel()
	cmd := exec.Command("mbtrun", "run", "--built", filepath.Join(shared, "sample"), "--run", "Door|Markup|GatedInCode", "--seed", "1", "--tests", "300", "--out", out)
	cmd.Env = env
	output, _ := cmd.CombinedOutput()
	require.Equal(t, failed, cmd.ProcessState.ExitCode(), "%s", output)
	page, err := os.ReadFile(filepath.Join(out, "report.html"))
	require.NoError(t, err)

	// The page's policy would hide a script or a request, so it is tested without.
	policy := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy" content="default-src 'none';[^>]*>`)
	require.True(t, policy.Match(page))
	sights := look(t, chromium, policy.ReplaceAll(page, nil))
	require.Len(t, sights, 2, "a wide window and a narrow one")
	for _, s := range sights {
		assert.Equal(t, "Failed · Gombat report", s.Title, "a script in a name would change it")
		assert.Equal(t, []string{"verdict", "failures", "warnings", "coverage"}, s.Sections)
		assert.InDelta(t, 60, s.VerdictBottom, 50, "the page opens on the verdict")
		assert.Zero(t, s.Overflow, "the page itself must not scroll sideways")
		assert.Zero(t, s.Unreachable, "what scrolls must take the keyboard's focus")
		assert.Empty(t, s.Requests)
		assert.Empty(t, s.Active)
		assert.Empty(t, s.BrokenLinks)

		require.Len(t, s.Graphs, 8, "six models and two paths")
		assert.Greater(t, slices.Min(s.Graphs), 50.0)
		require.NotEmpty(t, s.Plots)
		assert.Greater(t, slices.Min(s.Plots), 200.0)
		assert.Greater(t, s.SmallestText, 10.5)
		assert.Empty(t, s.Spilt, "text must stay in its box")

		const image = `"'><img src=x.png onerror=document.title="ran">`
		assert.Subset(t, s.GraphText, []string{image, "漢字の状態、長い名前", `two\nlines\x1b (step 2)`})
		for _, text := range []string{image, `</title></text></pre><script>document.title="ran"</script>`, `a\N\l &amp; #35; end`} {
			assert.True(t, strings.Contains(s.Text, text), text)
		}
	}
}

// look serves a page beside the probe, and returns what that finds. The page must ask for
// nothing else, and log nothing to the console.
func look(t *testing.T, chromium string, page []byte) (sights []sight) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/probe.html")
		case "/report.html":
			_, _ = w.Write(page)
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()
	// The browser's helpers may write here for a moment after it has ended, which would
	// fail the removal of a t.TempDir.
	profile, err := os.MkdirTemp(shared, "profile")
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--enable-logging=stderr", "--user-data-dir=" + profile, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), waitLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	child.Bind(cmd)
	var log strings.Builder
	cmd.Stderr = &log
	dom, err := cmd.Output()
	if !errors.Is(err, exec.ErrWaitDelay) { // a helper still held the pipe
		require.NoError(t, err, "%s", &log)
	}
	assert.NotContains(t, log.String(), ":CONSOLE")
	found := regexp.MustCompile(`(?s)<pre id="found">(.*?)</pre>`).FindSubmatch(dom)
	require.NotNil(t, found, "%s", dom)
	require.NoError(t, json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &sights), "%s", found[1])
	return sights
}
