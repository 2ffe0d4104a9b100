package diagram

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-graphviz"

	"github.com/gombat/gombat/internal/tool/diagram/machinecode"
)

func init() { machinecode.Restore() }

// ErrTooLarge is the error that SVG returns for a graph that is TooLarge.
var ErrTooLarge = errors.New("too large to lay out in seconds")

// SVG lays the graph out. The result is one svg element with no ids but those of its
// lines, which serves as a file and inside a page. A node's loops are listed
// inside it, and parallel edges that look alike are drawn as one.
//
// It may be called from several goroutines, which take turns. A layout cannot be
// cancelled: a caller that draws many graphs checks its context between them.
func (g *Graph) SVG() ([]byte, error) {
	if g.TooLarge() {
		return nil, ErrTooLarge
	}
	svg, err := render(g.picture(), graphviz.SVG)
	if err != nil {
		return nil, fmt.Errorf("drawing with Graphviz: %w", err)
	}
	_, svg, ok := bytes.Cut(svg, []byte("<svg "))
	if !ok {
		return nil, errors.New("drawing with Graphviz: no picture came out")
	}
	head := `<svg class="diagram" role="img" aria-label="` + html.EscapeString(fitted(g.Name)) + `" `
	svg = bytes.ReplaceAll(svg, []byte(`font-family="Helvetica,sans-Serif"`), []byte(`font-family="Helvetica,Arial,sans-serif"`))
	// Single quotes keep these ids from being removed with the others.
	svg = linkedLine.ReplaceAllFunc(svg, func(line []byte) []byte {
		parts := linkedLine.FindSubmatch(line)
		return fmt.Appendf(nil, "<g id='%s'>%s", html.UnescapeString(string(parts[1])), parts[2])
	})
	return append([]byte(head), idsAndComments.ReplaceAll(svg, nil)...), nil
}

// linkedLine matches what Graphviz makes of a cell from withID.
var linkedLine = regexp.MustCompile(`(?s)<g id="a_line_([^"]*)"><a [^>]*>(.*?)</a>`)

// HasID reports whether a picture from SVG has a line with the given ID.
func HasID(svg, id string) bool { return strings.Contains(svg, "<g id='"+id+"'>") }

// idsAndComments matches ids, which would clash in a page, and the comments and titles
// that give our names for nodes. No label matches: its quotes and brackets are escaped.
var idsAndComments = regexp.MustCompile(` id="[^"]*"|(?s:<!--.*?-->\n)|<title>[^<]*</title>\n`)

// graphvizMu guards go-graphviz, all of whose instances share one WebAssembly machine.
var graphvizMu sync.Mutex

func render(dot []byte, format graphviz.Format) (_ []byte, err error) {
	graphvizMu.Lock()
	defer graphvizMu.Unlock()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	// A context that ends would leave the machine broken for later calls.
	ctx := context.Background()
	engine, err := sharedEngine()
	if err != nil {
		return nil, err
	}
	graph, err := graphviz.ParseBytes(dot)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = errors.Join(engine.Render(ctx, graph, format, &out), graph.Close())
	return out.Bytes(), err
}

// sharedEngine has none of the plug-ins for bitmaps, which look for fonts.
var sharedEngine = sync.OnceValues(func() (*graphviz.Graphviz, error) {
	return graphviz.NewWithPlugins(context.Background())
})
