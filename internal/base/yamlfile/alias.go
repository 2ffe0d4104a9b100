package yamlfile

import "gopkg.in/yaml.v3"

// Aliases can make a small file stand for a huge one. Together they may stand for
// maxExpansion bytes, where a node counts as nodeSize beside its text.
const maxExpansion, nodeSize = 16 << 20, 16

// An aliasMeter measures how large the aliases of a document would be, without expanding them.
type aliasMeter struct {
	total int
	sizes map[*yaml.Node]int // of the anchored nodes that have ended
}

// excess returns the alias that takes a document past the limit, or nil.
func (m *aliasMeter) excess(root *yaml.Node) *yaml.Node {
	m.sizes = map[*yaml.Node]int{}
	_, alias := m.measure(root)
	return alias
}

func (m *aliasMeter) measure(n *yaml.Node) (size int, excess *yaml.Node) {
	if n.Kind == yaml.AliasNode {
		size, ended := m.sizes[n.Alias] // An alias inside its own anchor would expand for ever.
		m.total += size
		if !ended || m.total > maxExpansion {
			return 0, n
		}
		return size, nil
	}
	size = nodeSize + len(n.Value)
	for _, child := range n.Content {
		childSize, excess := m.measure(child)
		if excess != nil {
			return 0, excess
		}
		size += childSize
	}
	if n.Anchor != "" {
		m.sizes[n] = size
	}
	return size, nil
}
