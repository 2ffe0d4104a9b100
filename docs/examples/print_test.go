package examples

import (
	"regexp"

	"github.com/gombat/gombat/mbt"
)

var howFound = regexp.MustCompile(` \(test \d+.*\)`)

// withoutHowFound returns a failure without the number and length of its first test, which change with the search.
func withoutHowFound(f mbt.Failure) string { return howFound.ReplaceAllString(f.String(), "") }
