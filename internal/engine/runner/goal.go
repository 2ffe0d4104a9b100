package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A Goal is a percentage that a coverage metric must reach.
type Goal struct {
	Metric  coverage.Metric `json:"metric"`
	Percent float64         `json:"percent"`
}

// Metrics lists the metrics.
func Metrics() []coverage.Metric { return tally.Metrics[coverage.Metric]() }

// Check says what is wrong with a goal, if anything.
func (g Goal) Check() error {
	if metrics := append(Metrics(), coverage.Faults, coverage.OverlappingPairs); !slices.Contains(metrics, g.Metric) {
		return fmt.Errorf("%q is no metric; the metrics are %s", g.Metric, text.List(metrics, len(metrics)))
	}
	if !(g.Percent > 0 && g.Percent <= 100) {
		return fmt.Errorf("%v is no percentage above 0 and up to 100", g.Percent)
	}
	return nil
}

// unmetGoals describes the goals that a report falls short of.
func unmetGoals(goals []Goal, report *coverage.Report) []string {
	const mostMissing = 20
	var unmet []string
	for _, g := range goals {
		reached := report.Percent(g.Metric)
		switch {
		case reached >= g.Percent:
		case g.Metric == coverage.Pairs && !(*tally.Counts)(report).HasAllPairs():
			unmet = append(unmet, fmt.Sprintf("the goal of %v%% of pairs cannot be checked: a model has more than %d pairs, so they are not counted", g.Percent, graph.MaxPairs))
		default:
			missing := report.Missing(g.Metric)
			var first []string
			for _, item := range missing[:min(len(missing), mostMissing)] {
				first = append(first, fmt.Sprintf("%v of %s", item, item.Model))
			}
			unmet = append(unmet, fmt.Sprintf("coverage of %s is %.4g%%, below the goal of %v%%; missing: %s", g.Metric, reached, g.Percent, text.Beginning(first, len(missing))))
		}
	}
	return unmet
}

// Unmet describes the gates that a finished run has not passed. A run that failed or was skipped
// was cut short, so it is not judged. If needsStep is set, a run that made no step does not pass.
func (g Gates) Unmet(sum *Tally, report *coverage.Report, needsStep bool) []string {
	if !sum.Passed() {
		return nil
	}
	unmet := unmetGoals(g.MinCoverage, report)
	if g.FailOnWarnings {
		if n := len(report.Warnings()); n > 0 {
			unmet = append(unmet, fmt.Sprintf("the model has %s, and warnings are set to fail the run", text.Count(n, "warning")))
		}
	}
	if ran := sum.Tests - sum.Skips - sum.Discards - sum.Unchecked; ran < g.MinTests {
		unmet = append(unmet, fmt.Sprintf("only %s ran, below the MinTests of %d; give the run more time", text.Count(ran, "test"), g.MinTests))
	}
	if 2*sum.Unchecked > sum.Tests {
		unmet = append(unmet, fmt.Sprintf("%d of %s are unchecked, because their calls have too many orders to try", sum.Unchecked, text.Count(sum.Tests, "test")))
	}
	counts := (*tally.Counts)(report)
	switch {
	case !needsStep:
	case counts.OfProperty() && sum.Discards+sum.Skips > maxDiscardsPerTest*sum.Steps:
		unmet = append(unmet, tooManyDiscards(sum, counts.Models()[0]))
	case counts.OfProperty() && sum.Steps == 0:
		unmet = append(unmet, "no test ran to its end, so nothing was tested")
	case sum.Steps == 0:
		unmet = append(unmet, "no step was executed, so nothing was tested: no transition was enabled in the initial state, or there was no time")
	}
	return unmet
}

// maxDiscardsPerTest is how many tests of a property may be discarded for each one that is not.
const maxDiscardsPerTest = 29

// tooManyDiscards blames Skip, or else the Require that was false most often.
func tooManyDiscards(sum *Tally, property *tally.Model) string {
	message := fmt.Sprintf("%d of %s were discarded, so too little was tested", sum.Discards+sum.Skips, text.Count(sum.Tests, "test"))
	if sum.Skips > sum.Discards {
		return fmt.Sprintf("%s: Skip at %s was called %s; draw values that it does not skip", message, sum.Skip.Pos.Short(), text.Count(sum.Skips, "time"))
	}
	if len(property.Requires) == 0 {
		return message
	}
	worst := slices.MaxFunc(property.Requires, func(a, b tally.Require) int { return cmp.Compare(a.False, b.False) })
	return fmt.Sprintf("%s: Require %q at %s was false %s; draw values that satisfy it",
		message, worst.Name, worst.Pos.Short(), text.Count(worst.False, "time"))
}

func (p *Plan) met(counts *tally.Counts) bool {
	return p.Until != nil && !slices.ContainsFunc(p.Until, func(g Goal) bool {
		return (*coverage.Report)(counts).Percent(g.Metric) < g.Percent
	})
}
