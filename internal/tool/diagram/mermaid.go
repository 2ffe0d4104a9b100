package diagram

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns the graph as a Mermaid flowchart, without its tooltips. The loops
// of a node become one edge, since Mermaid draws only one.
func (g *Graph) Mermaid() []byte {
	var out bytes.Buffer
	var starts []int
	out.WriteString("flowchart TB\n")
	titles, members := g.clusters()
	for c, title := range titles {
		indent := "\t"
		if title != "" {
			fmt.Fprintf(&out, "\tsubgraph c%d [%s]\n", c, mermaidText(Text(title)))
			indent = "\t\t"
		}
		for _, i := range members[title] {
			n := g.Nodes[i]
			shape := "(%s)"
			if n.Final {
				shape = "[[%s]]"
			}
			fmt.Fprintf(&out, "%sn%d"+shape+":::%s\n", indent, i, mermaidText(n.Label), appearances[n.Style].class)
			if n.Initial {
				fmt.Fprintf(&out, "%sstart%d((\" \"))\n", indent, i)
				starts = append(starts, i)
			}
		}
		if title != "" {
			out.WriteString("\tend\n")
		}
	}
	serial := 0
	edges := merged(g.Edges, func(e Edge) int {
		if e.From == e.To {
			return -1 - e.From
		}
		serial++
		return serial
	})
	for i, e := range edges {
		fmt.Fprintf(&out, "\tn%d %s|%s| n%d\n", e.From, mermaidLinks[e.Head], mermaidText(e.Label), e.To)
		if e.Style != Plain {
			fmt.Fprintf(&out, "\tlinkStyle %d %s\n", i, appearances[e.Style].css())
		}
	}
	for _, i := range starts {
		fmt.Fprintf(&out, "\tstart%d --> n%[1]d\n", i)
	}
	for _, l := range appearances {
		fmt.Fprintf(&out, "\tclassDef %s fill:%s,%s\n", l.class, l.fill, l.css())
	}
	return out.Bytes()
}

var mermaidLinks = [...]string{Arrow: "-->", Bar: "--x", Circle: "--o", Diamond: "-->"}

func (l appearance) css() string {
	css := fmt.Sprintf("stroke:%s,color:%s,stroke-width:%gpx", l.outline, l.ink, l.width)
	if l.dashed {
		css += ",stroke-dasharray:5 3"
	}
	return css
}

// Mermaid 11 takes these for a line break, an icon and the ends of a code, even if they are
// written as codes. A word joiner, which cannot be seen, keeps them text.
var mermaidJoiner = strings.NewReplacer(`\n`, "\\\u2060n", ":fa-", ":\u2060fa-", "ﬂ°", "ﬂ\u2060°", "¶ß", "¶\u2060ß")

// mermaidText quotes a label. Between quotes Mermaid still reads HTML, Markdown,
// formulas, icons, directives and its own codes, so only what is known to be
// harmless is written as it is.
func mermaidText(label []Line) string {
	var out strings.Builder
	for i, line := range plain(label) {
		if i > 0 {
			out.WriteString("<br>")
		}
		line = mermaidJoiner.Replace(line)
		for at, r := range line {
			switch {
			case r == ' ' && strings.HasSuffix(line[:at], "direction"): // a statement, wherever it stands
				out.WriteString("#32;")
			case unicode.IsLetter(r), unicode.IsDigit(r), r > 0xff && unicode.In(r, unicode.M, unicode.S, unicode.P), strings.ContainsRune(" ,.()/'?=-", r):
				out.WriteRune(r)
			default:
				fmt.Fprintf(&out, "#%d;", r)
			}
		}
	}
	if strings.TrimSpace(out.String()) == "" {
		return `" "`
	}
	return `"` + out.String() + `"`
}
