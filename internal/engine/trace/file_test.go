package trace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	names "github.com/gombat/gombat/internal/base/text"
)

var awkwardTexts = []string{
	"", " ", " a ", "null", "~", "true", "no", "010", "0x1F", "1e3", "1:30", "2001-01-01", ".nan", "<<", "=", "-", "- a", "? a", "---", "...",
	"a: b", "a:", ":a", "a #b", "#", "a,b", "[a]", "{a}", "*a", "&a", "!a", "!!binary", "|", ">", "%a", "@a", "`a", "'", `"`, `\`, "a#1", "step 2",
	"\n", "a\n", "\n\na", "a\r\nb", "\t", "\x00", "\x1b[0m", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd", "\uffff", "é世😀",
	"\xff", "a\xc3", strings.Repeat("long words ", 40), strings.Repeat("\xfe", 300),
}

func roundTrip(t *testing.T, original *Trace) *Trace {
	t.Helper()
	data, err := original.Encode()
	if err != nil {
		t.Fatal(err)
	}
	read, err := Decode("t.yaml", data)
	if err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	if got, want := meaning(read), meaning(original); got != want {
		t.Fatalf("read\n%s\nwant\n%s\nfrom\n%s", got, want, data)
	}
	return read
}

// meaning spells what a replay looks at.
func meaning(t *Trace) string {
	s := fmt.Sprintf("%q %q", t.Model, t.Failure)
	for _, step := range t.Steps {
		values := map[string][]string{}
		for _, c := range step.Choices {
			values[c.Name] = append(values[c.Name], c.Literal())
		}
		s += fmt.Sprintf("\n%q %q %v %q", step.By.String(), step.Transition, step.Abandoned, values)
	}
	return s
}

func everywhere(text string) *Trace {
	name := names.Name(text)
	if name == "" {
		name = "named"
	}
	choices := []Choice{{Name: names.Name(text), Kind: Bytes, Text: text}, {Name: "twice", Kind: String, Text: text}, {Name: "twice", Kind: String, Text: text}}
	return &Trace{Model: name, Failure: text, Steps: []*Step{
		{By: Ref{Model: name}, Choices: choices},
		{By: Ref{Model: name}, Transition: name, Choices: choices, Abandoned: true},
		{By: Ref{Model: name, Number: 12}, Transition: name, Choices: []Choice{{Name: "from", Kind: Pooled, Origin: Origin{1, 2}}}},
	}}
}

func TestAnyTextSurvivesAFile(t *testing.T) {
	for _, text := range awkwardTexts {
		roundTrip(t, everywhere(text))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var text string
		for range 2 + rng.IntN(3) {
			text += awkwardTexts[rng.IntN(len(awkwardTexts))]
		}
		roundTrip(t, everywhere(text))
	}
}

func TestNumbersSurviveAFile(t *testing.T) {
	choices := []Choice{
		{Kind: Int, Num: 1 << 63}, {Kind: Int, Num: math.MaxInt64}, {Kind: Uint, Num: math.MaxUint64}, {Kind: Bool, Num: 1}, {Kind: Bool},
		{Kind: Pick, Num: 3, Text: "# shown"}, {Kind: Pooled}, {Kind: Pooled, Origin: Origin{0, 1}}, {Kind: Pooled, Origin: Origin{40, 10}},
	}
	for _, f := range []float64{0.1, 1e21, math.Copysign(0, -1), -math.MaxFloat64, math.SmallestNonzeroFloat64, math.Nextafter(1, 2)} {
		choices = append(choices, Choice{Kind: Float, Num: math.Float64bits(f)})
	}
	read := roundTrip(t, &Trace{Model: "m", Steps: []*Step{{By: Ref{Model: "m"}, Choices: choices}}})
	for i, want := range choices {
		got := Choice{Kind: want.Kind}
		if err := got.Parse(read.Steps[0].Choices[i].Text); err != nil || got.Num != want.Num || got.Origin != want.Origin {
			t.Errorf("%s is read as %s (%v)", want.Literal(), got.Literal(), err)
		}
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		kind          Kind
		literal, want string
	}{
		{Int, "+7", "7"}, {Int, "-0x10", "-16"}, {Int, "1_000", "1000"}, {Int, "0b11", "3"}, {Int, "0o17", "15"},
		{Int, "010", "its leading zero could mean octal"}, {Int, "1.9", "it is not an integer"}, {Int, "1,000", "it is not an integer"},
		{Int, "9223372036854775808", "it is out of range"}, {Uint, "18446744073709551616", "it is out of range"}, {Uint, "-1", "it is out of range"},
		{Float, ".5", "0.5"}, {Float, "1e3", "1000"}, {Float, "1,5", "it is not a number"},
		{Bool, "Yes", "true"}, {Bool, "OFF", "false"}, {Bool, "1", "it is neither true nor false"},
	} {
		choice := Choice{Kind: c.kind, Num: 1} // what it held before must not show
		err := choice.Parse(c.literal)
		got := choice.Literal()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.literal, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const head = "version: 1\nmodel: m\n"
	for text, want := range map[string]string{
		"":                                    "t.yaml: the file is empty",
		"# nothing\n":                         "t.yaml: the file is empty",
		"- do: a\n":                           "t.yaml:1: the file must be a mapping",
		"model: m\nsteps: []\n":               "t.yaml:1: the file has no version",
		"novel: key\nversion: 3\n":            "t.yaml:2: the file has version 3",
		"version: one\n":                      `t.yaml:1: version "one" is not a version`,
		"version: 1\nsteps: []\n":             "t.yaml:1: the file names no model",
		head:                                  `t.yaml:1: the file has no "steps"`,
		head + "step: []\n":                   `t.yaml:3: unknown key "step"`,
		head + "model: n\n":                   `t.yaml:3: key "model" is given twice`,
		head + "steps: push\n":                "t.yaml:3: steps must be a list",
		head + "steps:\n- push\n":             "t.yaml:4: a step must be a mapping",
		head + "steps:\n- with: {v: 1}\n":     "t.yaml:4: the step names no transition",
		head + "steps:\n- do: a\n  wish: 1\n": `t.yaml:5: unknown key "wish"`,
		head + "steps:\n- {do: a, by: kid}\n": `t.yaml:4: by: "kid" lacks the child's number`,
		head + "steps:\n- {do: a, abandoned: maybe}\n": "t.yaml:4: abandoned: it is neither true nor false",
		head + "setup: {v:1}\n":                        `t.yaml:3: choice "v:1" has no value`,
		head + "setup: {v: [[1]]}\n":                   `t.yaml:3: choice "v" must be a single value`,
		head + "setup: {v: !!binary '*'}\n":            "is not base64",
		head + "steps:\n\t- do: a\n":                   "t.yaml:4: not valid YAML",
		"```yaml\n" + head + "```":                     "remove the ``` lines",
		"version:\u00a01\nmodel: m\n":                  "on line 1 a no-break space",
		head + "# caf\xe9\n":                           "save the file as UTF-8",
		head + "steps: []\n---\n" + head:               "t.yaml:5: a second document begins",
	} {
		if _, err := Decode("t.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFilesThatWouldExhaustTheReaderAreRefused(t *testing.T) {
	const head = "version: 1\nmodel: m\n"
	times := func(n int, item string) string { return "[" + strings.Repeat(item+",", n) + "]" }
	for name, c := range map[string]struct{ text, want string }{
		"aliases of lists":   {head + "steps:\n- &s {do: a, with: {v: " + times(5000, "1") + "}}\n" + strings.Repeat("- *s\n", 5000), "aliases expand"},
		"aliases of bytes":   {head + "setup: {a: &a !!binary " + strings.Repeat("AAAA", 1<<15) + ", b: " + times(3000, "*a") + "}\nsteps: []", "aliases expand"},
		"an alias in itself": {head + "steps: &s [*s]\n", "t.yaml:3: the file's aliases expand"},
		"deep lists":         {head + "steps: " + strings.Repeat("[", 1e5), "depth"},
		"deep blocks":        {head + "steps:\n" + strings.Repeat("- ", 1e5), "depth"},
		"too large":          {head + "steps: []\n#" + strings.Repeat("x", maxFileSize), "larger than the limit of 16 MiB"},
	} {
		path := filepath.Join(t.TempDir(), "t.yaml")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestATraceTooLargeToReadIsNotWritten(t *testing.T) {
	large := &Trace{Model: "m", Steps: []*Step{{Choices: []Choice{{Name: "v", Kind: Bytes, Text: strings.Repeat("\xff", maxFileSize+1)}}}}}
	if _, err := large.Encode(); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestAnyElementCanBeShownInAComment(t *testing.T) {
	for _, text := range []string{"\xff", "a\xc3", "a\nsteps: []", "a\r", "\x00", "\u0085", "\u2028b", "\ufeff", "\uffff"} {
		roundTrip(t, &Trace{Model: "m", Steps: []*Step{{By: Ref{Model: "m"}, Choices: []Choice{{Name: "e", Kind: Pick, Text: text}}}}})
	}
}
