package remote

import (
	"fmt"
	"regexp"
	"strings"
)

// selectTests returns the top-level tests that a -run pattern selects. For each it also returns a
// pattern that selects the same subtests of it, and no other test.
func selectTests(all []string, pattern string) (tests, patterns []string, err error) {
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, nil, fmt.Errorf("--run: %w", err)
	}
	for _, test := range all {
		var own []string
		for rest, more := pattern, true; more; {
			var alternative string
			alternative, rest, more = cutPattern(rest, '|')
			top, _, _ := cutPattern(alternative, '/')
			if matches, _ := regexp.MatchString(top, test); matches {
				own = append(own, "^"+test+"$"+alternative[len(top):])
			}
		}
		if own != nil {
			tests, patterns = append(tests, test), append(patterns, strings.Join(own, "|"))
		}
	}
	return tests, patterns, nil
}

// Matches reports whether a -run pattern selects a test or subtest by its full name.
func Matches(pattern, test string) (bool, error) {
	if _, err := regexp.Compile(pattern); err != nil {
		return false, fmt.Errorf("--run: %w", err)
	}
	for rest, more := pattern, true; more; {
		var alternative string
		alternative, rest, more = cutPattern(rest, '|')
		matches := true
		for name := range strings.SplitSeq(test, "/") {
			var level string
			level, alternative, _ = cutPattern(alternative, '/')
			found, _ := regexp.MatchString(strings.ReplaceAll(level, " ", "_"), name)
			matches = matches && found
		}
		if matches {
			return true, nil
		}
	}
	return false, nil
}

// cutPattern is strings.Cut, except that, as in go test, a separator within brackets or parentheses
// does not count. The text before such a separator does not compile.
func cutPattern(pattern string, separator byte) (before, after string, found bool) {
	for i := range len(pattern) {
		if pattern[i] != separator {
			continue
		}
		if _, err := regexp.Compile(pattern[:i]); err == nil {
			return pattern[:i], pattern[i+1:], true
		}
	}
	return pattern, "", false
}
