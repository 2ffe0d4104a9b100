// Package diagram writes a directed graph as DOT, Mermaid or SVG. Callers give
// plain text, and it stays text in every format.
//
// It is the only importer of go-graphviz, which is large and does work at import:
// only mbtrun may link it.
package diagram

// A Graph is a directed graph, drawn in the order of its nodes and edges.
type Graph struct {
	Name  string
	Nodes []Node
	Edges []Edge
}

// A Node is a box.
type Node struct {
	Label   []Line // the first line is its name
	Tooltip string
	Style   Style
	Initial bool   // an arrow from nowhere leads to it
	Final   bool   // it has a double border
	Cluster string // if not empty, the title of a frame around all nodes that share it
}

// An Edge is an arrow between two nodes.
type Edge struct {
	From, To int // indices of Graph.Nodes
	Label    []Line
	Tooltip  string // a picture has none for a loop
	Style    Style
	Head     Head
}

// A Line is one line of a label. A newline in it is shown as \n.
type Line struct {
	Text  string // a picture cuts it short if it is long; DOT and Mermaid do not
	Note  string // follows the text, set apart from it: a count, say
	Style Style  // if Plain, that of its node or edge
	// ID, if not empty, is the line's id in a picture, so that a page can link to it. It may have only
	// letters, digits and hyphens. A line that is cut from a long label loses it.
	ID string

	continuation bool // on a merged edge, this line belongs with the one above
}

// Text makes a label of plain lines.
func Text(lines ...string) []Line {
	label := make([]Line, len(lines))
	for i, text := range lines {
		label[i].Text = text
	}
	return label
}

// A Style says how much a part stands out. Those of nodes and edges differ in
// stroke as well as in colour. A Line has only colour, so its text should say the same.
type Style uint8

// The styles.
const (
	Plain     Style = iota
	Faint           // grey and thin: context
	Missing         // red and dashed: it should have been seen, and was not
	Suspect         // amber and thick: worth a look
	Highlight       // blue and thick: the subject of the picture
)

// A Head is the shape at the end of an edge, which tells kinds of edges apart.
type Head uint8

// The heads.
const (
	Arrow Head = iota
	Bar
	Circle
	Diamond // Mermaid has none, and draws an arrow
)

// An appearance is how a Style is drawn.
type appearance struct {
	class        string
	ink, outline string
	fill         string
	width        float64
	dashed       bool
}

var appearances = [...]appearance{
	Plain:     {"plain", "#1f2328", "#57606a", "#f6f8fa", 1, false},
	Faint:     {"faint", "#6e7781", "#afb8c1", "#ffffff", 0.7, false},
	Missing:   {"missing", "#cf222e", "#cf222e", "#fff5f5", 1.4, true},
	Suspect:   {"suspect", "#8a5a00", "#bf8700", "#fff8c5", 2.2, false},
	Highlight: {"highlight", "#0550ae", "#0969da", "#ddf4ff", 2.2, false},
}

// clusters returns the titles of the clusters in order of appearance, and the
// nodes of each. Nodes outside any are under the empty title.
func (g *Graph) clusters() (titles []string, members map[string][]int) {
	members = map[string][]int{}
	for i, n := range g.Nodes {
		if members[n.Cluster] == nil {
			titles = append(titles, n.Cluster)
		}
		members[n.Cluster] = append(members[n.Cluster], i)
	}
	return titles, members
}
