package yamlfile

import (
	"bytes"
	"fmt"
)

// The parser takes about a microsecond and 200 bytes for each node, which is a key, a value,
// a list or a mapping. It cannot be told to stop, so a file is measured before it is parsed.
const (
	// maxNodes is more than Gombat can write into 16 MiB, since it takes three bytes or more for a node.
	maxNodes = 5_600_000
	// maxUnexpected limits the nodes that are not where the file's Layout has any.
	maxUnexpected = 500_000
	// MaxDepth is how deeply lists and mappings may be nested.
	MaxDepth = 100
)

// A Layout says where a format has its nodes, so that a large file of that format can be told
// from a large mistake without parsing it. The zero value is the layout of a single value.
// A nil *Layout expects nothing.
type Layout struct {
	// Keys has the layout of the value of each key, if the node may be a mapping with fixed keys.
	Keys map[string]*Layout
	// AnyKey is the layout of every value, if the node may be a mapping with keys of any name.
	AnyKey *Layout
	// Items is the layout of every item, if the node may be a list.
	Items *Layout
}

// A counter counts the nodes of a file, as the scanner reports them.
type counter struct {
	open              []collection // The first stands for the document.
	nodes, unexpected int
}

// A collection is a list or a mapping that has not ended yet.
type collection struct {
	list, flow bool
	indent     int // the column of its entries, or for a flow collection that of the block around it
	layout     *Layout
	next       *Layout // of the value of its latest entry
	keys       int
	lastKey    []byte
	// awaitsKey is true if the latest item should be a mapping, and counts as unexpected until it has a key.
	awaitsKey bool
	// entry is how far the latest entry has come.
	entry entryState
}

type entryState uint8

const (
	noEntry    entryState = iota // A flow collection has begun, or had a comma.
	inKey                        // The entry has begun, and has had no colon.
	afterColon                   // The entry is counted.
)

func (c *counter) top() *collection { return &c.open[len(c.open)-1] }

func (c *counter) push(list, flow bool, indent int) {
	c.open = append(c.open, collection{list: list, flow: flow, indent: indent, layout: c.top().next})
}

func (c *counter) pop() { c.open = c.open[:len(c.open)-1] }

func (c *counter) add(nodes int, expected bool) {
	c.nodes += nodes
	if !expected {
		c.unexpected += nodes
	}
}

// item counts an item of the innermost collection.
func (c *counter) item() {
	list := c.top()
	list.next = nil
	if list.layout != nil {
		list.next = list.layout.Items
	}
	list.awaitsKey = list.next != nil && list.next.Keys != nil
	c.add(1, list.next != nil && !list.awaitsKey)
}

// key counts a key of the innermost collection, and its value.
func (c *counter) key(name []byte) {
	m := c.top()
	m.keys++
	m.next = nil
	switch {
	case m.layout == nil || m.list || m.keys > 1 && bytes.Equal(name, m.lastKey):
	case m.keys <= len(m.layout.Keys):
		m.next = m.layout.Keys[string(name)]
	default:
		m.next = m.layout.AnyKey
	}
	m.lastKey = name
	c.add(2, m.next != nil)
	if parent := &c.open[len(c.open)-2]; parent.awaitsKey && m.next != nil {
		parent.awaitsKey = false
		c.unexpected--
	}
}

// excess returns an error if the file has passed a limit.
func (c *counter) excess() error {
	switch {
	case len(c.open)-1 > MaxDepth:
		return fmt.Errorf("lists and mappings are nested beyond the depth limit of %d", MaxDepth)
	case c.unexpected > maxUnexpected:
		return fmt.Errorf("the file has more than the limit of %d keys and values that its format has no place for", maxUnexpected)
	case c.nodes > maxNodes:
		return fmt.Errorf("the file has more than the limit of %d keys and values", maxNodes)
	}
	return nil
}
