package browser

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each page, and its print as PDF")

// A window is a size and medium in which pages are read.
type window struct {
	name          string
	width, height int64
	media         string
}

var (
	desktop = window{"desktop", 1280, 800, "screen"}
	phone   = window{"phone", 390, 700, "screen"}
	// paper is A4, less a browser's usual margins.
	paper = window{"paper", 718, 1047, "print"}
)

// A tab shows the pages within a folder.
type tab struct {
	ctx        context.Context
	url, probe string
}

// policy is taken out of each page that is served, since it would hide a script or a request.
var policy = regexp.MustCompile(`<meta http-equiv="Content-Security-Policy" content="default-src 'none';[^>]*>`)

// findChromium skips the test if there is no browser, unless one is known to be installed.
func findChromium(t *testing.T) string {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("GOMBAT_NEED_BROWSER") == "" {
		t.Skip("there is no chromium on PATH")
	}
	require.NoError(t, err)
	return chromium
}

func newTab(t *testing.T, chromium, dir string) *tab {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, err := os.ReadFile(filepath.Join(dir, r.URL.Path))
		if r.URL.Path != "/favicon.ico" { // the browser asks for it beside a trace file
			assert.NoError(t, err, "a page asked for %s", r.URL)
		}
		if strings.HasSuffix(r.URL.Path, ".html") {
			assert.True(t, policy.Match(data))
		}
		_, _ = w.Write(policy.ReplaceAll(data, nil))
	}))
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	probe, err := os.ReadFile("testdata/probe.js")
	require.NoError(t, err)
	return &tab{ctx, server.URL, string(probe)}
}

func (b *tab) do(t *testing.T, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	require.NoError(t, chromedp.Do(b.ctx, actions...))
}

func get[T any](t *testing.T, b *tab, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	require.NoError(t, err)
	return result
}

func eval[T any](t *testing.T, b *tab, format string, args ...any) T {
	t.Helper()
	return get(t, b, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
}

func (b *tab) open(t *testing.T, page string, w window) {
	t.Helper()
	b.do(t, chromedp.EmulateViewport(w.width, w.height), chromedp.Navigate(b.url+"/"+page))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: w.media})
	require.NoError(t, err)
	eval[bool](t, b, "%s; true", b.probe)
}

// text returns what can be read in the elements that match a selector.
func (b *tab) text(t *testing.T, selector string) string {
	t.Helper()
	return eval[string](t, b, `all(%q).map(e => e.innerText ?? e.textContent).join("\n")`, selector)
}

// click clicks the first match of a selector, within an element that matches around and has a text.
func (b *tab) click(t *testing.T, around, text, selector string) {
	t.Helper()
	at := eval[[]float64](t, b, "aim(%q, %q, %q)", around, text, selector)
	b.do(t, chromedp.MouseClickXY(at[0], at[1]))
}

// save keeps a picture or a print, if the flag asks for them.
func (b *tab) save(t *testing.T, extension string, capture chromedp.Action[[]byte]) {
	if *screenshots != "" {
		name := strings.ReplaceAll(strings.TrimPrefix(t.Name(), "TestPages/"), "/", "-") + extension
		require.NoError(t, os.WriteFile(filepath.Join(*screenshots, name), get(t, b, capture), 0o666))
	}
}
