package main

import (
	_ "embed"
	"strings"
)

var (
	//go:embed unchecked.go
	uncheckedSource string
	//go:embed concrete.go
	concreteSource string
	//go:embed abstract.go
	abstractSource string
)

// assertionLines counts the lines of code that an oracle adds to the baseline, or
// changes in it. So saving an old value counts, as do Observe and each Assigns.
func assertionLines(source, baseline string) int {
	unmatched := map[string]int{}
	for _, line := range bodyLines(baseline) {
		unmatched[line]++
	}
	n := 0
	for _, line := range bodyLines(source) {
		unmatched[line]--
		if unmatched[line] < 0 {
			n++
		}
	}
	return n
}

// bodyLines returns the code inside the functions of a file that gofmt has laid out.
func bodyLines(source string) []string {
	var lines []string
	_, functions, _ := strings.Cut(source, "\nfunc ")
	for line := range strings.Lines(functions) {
		code := strings.TrimSpace(line)
		if strings.HasPrefix(line, "\t") && !strings.HasPrefix(code, "//") {
			lines = append(lines, code)
		}
	}
	return lines
}
