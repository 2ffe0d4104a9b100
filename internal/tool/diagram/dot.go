package diagram

import (
	"bytes"
	"fmt"
	"strings"
)

// DOT returns the graph in Graphviz's language, with one edge for each Edge and
// plain labels, so that other programs can read it.
func (g *Graph) DOT() []byte {
	return g.dot(dialect{
		attributes: "rankdir=LR", // a node's loops are then stacked, and their labels stay apart
		node:       func(i int) string { return quote(plain(g.Nodes[i].Label)...) },
		edge:       func(e Edge) string { return quote(plain(e.Label)...) },
		cluster:    func(title string) string { return quote(visible(title)) },
		upward:     func(Edge) bool { return false },
	})
}

// A dialect holds the differences between the DOT that is exported and the DOT that is rendered to SVG.
type dialect struct {
	attributes string // of the graph
	// These functions format labels.
	node    func(int) string
	edge    func(Edge) string
	cluster func(string) string
	// An upward edge is written from its end to its start, which is how Graphviz is
	// told what lies above what.
	upward func(Edge) bool
}

var arrowheads = [...]string{Arrow: "normal", Bar: "noneteenormal", Circle: "odotnormal", Diamond: "odiamondnormal"}

func (g *Graph) dot(d dialect) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "digraph %s {\n", quote(shorten(visible(g.Name), maxColumns)))
	fmt.Fprintf(&out, "\tgraph [fontname=Helvetica fontsize=%d %s]\n", nameSize, d.attributes)
	fmt.Fprintf(&out, "\tnode [fontname=Helvetica fontsize=%d shape=box]\n", nameSize)
	fmt.Fprintf(&out, "\tedge [fontname=Helvetica fontsize=%d arrowsize=0.8]\n", textSize)
	titles, members := g.clusters()
	for c, title := range titles {
		indent := "\t"
		if title != "" {
			fmt.Fprintf(&out, "\tsubgraph cluster_%d {\n\t\tgraph [label=%s labeljust=l margin=16 style=rounded color=%q]\n", c, d.cluster(title), appearances[Faint].outline)
			indent = "\t\t"
		}
		for _, i := range members[title] {
			n := g.Nodes[i]
			fmt.Fprintf(&out, "%sn%d [label=%s%s fillcolor=%q%s", indent, i, d.node(i), stroke(n.Style, "rounded,filled"), appearances[n.Style].fill, tooltip(n.Tooltip))
			if n.Final {
				out.WriteString(" peripheries=2")
			}
			out.WriteString("]\n")
			if n.Initial {
				fmt.Fprintf(&out, "%sstart%d [label=\"\" shape=point width=0.1 color=%q]\n", indent, i, appearances[Plain].outline)
				fmt.Fprintf(&out, "%sstart%d -> n%[2]d [color=%q]\n", indent, i, appearances[Plain].outline)
			}
		}
		if title != "" {
			out.WriteString("\t}\n")
		}
	}
	for _, e := range g.Edges {
		from, to, end := e.From, e.To, "arrowhead"
		if d.upward(e) {
			from, to, end = to, from, "dir=back arrowtail"
		}
		fmt.Fprintf(&out, "\tn%d -> n%d [label=%s%s%s %s=%s]\n", from, to, d.edge(e), stroke(e.Style, "solid"), tooltip(e.Tooltip), end, arrowheads[e.Head])
	}
	out.WriteString("}\n")
	return out.Bytes()
}

func stroke(s Style, style string) string {
	l := appearances[s]
	if l.dashed {
		style += ",dashed"
	}
	return fmt.Sprintf(" class=%s style=%q color=%q fontcolor=%q penwidth=%g", l.class, style, l.outline, l.ink, l.width)
}

// maxTooltip is the most columns of a tooltip: more than a browser shows.
const maxTooltip = 1000

func tooltip(text string) string {
	if text == "" {
		return ""
	}
	lines := strings.Split(shorten(text, maxTooltip), "\n")
	for i, line := range lines {
		// Graphviz undoes the backslashes of a tooltip twice.
		lines[i] = strings.ReplaceAll(visible(line), `\`, `\\`)
	}
	return " tooltip=" + quote(lines...)
}

// Graphviz reads entities in plain labels too, and \N, \l and others as commands.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// maxString is the most bytes between two quotes. Graphviz refuses 16,384.
const maxString = 8000

// quote writes lines of visible text as one DOT string.
func quote(lines ...string) string {
	out := []byte{'"'}
	opened := 0
	for i, line := range lines {
		if i > 0 {
			out = append(out, `\n`...)
		}
		for _, r := range line {
			if len(out)-opened > maxString {
				out = append(out, `" + "`...)
				opened = len(out)
			}
			out = append(out, dotEscaper.Replace(string(r))...)
		}
	}
	return string(append(out, '"'))
}
