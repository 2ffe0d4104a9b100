package handshake

import "unicode"

// A Classifier has a handshake with no operand to learn from: each stage asks another package for the class
// of a character, and the stage is a function. Only its branches show the progress.
type Classifier struct {
	next   func(rune) bool
	broken bool
}

// Broken reports whether the handshake has been completed.
func (c *Classifier) Broken() bool { return c.broken }

// Char passes a stage, or starts the handshake again.
func (c *Classifier) Char(r rune) {
	stage := c.next
	if c.next = nil; stage == nil {
		stage = c.digit
	}
	c.broken = stage(r)
}

func (c *Classifier) then(ok bool, next func(rune) bool) bool {
	if ok {
		c.next = next
	}
	return false
}

func (c *Classifier) digit(r rune) bool  { return c.then(unicode.IsDigit(r), c.symbol) }
func (c *Classifier) symbol(r rune) bool { return c.then(unicode.IsSymbol(r), c.space) }
func (c *Classifier) space(r rune) bool  { return c.then(unicode.IsSpace(r), c.upper) }
func (c *Classifier) upper(r rune) bool  { return c.then(unicode.IsUpper(r), c.sign) }
func (c *Classifier) sign(r rune) bool   { return c.then(unicode.Is(unicode.Sm, r), c.dash) }
func (c *Classifier) dash(r rune) bool   { return c.then(unicode.Is(unicode.Pd, r), c.open) }
func (c *Classifier) open(r rune) bool   { return c.then(unicode.Is(unicode.Ps, r), c.end) }
func (c *Classifier) end(r rune) bool    { return unicode.Is(unicode.Pe, r) }
