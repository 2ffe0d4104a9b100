package coverage

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// Merge returns the coverage of all the reports' tests together. The order of the
// reports makes no difference. Models are matched by name and structure. The counts of a
// model that was run directly are kept apart from those of the same model as a child.
func Merge(reports ...*Report) *Report {
	var models []*tally.Model
	for _, r := range reports {
		models = append(models, r.models()...)
	}
	// Models with the same structure may still differ in positions, weights and acceptances. The sum
	// keeps those of the first model added, so they are sorted to make the caller's order irrelevant.
	ranks := map[*graph.Model]rank{}
	for _, m := range models {
		if _, known := ranks[m.Graph]; !known {
			ranks[m.Graph] = rankOf(m.Graph)
		}
	}
	slices.SortFunc(models, func(a, b *tally.Model) int { return ranks[a.Graph].compare(ranks[b.Graph]) })
	var sum tally.Counts
	sum.Add(models...)
	return (*Report)(&sum)
}

// A rank orders the variants of a model. One with fewer transitions of weight 0 comes
// first, because it leaves fewer steps out of the report.
type rank struct {
	off         int
	description string
}

func rankOf(m *graph.Model) rank {
	description, _ := json.Marshal(m) // marshalling a model cannot fail
	r := rank{description: string(description)}
	for _, t := range m.Transitions {
		if t.Off {
			r.off++
		}
	}
	return r
}

func (r rank) compare(other rank) int {
	return cmp.Or(r.off-other.off, cmp.Compare(r.description, other.description))
}
