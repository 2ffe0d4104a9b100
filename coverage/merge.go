package coverage

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// Merge returns the coverage of all the reports' tests together. The order of the
// reports makes no difference. Models are matched by name and shape; one that was
// run is kept apart from the same one as a child.
func Merge(reports ...*Report) *Report {
	var models []*tally.Model
	for _, r := range reports {
		models = append(models, r.models()...)
	}
	// Models of one shape may still differ in positions, weights and acceptances. A sum
	// keeps those of the first that is added, so the order must not be the caller's.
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
	description, _ := json.Marshal(m) // a model's description always survives JSON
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
