package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// maxNameLength is the length of the longest name that is compared, since comparing takes quadratic time.
const maxNameLength = 200

// Hint returns `; did you mean "x"?` for the Closest name, or nothing if there is none.
func Hint(given string, valid []string) string {
	if best := Closest(given, valid); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Closest returns the valid name that is closest to the given one, or "" if none is close.
func Closest(given string, valid []string) string {
	best, bestDistance := "", 2+len(given)/3
	for _, name := range valid {
		if max(len(name), len(given)) > maxNameLength {
			continue
		}
		if d := levenshtein.Distance(strings.ToLower(given), strings.ToLower(name), nil); d < bestDistance {
			best, bestDistance = name, d
		}
	}
	return best
}

// Misspelt returns the one of names of which name is probably a typo, or "". It is stricter
// than Closest, since here both names may be intended: "s1" is not a typo of "s2".
func Misspelt(name string, names []string) string {
	// Different short words are often a letter apart at one end, as "read" and "ready" are, but
	// seldom in the middle.
	const minLength, minLengthForEnds = 4, 5
	if len(name) < minLength-1 || len(name) > maxNameLength || strings.ContainsAny(name, "0123456789") {
		return ""
	}
	sortedLetters := func(s string) string { return string(slices.Sorted(slices.Values([]rune(s)))) }
	for _, other := range names {
		if other == name || len(other) < minLength || max(len(name)-len(other), len(other)-len(name)) > 1 {
			continue
		}
		d := levenshtein.Distance(name, other, nil)
		oneLetterAdded := d == 1 && len(name) != len(other) && min(len(name), len(other)) >= minLengthForEnds
		sameEnds := name[0] == other[0] && name[len(name)-1] == other[len(other)-1]
		// "lock" and "look" may both be meant, so a wrong letter needs a longer word.
		inside := d == 1 && sameEnds && (len(name) != len(other) || len(name) >= minLengthForEnds)
		if oneLetterAdded || inside || strings.EqualFold(name, other) || d == 2 && sortedLetters(name) == sortedLetters(other) {
			return other
		}
	}
	return ""
}
