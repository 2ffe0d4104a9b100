package subjects

import (
	"strings"

	"github.com/gombat/gombat/mbt"
)

const (
	growsOnce      fault = iota // doubling is taken to make room for any insertion
	deletePastEnd               // a forward deletion is limited by the whole text, not by what follows the cursor
	firstLineBreak              // the column is counted from the first line break, not from the last
)

// A gapBuffer is an editor's text. It keeps its free space, from start to end, at the cursor.
type gapBuffer struct {
	fixes
	buf        []byte
	start, end int
}

// A position counts from 0.
type position struct{ Line, Column int }

func (b *gapBuffer) length() int  { return len(b.buf) - (b.end - b.start) }
func (b *gapBuffer) text() string { return string(b.buf[:b.start]) + string(b.buf[b.end:]) }

func (b *gapBuffer) insert(s string) {
	for again := true; again && len(s) > b.end-b.start; again = b.mends(growsOnce) {
		grown := make([]byte, 2*len(b.buf))
		copy(grown, b.buf[:b.start])
		copy(grown[b.end+len(b.buf):], b.buf[b.end:])
		b.buf, b.end = grown, b.end+len(b.buf)
	}
	b.start += copy(b.buf[b.start:b.end], s)
}

// move stops at either end of the text.
func (b *gapBuffer) move(by int) {
	for ; by < 0 && b.start > 0; by++ {
		b.start, b.end = b.start-1, b.end-1
		b.buf[b.end] = b.buf[b.start]
	}
	for ; by > 0 && b.end < len(b.buf); by-- {
		b.buf[b.start] = b.buf[b.end]
		b.start, b.end = b.start+1, b.end+1
	}
}

// erase removes up to n bytes on one side of the cursor, and says how many.
func (b *gapBuffer) erase(n int, forward bool) int {
	if !forward {
		n = min(n, b.start)
		b.start -= n
		return n
	}
	n = min(n, b.length())
	if b.mends(deletePastEnd) {
		n = min(n, len(b.buf)-b.end)
	}
	b.end = min(b.end+n, len(b.buf))
	return n
}

func (b *gapBuffer) position() position {
	before := string(b.buf[:b.start])
	lineBreak := strings.IndexByte(before, '\n')
	if b.mends(firstLineBreak) {
		lineBreak = strings.LastIndexByte(before, '\n')
	}
	return position{strings.Count(before, "\n"), b.start - lineBreak - 1}
}

func gapBufferModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("gapbuffer", log, func(*mbt.T) *gapBuffer { return &gapBuffer{fixes: fixed, buf: make([]byte, 8), end: 8} })
	observe(m, "text", (*gapBuffer).text)
	observe(m, "length", (*gapBuffer).length)
	observe(m, "cursor", func(b *gapBuffer) int { return b.start })
	m.Transition("insert").Do(func(b *gapBuffer, t *mbt.T) { b.insert(t.String("s", "dehlorw \n", 0, 24)) })
	m.Transition("move").Do(func(b *gapBuffer, t *mbt.T) { b.move(t.Int("by", -30, 30)) })
	m.Transition("erase").When("not empty", func(b *gapBuffer) bool { return b.length() > 0 }).
		Do(func(b *gapBuffer, t *mbt.T) { record(m, t, b.erase(t.Int("n", 1, 10), t.Bool("forward"))) })
	m.Transition("position").Do(func(b *gapBuffer, t *mbt.T) { record(m, t, b.position()) })
	return m.Model
}
