package diagram

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	nameSize = 13 // points
	textSize = 11

	maxColumns = 56  // of a line in a picture
	maxLines   = 120 // of a label in a picture
)

// picture returns the DOT from which the SVG is made. Its labels are tables, so
// that lines can differ in colour and notes line up.
func (g *Graph) picture() []byte {
	f, loops := g.folded()
	place, _ := f.verticalOrder()
	return f.dot(dialect{
		attributes: "bgcolor=transparent nodesep=0.25 ranksep=0.3 pad=0.1 " + layoutLimit,
		node:       func(i int) string { return nodeTable(f.Nodes[i], loops[i]) },
		edge:       edgeTable,
		cluster:    func(title string) string { return table([]string{cell(fitted(title), Plain, nameSize, "left")}) },
		upward:     func(e Edge) bool { return place[e.From] > place[e.To] },
	})
}

func nodeTable(n Node, loops []Edge) string {
	var rows []string
	add := func(bullet string, l Line, style Style, size int) {
		style = cmp.Or(l.Style, style)
		row := withID(cell(bullet+fitted(l.Text), style, size, "left"), l.ID)
		if l.Note != "" {
			row += cell("\u2002"+fitted(l.Note), style, textSize, "right")
		}
		rows = append(rows, row)
	}
	for i, l := range n.Label {
		if i == 0 {
			add("", l, n.Style, nameSize)
		} else {
			add("", l, n.Style, textSize)
		}
	}
	for _, e := range loops {
		if len(e.Label) == 0 {
			e.Label = Text("")
		}
		add("↻ ", e.Label[0], e.Style, textSize)
		for _, l := range e.Label[1:] {
			add("\u2003 ", l, e.Style, textSize)
		}
	}
	return table(rows)
}

// edgeTable keeps each note next to its text. With no box around them, a column of
// notes would seem to belong to the next edge.
func edgeTable(e Edge) string {
	var rows []string
	for _, l := range e.Label {
		for _, text := range splitLine(Line{Text: fitted(l.Text), Note: fitted(l.Note)}.String()) {
			if l.continuation {
				text = "\u2003" + text
			}
			rows = append(rows, `<td width="3"></td>`+withID(cell(text, cmp.Or(l.Style, e.Style), textSize, "left"), l.ID))
			l.ID = ""
		}
	}
	return table(rows)
}

// withID gives a cell an id, unless that is empty. Graphviz writes the id only of a cell that is a
// link, so SVG takes the link away again.
func withID(cell, id string) string {
	if id == "" {
		return cell
	}
	return fmt.Sprintf(`<td id="line_%s" href="#"`, id) + strings.TrimPrefix(cell, "<td")
}

func fitted(text string) string { return shorten(visible(text), maxColumns) }

// table returns an HTML-like label. Each row is a string of cells.
func table(rows []string) string {
	if len(rows) == 0 {
		return `""`
	}
	if more := len(rows) - maxLines; more > 1 {
		rows = append(rows[:maxLines:maxLines], cell(fmt.Sprintf("… %d more lines", more), Faint, textSize, "left"))
	}
	return `<<table border="0" cellspacing="0" cellpadding="1"><tr>` + strings.Join(rows, "</tr><tr>") + "</tr></table>>"
}

// cell returns a table cell. The text must already have been through fitted.
func cell(text string, style Style, size int, align string) string {
	if strings.TrimSpace(text) == "" {
		return "<td></td>"
	}
	attributes := fmt.Sprintf(`align=%q height="%d"`, align, size+4)
	if width := nonASCIIWidth(text, size); width > 0 {
		attributes += fmt.Sprintf(` width="%d"`, width)
	}
	// Graphviz reads \N and its like in a table too.
	text = html.EscapeString(strings.ReplaceAll(text, `\`, `\\`))
	if size == nameSize || style == Highlight {
		text = "<b>" + text + "</b>"
	}
	return fmt.Sprintf(`<td %s><font color=%q point-size="%d">%s</font></td>`, attributes, appearances[style].ink, size, text)
}

// nonASCIIWidth returns the width in points to reserve for a text, or 0 if it is all ASCII. The
// embedded Graphviz has no fonts, and knows only the widths of ASCII characters.
func nonASCIIWidth(text string, size int) int {
	if utf8.RuneCountInString(text) == len(text) {
		return 0
	}
	ems := 0.0
	for g := uniseg.NewGraphemes(text); g.Next(); {
		switch {
		case len(g.Str()) == 1:
			ems += 0.5
		case g.Width() > 1:
			ems += 1.1
		default:
			ems += 0.75 * float64(g.Width())
		}
	}
	return int(ems*float64(size)) + 4
}
