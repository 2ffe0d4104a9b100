package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// maxLength keeps the quadratic comparison away from texts that are no names.
const maxLength = 200

// Hint returns `; did you mean "x"?` for the Closest name, or nothing if there is none.
func Hint(given string, valid []string) string {
	if best := Closest(given, valid); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Closest returns the valid name that is closest to the given one, or "" if none is close.
func Closest(given string, valid []string) string {
	best, least := "", 2+len(given)/3
	for _, name := range valid {
		if max(len(name), len(given)) > maxLength {
			continue
		}
		if d := levenshtein.Distance(strings.ToLower(given), strings.ToLower(name), nil); d < least {
			best, least = name, d
		}
	}
	return best
}

// Misspelt returns the other name that a name is probably a slip of the fingers for, or "".
// It is stricter than Hint, since here both names may be meant: "s1" is no slip for "s2".
func Misspelt(name string, names []string) string {
	// Different short words are often a letter apart at one end, as "read" and "ready" are, but
	// seldom in the middle.
	const leastLength, leastLengthForEnds = 4, 5
	if len(name) < leastLength-1 || len(name) > maxLength || strings.ContainsAny(name, "0123456789") {
		return ""
	}
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
	for _, other := range names {
		if other == name || len(other) < leastLength || max(len(name)-len(other), len(other)-len(name)) > 1 {
			continue
		}
		d := levenshtein.Distance(name, other, nil)
		oneMore := d == 1 && len(name) != len(other) && min(len(name), len(other)) >= leastLengthForEnds
		sameEnds := name[0] == other[0] && name[len(name)-1] == other[len(other)-1]
		// "lock" and "look" may both be meant, so a wrong letter needs a longer word.
		inside := d == 1 && sameEnds && (len(name) != len(other) || len(name) >= leastLengthForEnds)
		if oneMore || inside || strings.EqualFold(name, other) || d == 2 && letters(name) == letters(other) {
			return other
		}
	}
	return ""
}
