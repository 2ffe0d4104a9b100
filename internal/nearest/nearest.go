// Package nearest suggests the name that a user probably meant.
package nearest

import (
	"fmt"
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
