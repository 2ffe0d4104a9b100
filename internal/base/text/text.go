// Package text has the small pieces that messages are made of.
package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// List joins up to limit items with commas, and says how many more there are.
func List[E any](items []E, limit int) string {
	if len(items) == 0 {
		return "none"
	}
	shown := make([]string, min(len(items), limit))
	for i := range shown {
		shown[i] = fmt.Sprint(items[i])
	}
	if len(items) > limit {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-limit))
	}
	return strings.Join(shown, ", ")
}

// Count writes a number with a noun that takes an "s" in the plural.
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Hang gives a text a hanging indent: it indents every line but the first.
func Hang(text, indent string) string { return strings.ReplaceAll(text, "\n", "\n"+indent) }

// Printable escapes control characters other than newlines and tabs, and invalid UTF-8, so that
// the text cannot send commands to a terminal.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t' {
			quoted := strconv.Quote(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Line is like Printable, but escapes newlines too.
func Line(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWord quotes a text as one word of a POSIX shell.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
