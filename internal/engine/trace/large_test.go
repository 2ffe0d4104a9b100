package trace

import (
	"strings"
	"testing"
)

// Each file has more nodes, or more commas, than the reader allows outside the layout of a trace.
func TestLargeTracesOpen(t *testing.T) {
	if testing.Short() {
		t.Skip("it parses millions of nodes")
	}
	const head, n = "version: 1\nmodel: m\n", 260_000
	for name, c := range map[string]struct {
		text           string
		steps, choices int
	}{
		"steps":       {head + "steps:\n" + strings.Repeat("  - do: a\n    by: k#1\n    with: {v: 1}\n    abandoned: true\n", n), n, 1},
		"draws":       {head + "steps:\n  - do: a\n    with: {v: [" + strings.Repeat("0, ", 2*n) + "0]}\n", 1, 2*n + 1},
		"setup draws": {head + "setup: {v: [" + strings.Repeat("0, ", 2*n) + "0]}\nsteps: []\n", 0, 2*n + 1},
		"commas":      {head + "setup: {v: '" + strings.Repeat(",", 15<<20) + "'}\nsteps: []\n", 0, 1},
	} {
		read, err := Decode("t.yaml", []byte(c.text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if len(read.Steps) != c.steps+1 || len(read.Steps[c.steps].Choices) != c.choices {
			t.Errorf("%s: got %d steps, want %d with %d choices in the last", name, len(read.Steps)-1, c.steps, c.choices)
		}
	}
}

func TestALongListThatIsNoTraceIsRefusedByALimit(t *testing.T) {
	for _, steps := range []string{"[" + strings.Repeat("a,", 8e6) + "]", strings.Repeat("\n- a", 4e6)} {
		_, err := Decode("t.yaml", []byte("version: 1\nmodel: m\nsteps: "+steps))
		if err == nil || !strings.Contains(err.Error(), "the limit of 500000") {
			t.Errorf("%.10q: got %v, want the limit", steps, err)
		}
	}
}
