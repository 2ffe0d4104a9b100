package yamlfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

// A scanner finds the lists and mappings of a YAML text without building them. It splits the
// text into tokens as scannerc.go in gopkg.in/yaml.v3 does, so that nothing in a text value or
// a comment is counted. It does not check the syntax: the parser stops at the first mistake.
type scanner struct {
	counter
	text      []byte
	pos       int
	lineStart int
	// keyColumn is where the node began that a colon would make the key of a block mapping, or -1.
	keyColumn int
	scalar    []byte // the latest one, without its quotes
}

// checkSize returns an error if a file has too many nodes, or nests them too deeply.
func checkSize(path string, data []byte, layout *Layout) error {
	s := newScanner(data, layout)
	if err := s.scan(); err != nil {
		return fmt.Errorf("%s:%d: %w", path, 1+bytes.Count(s.text[:s.pos], []byte("\n")), err)
	}
	return nil
}

func newScanner(data []byte, layout *Layout) *scanner {
	return &scanner{text: normalize(data), keyColumn: -1, counter: counter{open: []collection{{indent: -1, next: layout}}, nodes: 1}}
}

// normalize returns a file's text as UTF-8, with no byte order mark and with "\n" for every line break.
func normalize(data []byte) []byte {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == 0xfeff {
			units := make([]uint16, len(data)/2)
			for i := range units {
				units[i] = order.Uint16(data[2*i:])
			}
			data = []byte(string(utf16.Decode(units)))
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	for _, lineBreak := range []string{"\r\n", "\r", "\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(data, []byte(lineBreak)) {
			data = bytes.ReplaceAll(data, []byte(lineBreak), []byte("\n"))
		}
	}
	return data
}

func (s *scanner) scan() error {
	for s.pos < len(s.text) {
		switch s.text[s.pos] {
		case ' ', '\t':
			s.pos++
		case '\n':
			s.pos++
			s.lineStart, s.keyColumn = s.pos, -1
		case '#':
			s.comment()
		default:
			s.token()
		}
		if err := s.excess(); err != nil {
			return err
		}
	}
	return nil
}

// comment skips a comment. One on a line of its own counts as unexpected, because the parser keeps
// it at the cost of a node.
func (s *scanner) comment() {
	if len(bytes.TrimLeft(s.text[s.lineStart:s.pos], " \t")) == 0 {
		s.unexpected++
	}
	s.pos = s.endOfLine(s.pos)
}

func (s *scanner) token() {
	c, column := s.text[s.pos], s.pos-s.lineStart
	for !s.top().flow && s.top().indent > column {
		s.pop()
	}
	switch flow := s.top().flow; {
	case column == 0 && s.isDocumentMarker(s.pos):
		s.open = s.open[:1]
		s.add(2, false)
		s.pos += len("---")
	case column == 0 && c == '%':
		// The parser compares each directive with all earlier ones, so only a few may pass.
		s.unexpected += maxUnexpected / 1000
		s.pos = s.endOfLine(s.pos)
	case flow && strings.IndexByte(",]}?:", c) >= 0:
		s.flowIndicator(c)
	case !flow && (c == '-' || c == '?' || c == ':') && s.isBlank(s.pos+1):
		s.blockIndicator(c, column)
	default:
		if flow {
			s.beginFlowEntry()
		} else if s.keyColumn < 0 {
			s.keyColumn = column
		}
		s.node(c)
	}
}

func (s *scanner) blockIndicator(c byte, column int) {
	hasKey := c == ':' && s.keyColumn >= 0
	if hasKey {
		column = s.keyColumn
	}
	// A list may stand in the same column as the mapping that holds it.
	isItem := c == '-'
	if s.top().indent == column && s.top().list && !isItem {
		s.pop()
	}
	if s.top().indent < column || s.top().list != isItem || len(s.open) == 1 {
		s.push(isItem, false, column)
	}
	switch {
	case isItem:
		s.item()
	case hasKey:
		s.key(s.scalar)
	case c == '?':
		s.key(nil)
	}
	s.pos++
	s.keyColumn, s.scalar = -1, nil
}

