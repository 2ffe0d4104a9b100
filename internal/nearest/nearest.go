// Package nearest suggests the name that a user probably meant.
package nearest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// maxLength keeps the quadratic comparison away from texts that are no names.
const maxLength = 200

// Hint returns `; did you mean "x"?` for the valid name that is closest to the
// given one, or nothing if none is close.
func Hint(given string, valid []string) string {
	best, least := "", 2+len(given)/3
	for _, name := range valid {
		if max(len(name), len(given)) > maxLength {
			continue
		}
		if d := levenshtein.Distance(strings.ToLower(given), strings.ToLower(name), nil); d < least {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// Misspelt returns the other name that a name is probably a slip of the fingers for, or "".
// It is stricter than Hint, since here both names may be meant: "s1" is no slip for "s2".
func Misspelt(name string, names []string) string {
	const leastLength = 5
	if len(name) < leastLength || len(name) > maxLength || strings.ContainsAny(name, "0123456789") {
		return ""
	}
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
	for _, other := range names {
		if other == name || len(other) < leastLength || max(len(name)-len(other), len(other)-len(name)) > 1 {
			continue
		}
		d := levenshtein.Distance(name, other, nil)
		if strings.EqualFold(name, other) || d == 1 && len(name) != len(other) || d == 2 && letters(name) == letters(other) {
			return other
		}
	}
	return ""
}
