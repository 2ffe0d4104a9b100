package report

import (
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// An Observation is what mbtrun observe found.
type Observation struct {
	Package, Test, Model string
	// Explored says in a sentence what was explored. Caveats say what was not.
	Explored string
	Caveats  []string
	Machines []*Abstraction
	// Witnesses has each edge's trace file, relative to the page and with slashes.
	Witnesses map[*observe.Edge]string
	// Replay is a command that replays the witness FILE.
	Replay string
}

// A Hint is something about a machine that is worth a look.
type Hint struct {
	Kind HintKind
	Text string
	// Edge is the one that it is about, if any.
	Edge *observe.Edge
}

// A HintKind classifies hints. Its value is the word that is shown.
type HintKind string

// The kinds of hint.
const (
	Fails   HintKind = "fails"
	Rare    HintKind = "rare"
	Missing HintKind = "missing"
)

// Class returns the CSS class for hints of this kind.
func (k HintKind) Class() string {
	switch k {
	case Fails:
		return "bad"
	case Rare:
		return "warn"
	}
	return "soft"
}

// Hints returns a machine's hints, kind by kind.
func (a *Abstraction) Hints() (hints []Hint) {
	for _, e := range a.Failures() {
		hints = append(hints, Hint{Fails, e.String(), e})
	}
	for _, e := range a.Rare() {
		hints = append(hints, Hint{Rare, fmt.Sprintf("%v; mostly %s → %v", e, e.Common.Ratio(), e.Common.To), e})
	}
	for _, expected := range []bool{false, true} {
		for gaps := a.Gaps; len(gaps) > 0; {
			var why []string
			names := map[string][]string{}
			state := gaps[0].State
			for ; len(gaps) > 0 && gaps[0].State == state; gaps = gaps[1:] {
				if g := gaps[0]; g.Expected == expected {
					names[g.Why] = append(names[g.Why], strconv.Quote(g.Transition))
					if len(names[g.Why]) == 1 {
						why = append(why, g.Why)
					}
				}
			}
			for _, reason := range why {
				hints = append(hints, Hint{Missing, fmt.Sprintf("%v: no %s; %s", state, text.List(names[reason], 8), reason), nil})
			}
		}
	}
	return hints
}

// shownHints has the first hints of each kind, and the number of the others.
type shownHints struct {
	Shown []Hint
	More  int
}

func selectHints(a *Abstraction) (s shownHints) {
	counts := map[HintKind]int{}
	for _, h := range a.Hints() {
		counts[h.Kind]++
		if counts[h.Kind] <= maxHints {
			s.Shown = append(s.Shown, h)
		} else {
			s.More++
		}
	}
	return s
}

// These limit what the page shows of one machine, and of one witness.
const (
	maxHints        = 12
	maxEdgeRows     = 500
	maxWitnessSteps = 12
)

// WritePage writes the observation as a page, which links to the files beside it.
func (o *Observation) WritePage(w io.Writer) error {
	page := template.Must(newPage().Funcs(template.FuncMap{
		"figure":    figureOf,
		"values":    valuesOf,
		"lastCalls": lastCalls,
		"count":     text.Count[int],
		"link":      func(path string) string { return "./" + (&url.URL{Path: path}).EscapedPath() },
		"witness":   func(e *observe.Edge) string { return o.Witnesses[e] },
		"hints":     selectHints,
		"rows":      func(a *Abstraction) []*observe.Edge { return a.Edges[:min(len(a.Edges), maxEdgeRows)] },
		"failing":   func(e *observe.Edge) bool { return e.To.Kind == observe.Failing },
	}).ParseFS(templates, "templates/observe.html"))
	return writePage(w, page, o)
}

// Fails reports whether some step fails its test.
func (o *Observation) Fails() bool {
	return slices.ContainsFunc(o.Machines, func(a *Abstraction) bool { return len(a.Failures()) > 0 })
}

// lastCalls shows the last steps of a test on one line.
func lastCalls(t *trace.Trace) string {
	var calls []string
	if t.Len() >= maxWitnessSteps {
		calls = []string{"…"}
	}
	for _, s := range t.Steps[max(0, len(t.Steps)-maxWitnessSteps):] {
		if s.By.Number > 0 {
			calls = append(calls, s.By.String()+" "+s.Call())
		} else if s.Transition != "" || len(s.Choices) > 0 || t.Len() == 0 {
			calls = append(calls, s.Call())
		}
	}
	return strings.Join(calls, "; ")
}