func (s *scanner) beginFlowEntry() {
	if top := s.top(); top.entry == noEntry {
		top.entry, s.scalar = inKey, nil
		if top.list {
			s.item()
		}
	}
}

func (s *scanner) flowIndicator(c byte) {
	s.pos++
	top := s.top()
	switch c {
	case '?', ':':
		s.beginFlowEntry()
		if top.entry == afterColon || c == '?' && !top.list {
			return
		}
		top.entry = afterColon
		if top.list { // The item is a mapping of one key, without braces.
			s.push(false, true, top.indent)
			defer s.pop()
		}
		s.key(s.scalar)
	default:
		if top.entry == inKey && !top.list {
			s.add(2, false) // The key has no value.
		}
		top.entry = noEntry
		if c != ',' {
			s.pop()
		}
	}
}

// node passes over a scalar, an alias, an anchor, a tag or an opening bracket, which begins with c.
func (s *scanner) node(c byte) {
	start := s.pos
	s.pos++
	switch c {
	case '[', '{':
		s.push(c == '[', true, s.top().indent)
	case '&', '*':
		for s.pos < len(s.text) && isAnchorByte(s.text[s.pos]) {
			s.pos++
		}
		s.scalar = s.text[start:s.pos]
	case '!':
		for !s.isBlank(s.pos) {
			s.pos++
		}
	case '|', '>':
		s.skipBlockScalar()
	case '"', '\'':
		s.skipQuoted(c)
		s.scalar = s.text[start+1 : s.pos]
		s.pos = min(s.pos+1, len(s.text))
	default:
		s.skipPlain()
		s.scalar = bytes.TrimRight(s.text[start:s.pos], " \t")
	}
}

func isAnchorByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '-'
}

// skipQuoted goes to the closing quote.
func (s *scanner) skipQuoted(quote byte) {
	for ; s.pos < len(s.text); s.pos++ {
		c, hasNext := s.text[s.pos], s.pos+1 < len(s.text)
		switch {
		case hasNext && quote == '"' && c == '\\', hasNext && quote == '\'' && c == quote && s.text[s.pos+1] == quote:
			s.pos++
		case c == quote:
			return
		}
	}
}

// skipPlain goes to the end of a scalar without quotes, which may go on over several lines.
func (s *scanner) skipPlain() {
	top := s.top()
	for s.pos < len(s.text) {
		switch c := s.text[s.pos]; {
		case c == ':' && s.isBlank(s.pos+1), c == '#' && s.isBlank(s.pos-1), top.flow && strings.IndexByte(",?[]{}", c) >= 0:
			return
		case c == '\n':
			next, column := s.nextText(s.pos)
			if !top.flow && column <= top.indent || column == 0 && s.isDocumentMarker(next) {
				return
			}
			s.pos, s.lineStart, s.keyColumn = next, next-column, -1
		default:
			s.pos++
		}
	}
}

// skipBlockScalar goes to the end of the last line that is indented under a "|" or a ">".
func (s *scanner) skipBlockScalar() {
	for s.pos < len(s.text) {
		s.pos = s.endOfLine(s.pos)
		next, column := s.nextText(s.pos)
		if column <= max(s.top().indent, 0) {
			return
		}
		s.pos = next
	}
}

// nextText returns the first offset after the line break at i that is not blank, and its column.
func (s *scanner) nextText(i int) (next, column int) {
	for ; i < len(s.text) && s.isBlank(i); i++ {
		column++
		if s.text[i] == '\n' {
			column = 0
		}
	}
	return i, column
}

func (s *scanner) endOfLine(i int) int {
	if n := bytes.IndexByte(s.text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.text)
}

// isBlank reports whether offset i has white space, or is past the end.
func (s *scanner) isBlank(i int) bool {
	return i >= len(s.text) || s.text[i] == ' ' || s.text[i] == '\t' || s.text[i] == '\n'
}

func (s *scanner) isDocumentMarker(i int) bool {
	return (bytes.HasPrefix(s.text[i:], []byte("---")) || bytes.HasPrefix(s.text[i:], []byte("..."))) && s.isBlank(i+len("---"))
}
