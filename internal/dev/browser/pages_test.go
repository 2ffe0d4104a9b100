package browser

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	failingPage = "failing/report.html"
	largePage   = "large/report.html"
	observePage = "machines/observe.html"
)

// TestPages is one test, since its parts share the campaigns and the browser.
func TestPages(t *testing.T) {
	chromium := findChromium(t)
	c := newCheckout(t)
	c.run(t, 0, ".", "mbtrun build --out built ./sample")
	const run = "mbtrun run --built built --seed 1 --workers 2 "
	c.run(t, 1, ".", run+"--run 'Door|Markup|Account' --tests 300 --out failing")
	c.run(t, 1, ".", run+"--run Flaky --tests 20 --out flaky")
	c.run(t, 1, ".", run+"--run Property --tests 20 --out property")
	c.run(t, 1, ".", run+"--run Door --tests 600 --shard 1/3 --out shard")
	c.run(t, 2, ".", "mbtrun merge --out merged shard")
	c.run(t, 1, ".", run+"--run Large --tests 20 --out large")
	c.run(t, 0, ".", "mbtrun observe --built built --run ObserveTable --out machines")
	b := newTab(t, chromium, c.dir)

	for _, page := range []string{failingPage, "flaky/report.html", "property/report.html", "shard/report.html", "merged/report.html", largePage, observePage} {
		for _, w := range []window{desktop, phone, paper} {
			t.Run(filepath.Dir(page)+"/"+w.name, func(t *testing.T) {
				b.open(t, page, w)
				if w == paper {
					b.save(t, ".pdf", chromedp.PrintToPDF())
				} else if page != largePage { // which is longer than a picture can be
					b.save(t, ".png", chromedp.FullScreenshot(100))
				}
				assert.Empty(t, eval[[]string](t, b, "faults()"))
			})
		}
	}
	for _, w := range []window{desktop, phone} {
		t.Run("links/"+w.name, func(t *testing.T) { testLinks(t, b, w) })
	}
	t.Run("contents", func(t *testing.T) { testContents(t, b, strings.TrimSpace(c.run(t, 0, ".", "git rev-parse HEAD"))) })
	t.Run("fit", func(t *testing.T) { testFit(t, b) })
	t.Run("observe", func(t *testing.T) { testObserve(t, b) })
	t.Run("replay", func(t *testing.T) { testReplayElsewhere(t, b, c) })
}

func testLinks(t *testing.T, b *tab, w window) {
	for i, link := range []struct {
		page, around, text, selector string
		want                         string
		highlighted                  bool
	}{
		{failingPage, "nav", "", "[href='#warnings']", "Warnings", false},
		{failingPage, ".index li", "not overdrawn", "a", "overdrawn", true},
		{failingPage, ".failure", "TestDoor", "a[href^='#run']", "Model door", true},
		{failingPage, ".warning", "has a handle", ".to-edge", "open [has a handle]", true},
		{failingPage, ".warning", "within the limit", ".to-edge ~ .to-edge", "↻ audit", true},
		{failingPage, ".warning", "has a handle", ".to-guard", "has a handle", true},
		{failingPage, ".warning", "was a dead end", ".to-state", "stuck", true},
		{failingPage, ".warning", "was a dead end", ".to-model", "Model door", true},
		{failingPage, "#runs tr", "TestDoor", "a", "Model door", true},
		{failingPage, "#coverage .card", "TestDoor", ".back a", "TestAccount", false},
		{largePage, ".index li", "too far", "a", "too far", true},
		{largePage, ".warning", `"t0"`, ".to-edge", "t0 [ready]", true},
		{largePage, ".warning", `"t90"`, ".to-guard", "t90", true},
		{observePage, "header li", "putAll", "a", "there is no source", true},
		{observePage, "header li", "repOK", "a", "breaks", true},
		{observePage, "nav", "", "a:last-child", "repOK", false},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			b.open(t, link.page, w)
			b.click(t, link.around, link.text, link.selector)
			get(t, b, chromedp.Poll[bool](`location.hash != ""`))
			target := eval[struct {
				Text                string
				InView, Highlighted bool
			}](t, b, "target()")
			b.save(t, ".png", chromedp.CaptureScreenshot())
			assert.Contains(t, target.Text, link.want, "%v", link)
			assert.True(t, target.InView, "%v", link)
			assert.Equal(t, link.highlighted, target.Highlighted, "%v", link)
		})
	}
	for _, page := range []string{failingPage, observePage} {
		b.open(t, page, w)
		at := eval[[]float64](t, b, `aim(".card", "", ".to-file")`)
		_, err := chromedp.RunResponse(b.ctx, chromedp.MouseClickXY(at[0], at[1]))
		require.NoError(t, err)
		assert.Contains(t, get(t, b, chromedp.Text(chromedp.CSS("pre"))), "\nsteps:\n")
	}
}

