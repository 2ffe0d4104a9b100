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

// List joins up to limit items with commas, and counts the rest.
func List[E any](items []E, limit int) string {
	return Beginning(items[:min(len(items), limit)], len(items))
}

// Beginning is List for a caller that has kept only the first items of a total.
func Beginning[E any](first []E, total int) string {
	if total == 0 {
		return "none"
	}
	shown := make([]string, len(first))
	for i := range shown {
		shown[i] = fmt.Sprint(first[i])
	}
	if total > len(first) {
		shown = append(shown, fmt.Sprintf("and %d more", total-len(first)))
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

// Name returns a name that is valid UTF-8, by spelling each other byte as Go does: \xff. JSON
// would replace such bytes, and the name would then no longer match in another process.
func Name(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var out strings.Builder
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, `\x%02x`, name[0])
		} else {
			out.WriteString(name[:size])
		}
		name = name[size:]
	}
	return out.String()
}

// RunPattern returns the pattern for go test's -run that selects exactly one test.
func RunPattern(test string) string {
	levels := strings.Split(test, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
