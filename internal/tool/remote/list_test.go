package remote

import (
	"strings"
	"testing"
)

func TestSelectTests(t *testing.T) {
	for pattern, want := range map[string]string{
		"":          "^TestA$ ^TestB$",
		"C":         "",
		"/x":        "^TestA$/x ^TestB$/x",
		"A|B/x":     "^TestA$ ^TestB$/x",
		"(A|B)/x/y": "^TestA$/x/y ^TestB$/x/y",
		"A/x|A/y":   "^TestA$/x|^TestA$/y",
		"[A/|]":     "^TestA$",
	} {
		if _, got, err := selectTests([]string{"TestA", "TestB"}, pattern); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q selects %q, %v; want %s", pattern, got, err, want)
		}
	}
}