func testContents(t *testing.T, b *tab, commit string) {
	b.open(t, failingPage, desktop)
	assert.Equal(t, "Failed · Gombat report", get(t, b, chromedp.Title()), "a script in a name would change it")
	assert.Equal(t, []string{"verdict", "failures", "warnings", "coverage"}, eval[[]string](t, b, `all("main > [id]").map(e => e.id)`))
	assert.Regexp(t, `\d bugs, \d+ failed tests(?s:.*)Started 20\d\d-\d\d-\d\d \d\d:\d\d UTC from commit `+commit[:12]+`\.`, b.text(t, "header"))
	assert.Regexp(t, `in invariant "not overdrawn" after \w+ · sample/pages_test.go:\d+ · 2 steps`, b.text(t, ".index"))
	assert.Contains(t, b.text(t, ".failure h3"), "Bug 2")
	assert.Contains(t, b.text(t, ".warning"), "edge from state “open” · edge from state “annotated”")
	assert.Contains(t, b.text(t, ".guards"), "d.opened > 1")
	assert.Contains(t, b.text(t, ".guards"), "\n\treturn a.balance < limit\n}")

	const image = `"'><img src=x.png onerror=document.title="ran">`
	assert.Subset(t, strings.Split(b.text(t, "svg.diagram text"), "\n"), []string{image, "漢字の状態、長い名前", `two\nlines\x1b (step 2)`})
	assert.Contains(t, b.text(t, ".model svg"), `✗ broke invariant`)
	for _, text := range []string{image, `</title></text></pre><script>document.title="ran"</script>`, `a\N\l &amp; #35; end`} {
		assert.Contains(t, b.text(t, "main"), text)
	}

	b.open(t, "merged/report.html", desktop)
	assert.Contains(t, b.text(t, "header"), "UTC from commit "+commit[:12])
	assert.Contains(t, b.text(t, ".guards"), "d.opened > 1")

	b.open(t, "flaky/report.html", desktop)
	assert.Contains(t, b.text(t, ".failure h3"), "flaky")

	b.open(t, "property/report.html", desktop)
	assert.NotRegexp(t, `(?i)step|state|transition`, b.text(t, "main"))
}

func testFit(t *testing.T, b *tab) {
	b.open(t, failingPage, phone)
	const scrolls = `all(".model").filter(e => e.textContent.includes("Model door")).map(e => e.querySelector(".graph .scroll")).some(e => e.scrollWidth > e.clientWidth)`
	require.True(t, eval[bool](t, b, scrolls))
	b.click(t, ".model", "Model door", ".graph input")
	assert.False(t, eval[bool](t, b, scrolls))
}

func testObserve(t *testing.T, b *tab) {
	b.open(t, observePage, desktop)
	assert.Contains(t, b.text(t, "header"), "putAll(nil=true) fails: panic: there is no source")
	assert.Contains(t, b.text(t, "header"), "setLimit(limit=1) makes repOK false")
	assert.Equal(t, 1, strings.Count(b.text(t, ".card"), "there is no source"))
	assert.NotContains(t, b.text(t, ".card"), "3\tsetLimit")
	b.click(t, ".warning", "breaks", "summary")
	assert.Contains(t, b.text(t, ".warning"), "3\tsetLimit(limit=1)")
}

// testReplayElsewhere reaches each page's first command with the keyboard, and runs it after the
// page's folder has been moved into a fresh checkout, under another name.
func testReplayElsewhere(t *testing.T, b *tab, c *checkout) {
	fresh := &checkout{t.TempDir(), c.env}
	fresh.run(t, 0, ".", "git clone -q '"+c.dir+"' . && mkdir downloads")
	c.run(t, 0, ".", "rm -r built sample go.mod")
	for page, want := range map[string]string{failingPage: "not overdrawn", observePage: "there is no source"} {
		b.open(t, page, desktop)
		for presses := 0; !eval[bool](t, b, `document.activeElement.matches(".command")`); presses++ {
			require.Less(t, presses, 50)
			b.do(t, chromedp.KeyEvent(kb.Tab))
		}
		command, moved := eval[string](t, b, "document.activeElement.value"), "downloads/artifact of "+filepath.Dir(page)
		fresh.run(t, 0, ".", fmt.Sprintf("mv '%s' '%s'", filepath.Join(c.dir, filepath.Dir(page)), moved))
		assert.Contains(t, fresh.run(t, 1, moved, command), want)
	}
}
