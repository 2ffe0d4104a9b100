package diagram

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awkward maps names to how they are shown.
var awkward = map[string]string{
	`say "hi" 'there'`:           "",
	`a\N\l\n\G\E\T\H\L\\ b\`:     "",
	`&amp; &lt; &#65; & &bogus;`: "",
	`<script>alert(1)</script>`:  "",
	`]]> --> <!-- id="x" {a|b}`:  "",
	"end #35; %%{init}%% `x` $$": "",
	"漢字 שלום é 🙂":                "",
	"a\nb\r\x00\x1b\tc":          `a\nb\r\x00\x1b\tc`,
	"bad \xff \uffff \u202e":     `bad \xff \uffff \u202e`,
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
		if shown == "" {
			shown = name
		}
		svg, err := everywhere(name).SVG()
		require.NoError(t, err, name)
		texts, tips := read(t, svg)
		assert.ElementsMatch(t, []string{shown, shown, shown, shown, "↻ " + shown, "b"}, texts)
		assert.Equal(t, []string{shown, shown}, tips)
	}
}

func TestTextStaysTextInDOT(t *testing.T) {
	for name, shown := range awkward {
		if shown == "" {
			shown = name
		}
		svg, err := render(everywhere(name).DOT(), "svg")
		require.NoError(t, err, name)
		texts, tips := read(t, svg[bytes.Index(svg, []byte("<svg ")):])
		assert.ElementsMatch(t, []string{shown, shown, shown, shown, shown, "b"}, texts)
		assert.Equal(t, []string{shown, shown, shown}, tips)
	}
}
