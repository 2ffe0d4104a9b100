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
	return f.dot("bgcolor=transparent nodesep=0.3 ranksep=0.3 pad=0.1 "+effort,
		func(i int) string { return nodeTable(f.Nodes[i], loops[i]) },
		func(e Edge) string { return table(rows(e.Label, e.Style, "")) },
		func(title string) string {
			return table([]string{"<tr>" + cell(title, Plain, nameSize, "left") + "</tr>"})
		})
}

func nodeTable(n Node, loops []Edge) string {
	var all []string
	if len(n.Label) > 0 {
		name := n.Label[0]
		style := cmp.Or(name.Style, n.Style)
		all = append(all, "<tr>"+cell(name.Text, style, nameSize, "left")+cell(name.Note, style, textSize, "right")+"</tr>")
		all = append(all, rows(n.Label[1:], n.Style, "")...)
	}
	for _, e := range loops {
		label := e.Label
		if len(label) == 0 {
			label = Text("")
		}
		all = append(all, rows(label, e.Style, "↻ ")...)
	}
	return table(all)
}

// rows returns a row for each line. The first begins with the bullet.
func rows(label []Line, style Style, bullet string) []string {
	out := make([]string, len(label))
	for i, l := range label {
		if i == 1 && bullet != "" {
			bullet = "\u2003"
		}
		s := cmp.Or(l.Style, style)
		out[i] = "<tr>" + cell(bullet+l.Text, s, textSize, "left") + cell(l.Note, s, textSize, "right") + "</tr>"
	}
	return out
}

func table(rows []string) string {
	if len(rows) == 0 {
		return `""`
	}
	if more := len(rows) - maxLines; more > 1 {
		rows = append(rows[:maxLines:maxLines], "<tr>"+cell(fmt.Sprintf("… %d more lines", more), Faint, textSize, "left")+"</tr>")
	}
	return `<<table border="0" cellspacing="0" cellpadding="2">` + strings.Join(rows, "") + "</table>>"
}

func cell(text string, style Style, size int, align string) string {
	text = shorten(visible(text), maxColumns)
	if strings.TrimSpace(text) == "" {
		return "<td></td>"
	}
	attributes := fmt.Sprintf("align=%q", align)
	if align == "right" {
		text = " " + text
	}
	if width := foreignWidth(text, size); width > 0 {
		attributes += fmt.Sprintf(` width="%d"`, width)
	}
	text = markup(text)
	if size == nameSize || style == Highlight {
		text = "<b>" + text + "</b>"
	}
	return fmt.Sprintf(`<td %s><font color=%q point-size="%d">%s</font></td>`, attributes, looks[style].ink, size, text)
}

// markup escapes text for a table, in which Graphviz still reads \N and its like.
func markup(text string) string { return html.EscapeString(strings.ReplaceAll(text, `\`, `\\`)) }

// foreignWidth returns the points to keep for a text that is not all ASCII, and
// otherwise 0. Graphviz has no fonts here, and knows only the widths of ASCII.
func foreignWidth(text string, size int) int {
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
