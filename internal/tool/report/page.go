// Package report writes what a campaign found, for people and for other tools.
// Only mbtrun links it.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"regexp"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/diagram"
)

//go:embed templates
var templates embed.FS

// newPage returns the shell of a page that is one file, with the stylesheet and no
// script. The caller parses into it the templates "title" and "body", and passes it
// to writePage. They can call:
//
//	text    a user's text, with control characters and invalid UTF-8 spelt out
//	line    the same, on one line
//	number  an int64, with commas
//	link    the address of a file, from its path relative to the page
//
// and the template "command", which shows a command so that it can be copied with the keyboard.
func newPage() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text":   text.Printable,
		"line":   text.Line,
		"number": humanize.Comma,
		"link":   func(path string) string { return "./" + (&url.URL{Path: path}).EscapedPath() },
	}).ParseFS(templates, "templates/page.html", "templates/style.css"))
}

// writePage writes a page from newPage, whose templates are given the data.
func writePage(w io.Writer, page *template.Template, data any) error {
	return page.ExecuteTemplate(w, "page.html", data)
}

var (
	svgSize = regexp.MustCompile(`width="(\d+)pt" height="(\d+)pt"`)
	// svgStart finds the dot before the first initial node.
	svgStart = regexp.MustCompile(`<ellipse [^>]*cx="(\d+)`)
	// svgName finds the attribute that names a picture.
	svgName = regexp.MustCompile(`aria-label="[^"]*"`)
)

// What an ordinary window shows of a graph at once, in points.
const windowWidth, windowHeight = 1150, 900

// The widths, in points, of the graphs that fit the smallest phone, tablet and laptop of the stylesheet.
const phoneWidth, tabletWidth, laptopWidth = 270, 550, 840

// figure draws a graph for a page. One that is wider than the page shrinks as long
// as it stays legible, and then scrolls. The error is that of [diagram.Graph.SVG].
func figure(g *diagram.Graph) (template.HTML, error) {
	svg, err := g.SVG()
	if err != nil {
		return "", err
	}
	return figureOf(svg), nil
}

func figureOf(svg []byte) template.HTML {
	number := func(pattern *regexp.Regexp, group int) (n int) {
		if m := pattern.FindSubmatch(svg); m != nil {
			n, _ = strconv.Atoi(string(m[group]))
		}
		return n
	}
	// The class tells the stylesheet in which windows the graph needs its box "Fit".
	width, class := number(svgSize, 1), "graph"
	switch {
	case width > windowWidth:
		class += " wide"
	case number(svgSize, 2) > windowHeight:
		class += " tall"
	case width > laptopWidth:
		class += " over-laptop"
	case width > tabletWidth:
		class += " over-tablet"
	case width > phoneWidth:
		class += " over-phone"
	}
	return template.HTML(fmt.Sprintf(`<figure class="%s" style="--width:%dpx;--start:%dpx"><label><input type="checkbox"> Fit to the window</label>`+
		`<div class="scroll" tabindex="0" role="group" %s><i></i>%s</div></figure>`, class, width, number(svgStart, 1), svgName.Find(svg), svg))
}
