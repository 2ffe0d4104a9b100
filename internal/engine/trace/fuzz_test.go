package trace

import (
	"strings"
	"testing"
)

func FuzzFile(f *testing.F) {
	f.Add("version: 1\nmodel: queue\nfailure: boom\nsetup: {cap: 2}\nsteps:\n  - do: push\n    with: {v: [7, -0x1f, 1e3], key: step 1.2}\n  - {do: pop, by: reader#1, abandoned: yes}\n")
	f.Add("version: 1\nmodel: &m !!binary /w==\nsteps:\n  - &s\n    do: *m\n    with:\n      text: |\n        a\n  - *s\n---\n")
	f.Add("\ufeff{version: 1, model: \"a\\n\", steps: []}")
	f.Fuzz(func(t *testing.T, text string) {
		read, err := Decode("t.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "t.yaml:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if err := read.Check(); err != nil {
			t.Errorf("a worker would refuse it: %v", err)
		}
		roundTrip(t, read)
		read.Completed()
		// A replay reads each value as whatever kind the model asks for.
		for _, s := range read.Steps {
			for _, given := range s.Choices {
				for kind := Int; kind <= Pooled; kind++ {
					first, again := Choice{Kind: kind}, Choice{Kind: kind}
					if first.Parse(given.Text) == nil && (again.Parse(first.Literal()) != nil || again.Literal() != first.Literal()) {
						t.Errorf("%q, as kind %d, is written as %q, and then as %q", given.Text, kind, first.Literal(), again.Literal())
					}
				}
			}
		}
	})
}
