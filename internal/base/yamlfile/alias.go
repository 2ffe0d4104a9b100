package yamlfile

import "gopkg.in/yaml.v3"

// Aliases can make a small file stand for a huge one. Together they may stand for
// maxExpansion bytes, where a node counts as nodeSize beside its text.
const maxExpansion, nodeSize = 16 << 20, 16

// An expansion measures what aliases stand for, without expanding them.
type expansion struct {
	total int
	sizes map[*yaml.Node]int // of the anchored nodes that have ended
}

// excess returns the alias that takes a document past the limit, or nil.
func (e *expansion) excess(root *yaml.Node) *yaml.Node {
	e.sizes = map[*yaml.Node]int{}
	_, alias := e.measure(root)
	return alias
}

func (e *expansion) measure(n *yaml.Node) (size int, excess *yaml.Node) {
	if n.Kind == yaml.AliasNode {
		size, ended := e.sizes[n.Alias] // an alias inside its own anchor is endless
		if e.total += size; !ended || e.total > maxExpansion {
			return 0, n
		}
		return size, nil
	}
	size = nodeSize + len(n.Value)
	for _, child := range n.Content {
		childSize, excess := e.measure(child)
		if excess != nil {
			return 0, excess
		}
		size += childSize
	}
	if n.Anchor != "" {
		e.sizes[n] = size
	}
	return size, nil
}
