package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/tool/remote"
	"github.com/gombat/gombat/internal/tool/report"
)

// maxChoices is how many runs a message offers.
const maxChoices = 30

// DeclaredModel returns the run that the options select, with its model and the children
// that it declares. It runs no test of the model. If model is not empty, only runs with a
// model or child of that name count.
func DeclaredModel(ctx context.Context, o *Options, model string, log zerolog.Logger) (_ *report.Run, err error) {
	space, s, err := openWorkspace(ctx, o, log)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, space.Close()) }()
	for _, r := range s.Runs {
		r.Counts, err = space.Worker(r).Models(ctx)
		if err != nil {
			return nil, err
		}
	}
	// Tests that run the same models give the same graph.
	return choose(s.Runs, model, func(a, b *Run) bool {
		return slices.EqualFunc(a.modelsNamed(model), b.modelsNamed(model), func(a, b *tally.Model) bool {
			return a.Graph.Signature == b.Graph.Signature && slices.Equal(a.Disabled, b.Disabled)
		})
	})
}

// CoveredModel does the same for the campaign in a folder, and gives the run's coverage.
// The options' packages, if any, are import paths or their ends.
func CoveredModel(dir string, o *Options, model string) (*report.Run, error) {
	s, err := Load(dir)
	if err != nil {
		return nil, err
	} else if s == nil {
		return nil, fmt.Errorf("there is no campaign in %s; give the --out of mbtrun run or merge", dir)
	}
	var runs []*Run
	for _, r := range s.Runs {
		matches, err := remote.Matches(o.Run, r.Test)
		if err != nil {
			return nil, err
		}
		if matches && (o.Build.Patterns == nil || slices.ContainsFunc(o.Build.Patterns, r.inPackage)) {
			runs = append(runs, r)
		}
	}
	if runs == nil {
		return nil, fmt.Errorf("no model found: no run of the campaign matches; it has:%s", listRuns(s.Runs))
	}
	return choose(runs, model, func(_, _ *Run) bool { return false })
}

func (r *Run) inPackage(pattern string) bool {
	path, below := strings.CutSuffix("/"+strings.TrimPrefix(pattern, "./"), "/...")
	return strings.HasSuffix("/"+r.Package, path) || below && strings.Contains("/"+r.Package, path+"/")
}

// modelsNamed returns the children with a name. For no name, or that of the run's own
// model, it returns all models.
func (r *Run) modelsNamed(name string) []*tally.Model {
	return slices.DeleteFunc(r.allCounts().Models(), func(m *tally.Model) bool { return name != "" && name != r.Model && m.Graph.Name != name })
}

// choose returns the sum of the runs that have the model. They must all be alike, or be calls of one
// Go test with one model, which no flag can tell apart.
func choose(all []*Run, model string, alike func(a, b *Run) bool) (*report.Run, error) {
	all = Searches(all)
	runs := slices.DeleteFunc(slices.Clone(all), func(r *Run) bool { return len(r.modelsNamed(model)) == 0 })
	if len(runs) == 0 && model == "" {
		return nil, fmt.Errorf("no model found: the campaign has made no test of:%s", listRuns(all))
	} else if len(runs) == 0 {
		var names []string
		for _, r := range all {
			for _, m := range r.modelsNamed("") {
				names = append(names, m.Graph.Name)
			}
		}
		return nil, fmt.Errorf("no model found: none is named %q%s\nA child is known if Children declares it, or if a campaign has launched it", model, text.Hint(model, names))
	}
	runs = slices.DeleteFunc(runs, func(r *Run) bool { return r.allCounts().OfProperty() })
	if len(runs) == 0 {
		return nil, errors.New("no model found: only properties match, and a property has no graph")
	}
	// A model that is run by itself takes precedence over the same model as a child.
	if own := slices.DeleteFunc(slices.Clone(runs), func(r *Run) bool { return r.Model != model }); len(own) > 0 {
		runs = own
	}
	sum := &Run{Package: runs[0].Package, Call: runs[0].Call, Settings: runs[0].Settings, Counts: &tally.Counts{}}
	for _, r := range runs {
		if !r.SameCall(sum) && !alike(runs[0], r) {
			return nil, severalModels(runs)
		}
		sum.Sum.Add(r.Total())
		sum.Counts.Add(r.allCounts().Models()...)
	}
	return sum.forReport(), nil
}

// Searches returns the runs that have no Replay option, unless there are none.
func Searches(all []*Run) []*Run {
	runs := slices.DeleteFunc(slices.Clone(all), func(r *Run) bool { return r.Scenarios > 0 })
	if len(runs) == 0 {
		return all
	}
	return runs
}

func severalModels(runs []*Run) error {
	return fmt.Errorf("several models match; choose one by its test, its name or its package:%s", listRuns(runs))
}

func listRuns(runs []*Run) string {
	var list strings.Builder
	runs = slices.CompactFunc(slices.Clone(runs), (*Run).SameCall)
	for _, r := range runs[:min(len(runs), maxChoices)] {
		fmt.Fprintf(&list, "\n  --run %s --model %s %s", text.ShellWord(text.RunPattern(r.Test)), text.ShellWord(r.Model), r.Package)
	}
	if len(runs) > maxChoices {
		fmt.Fprintf(&list, "\n  and %d more", len(runs)-maxChoices)
	}
	return list.String()
}
