package runner

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// maxHangs is how many tests may hang before the run ends. Each costs a whole
// StepTimeout, and leaves a goroutine behind.
const maxHangs = 3

// A Finding is a group of tests that failed in the same way.
type Finding struct {
	tb.Failure
	Trace *trace.Trace `json:"trace"`
	Count int64        `json:"count"`
	// Test is the number of the first such test, from 0. It is -1 for one that was
	// not generated.
	Test int64 `json:"test"`
	// Found is the length of that test, and Replays what it took to shrink it.
	Found   int `json:"found,omitzero"`
	Replays int `json:"replays,omitzero"`
	// Flaky says, for a failure that does not always repeat, how it does not.
	Flaky string `json:"flaky,omitzero"`
	// Unfinished says that time ran out before shrinking did.
	Unfinished bool `json:"unfinished,omitzero"`
	// File is the trace file that holds it, and FileErr why there is none.
	File    string `json:"-"`
	FileErr string `json:"-"`
}

// A Tally is the sum of some tests, without their coverage.
type Tally struct {
	Tests    int64        `json:"tests"`
	Steps    int64        `json:"steps"`
	Findings []*Finding   `json:"findings,omitempty"`
	Lost     int64        `json:"lost,omitzero"` // tests that hung, or killed their process
	Skip     *tb.Failure  `json:"skip,omitzero"`
	Err      error        `json:"-"`
	Census   tally.Census `json:"census,omitempty"` // only a campaign takes one
}

// Add adds other tests, in any order. Of each group it keeps the first test, and it
// keeps the groups in the order of those.
func (t *Tally) Add(other *Tally) {
	t.Tests, t.Steps, t.Lost = t.Tests+other.Tests, t.Steps+other.Steps, t.Lost+other.Lost
	t.Census = t.Census.Plus(other.Census)
	t.Skip, t.Err = cmp.Or(t.Skip, other.Skip), cmp.Or(t.Err, other.Err)
	for _, f := range other.Findings {
		known := t.Finding(f.Identity)
		if known == nil {
			t.Findings = append(t.Findings, new(*f))
			continue
		}
		count := known.Count + f.Count
		if f.Test < known.Test {
			*known = *f
		}
		known.Count = count
	}
	slices.SortStableFunc(t.Findings, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
}

// Finding returns the group with an identity, or nil.
func (t *Tally) Finding(id tb.Identity) *Finding {
	if i := slices.IndexFunc(t.Findings, func(f *Finding) bool { return f.Identity == id }); i >= 0 {
		return t.Findings[i]
	}
	return nil
}

// Count adds one test, which has a number or -1.
func (t *Tally) Count(e *walk.Ending, number int64) {
	t.Tests, t.Steps = t.Tests+1, t.Steps+int64(e.Steps)
	t.Skip, t.Err = e.Skip, e.Err
	if e.Lost {
		t.Lost++
	}
	if e.Failure == nil || e.Err != nil {
		return
	}
	f := t.Finding(e.Failure.Identity)
	if f == nil {
		f = &Finding{Failure: *e.Failure, Trace: e.Tape.Trace(), Test: number, Found: e.Steps}
		f.Trace.Failure, f.Stuck = f.Headline(), e.Lost
		t.Findings = append(t.Findings, f)
	}
	f.Count++
}

// over reports whether the run has to end.
func (t *Tally) over(p *Plan) bool {
	return len(t.Findings) >= p.MaxFailures || t.Lost >= maxHangs || t.Skip != nil || t.Err != nil
}
