package diagram

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-graphviz"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awkward maps names to how they are shown.
var awkward = map[string]string{
	`say "hi" 'there'`:            "",
	`a\N\l\n\G\E\T\H\L\\ b\`:      "",
	`&amp; &lt; &#65; & &bogus;`:  "",
	`<script>alert(1)</script>`:   "",
	`]]> --> <!-- id="x" {a|b}`:   "",
	"end #35; %%{init}%% `x` $$":  "",
	"direction TB; click n0 call": "",
	"*a* _b_ fa:fa-x":             "",
	"漢字 שלום é 🙂":                 "",
	"a\nb\r\x00\x1b\tc":           `a\nb\r\x00\x1b\tc`,
	"bad \xff \uffff \u202e":      `bad \xff \uffff \u202e`,
}

// everywhere has the name in each place that takes text.
func everywhere(name string) *Graph {
	tip := strings.ReplaceAll(name, "\n", `\n`)
	return &Graph{
		Name:  name,
		Nodes: []Node{{Label: Text(name), Tooltip: tip, Initial: true, Cluster: name}, {Label: Text("b", name), Final: true}},
		Edges: []Edge{{To: 1, Label: Text(name), Tooltip: tip}, {Label: Text(name), Tooltip: tip}},
	}
}

// read parses an SVG strictly, and returns its texts and tooltips.
func read(t *testing.T, svg []byte) (texts, tips []string) {
	t.Helper()
	d := xml.NewDecoder(bytes.NewReader(svg))
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return texts, tips
		}
		require.NoError(t, err, "%s", svg)
		e, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		require.Contains(t, []string{"svg", "g", "a", "path", "polygon", "polyline", "ellipse", "text", "title"}, e.Name.Local)
		for _, a := range e.Attr {
			if a.Name.Local == "title" {
				tips = append(tips, a.Value)
			}
		}
		if e.Name.Local == "text" {
			var text string
			require.NoError(t, d.DecodeElement(&text, &e))
			texts = append(texts, strings.ReplaceAll(text, "\u00a0", " "))
		}
	}
}

func TestTextStaysTextInSVG(t *testing.T) {
	for name, shown := range awkward {
		shown = cmp.Or(shown, name)
		svg, err := everywhere(name).SVG()
		require.NoError(t, err, name)
		texts, tips := read(t, svg)
		assert.ElementsMatch(t, []string{shown, shown, shown, shown, "↻ " + shown, "b"}, texts)
		assert.Equal(t, []string{shown, shown}, tips)
	}
}

func TestTextStaysTextInDOT(t *testing.T) {
	for name, shown := range awkward {
		shown = cmp.Or(shown, name)
		svg, err := render(everywhere(name).DOT(), "svg")
		require.NoError(t, err, name)
		texts, tips := read(t, svg[bytes.Index(svg, []byte("<svg ")):])
		assert.ElementsMatch(t, []string{shown, shown, shown, shown, shown, "b"}, texts)
		assert.Equal(t, []string{shown, shown, shown}, tips)
	}
}

func TestTextStaysTextInMermaid(t *testing.T) {
	code := regexp.MustCompile(`#\d+;`)
	for name, shown := range awkward {
		labels := regexp.MustCompile(`"([^"\n]*)"`).FindAllStringSubmatch(string(everywhere(name).Mermaid()), -1)
		var texts []string
		for _, label := range labels {
			for line := range strings.SplitSeq(label[1], "<br>") {
				assert.False(t, strings.ContainsAny(code.ReplaceAllString(line, ""), "<>&#;%`$\\*_:|{}[]"), line)
				line = strings.ReplaceAll(line, "#8288;", "")
				texts = append(texts, code.ReplaceAllStringFunc(line, func(c string) string { return html.UnescapeString("&" + c) }))
			}
		}
		shown = cmp.Or(shown, name)
		assert.ElementsMatch(t, []string{shown, shown, shown, shown, shown, "b", " "}, texts)
	}
}

func TestLongNames(t *testing.T) {
	for _, name := range []string{"start" + strings.Repeat(`\"&`, 20_000) + "end", "a" + strings.Repeat("\u0301", 50_000)} {
		svg, err := everywhere(name).SVG()
		require.NoError(t, err)
		assert.Less(t, len(svg), 60_000)
	}
	name := strings.Repeat(`漢\"&`, 5000)
	parsed, err := graphviz.ParseBytes((&Graph{Nodes: []Node{{Label: Text(name)}}}).DOT())
	require.NoError(t, err)
	node, err := parsed.FirstNode()
	require.NoError(t, err)
	assert.Equal(t, name, strings.NewReplacer(`\\`, `\`, "&amp;", "&").Replace(node.GetStr("label")))
}

func TestLoopsAreListedInTheirNode(t *testing.T) {
	g := &Graph{Nodes: []Node{{Label: Text("main")}}}
	for i := range 15 {
		g.Edges = append(g.Edges, Edge{Label: Text(fmt.Sprint("call ", i))})
	}
	svg, err := g.SVG()
	require.NoError(t, err)
	texts, _ := read(t, svg)
	assert.Len(t, texts, 16)
	assert.NotContains(t, string(svg), `class="edge`)
	assert.Equal(t, 15, bytes.Count(g.DOT(), []byte("n0 -> n0")))
	assert.Equal(t, 1, bytes.Count(g.Mermaid(), []byte("-->")))
}

func TestWideCharactersGetRoom(t *testing.T) {
	svg, err := (&Graph{Nodes: []Node{{Label: Text(strings.Repeat("漢", 20))}}}).SVG()
	require.NoError(t, err)
	var width int
	_, err = fmt.Sscanf(string(svg[bytes.Index(svg, []byte("width=")):]), `width="%d`, &width)
	require.NoError(t, err)
	assert.Greater(t, width, 20*nameSize)
}

func ring(n int) *Graph {
	g := &Graph{Nodes: make([]Node, n)}
	for i := range n {
		g.Nodes[i].Label = Text(fmt.Sprint(i))
		g.Edges = append(g.Edges, Edge{From: i, To: (i + 1) % n})
	}
	return g
}

func TestSizeIsJudgedByShape(t *testing.T) {
	g := ring(100)
	assert.False(t, g.TooLarge())
	for i := range g.Nodes {
		g.Edges = append(g.Edges, Edge{From: i}) // each runs back along the ring
	}
	_, err := g.SVG()
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.True(t, ring(5000).TooLarge())
}

func TestUpwardEdgesPointUp(t *testing.T) {
	assert.Regexp(t, `n0 -> n2 .* dir=back arrowtail=normal`, string(ring(3).picture()))
	assert.Contains(t, string(ring(3).DOT()), "n2 -> n0")
}

func TestConcurrentDrawing(t *testing.T) {
	want, err := ring(5).SVG()
	require.NoError(t, err)
	_, err = render([]byte("digraph {"), graphviz.SVG)
	require.Error(t, err)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			got, err := ring(5).SVG()
			assert.NoError(t, err)
			assert.Equal(t, string(want), string(got))
		})
	}
	all.Wait()
}

func TestHalves(t *testing.T) {
	assert.Equal(t, []string{"pop [not empty] (7)"}, splitLine("pop [not empty] (7)"))
	assert.Equal(t, []string{"close during read", "\u2002[in time, peer silent] (7)"}, splitLine("close during read [in time, peer silent] (7)"))
	assert.Equal(t, []string{"expects error: use of", "\u2002a closed connection"}, splitLine("expects error: use of a closed connection"))
	assert.Len(t, splitLine(strings.Repeat("x", 50)), 1)
}
