package diagram

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gombat/gombat/internal/base/text"
)

// xmlUnsafe escapes the characters that text.Line keeps, but that XML forbids or a parser treats as
// the end of a line.
var xmlUnsafe = strings.NewReplacer("\t", `\t`, "\u2028", `\u2028`, "\u2029", `\u2029`, "\ufffe", `\ufffe`, "\uffff", `\uffff`)

// visible spells out whatever cannot be shown on one line.
func visible(s string) string { return xmlUnsafe.Replace(text.Line(s)) }

// String returns the text and the note.
func (l Line) String() string {
	if l.Note == "" {
		return l.Text
	}
	return l.Text + " (" + l.Note + ")"
}

// plain returns the lines of a label, ready to be escaped.
func plain(label []Line) []string {
	lines := make([]string, len(label))
	for i, l := range label {
		lines[i] = visible(l.String())
	}
	return lines
}

// shorten cuts the middle out of a text of more than most columns. Names that are
// long tend to differ at their ends.
func shorten(text string, most int) string {
	total := uniseg.StringWidth(text)
	if total <= most && len(text) <= bytesPerColumn*most {
		return text
	}
	var head, tail strings.Builder
	at := 0
	for g := uniseg.NewGraphemes(text); g.Next(); at += g.Width() {
		switch size := len(g.Str()); {
		case at+g.Width() <= most*2/3 && head.Len()+size <= bytesPerColumn*most:
			head.WriteString(g.Str())
		case total-at < most/3 && tail.Len()+size <= bytesPerColumn*most:
			tail.WriteString(g.Str())
		}
	}
	return head.String() + "…" + tail.String()
}

// edgeColumns is the longest label of an edge that stays on one line. Labels stand side
// by side, so they decide how wide a picture is.
const edgeColumns = 30

// splitLine breaks a long line in two, before a bracket or else at the space nearest to its
// middle, and indents the second part.
func splitLine(line string) []string {
	at := strings.Index(line, " [")
	if at <= 0 {
		for i, r := range line {
			if r == ' ' && max(i, len(line)-i) < max(at, len(line)-at) {
				at = i
			}
		}
	}
	if at <= 0 || uniseg.StringWidth(line) <= edgeColumns {
		return []string{line}
	}
	return []string{line[:at], "\u2002" + line[at+1:]}
}

// bytesPerColumn limits text that has no width, such as a long run of combining accents.
const bytesPerColumn = 12
