package report

import (
	"cmp"
	"context"
	"html/template"
	"slices"

	"github.com/gombat/gombat/internal/tool/diagram"
)

// A budget is the layout work left for one kind of picture, in the units of diagram.Graph.Cost. It
// does not measure time, so that a campaign gets the same report on every machine.
type budget int

// Together these take ten seconds or so at worst.
const (
	modelBudget budget = 8000
	pathBudget  budget = 4000
	partBudget  budget = 2000
	// maxPathCost keeps one failure's picture from taking seconds. Its steps are in a table anyway.
	maxPathCost = 600
	// interruptedDivisor reduces the budgets of an interrupted campaign.
	interruptedDivisor = 16
)

// A candidate is a graph that a picture might show.
type candidate struct {
	graph   *diagram.Graph
	caption string
	// ids has the ids that the graph gives to places.
	ids map[place]string
}

// linkTo makes a picture of a candidate the target of links to the places that it shows.
func (m *model) linkTo(p *picture, c candidate) {
	for place, id := range c.ids {
		if diagram.HasID(string(p.Figure), id) {
			m.targets[place] = id
		}
	}
}

// A picture is a place on the page. If it has no Figure, Caption says why.
type picture struct {
	Figure  template.HTML
	Caption string
}

const notDrawn = "Not drawn, to keep the report quick."

// draw fills a picture with the first candidate that costs no more than most, and fits the budget.
func (b *budget) draw(ctx context.Context, p *picture, most int, candidates ...candidate) {
	for _, c := range candidates {
		p.Caption = notDrawn
		cost := c.graph.Cost()
		if cost > min(most, int(*b)) || ctx.Err() != nil {
			continue
		}
		*b -= budget(cost)
		var err error
		p.Figure, err = figure(c.graph)
		if err != nil {
			p.Caption = "Not drawn: " + err.Error()
		} else {
			p.Caption = c.caption
		}
		return
	}
}

// drawAll gives the page its pictures. When ctx ends, it leaves out the rest.
func (p *page) drawAll(ctx context.Context) {
	models, paths, parts := modelBudget, pathBudget, partBudget
	if p.Interrupted {
		// Its context has ended already.
		ctx, models, paths, parts = context.WithoutCancel(ctx), models/interruptedDivisor, paths/interruptedDivisor, parts/interruptedDivisor
	}
	for i, f := range p.Failures {
		// Each failure gets an even share of the rest, but at least enough for a small picture.
		share := min(max(int(paths)/(len(p.Failures)-i), 40), maxPathCost)
		paths.draw(ctx, &f.Path, share, pathPictures(f.Run.models, f.Trace)...)
	}

	type whole struct {
		*modelSection
		picture candidate
		cost    int
	}
	var wholes []whole
	for _, r := range p.Runs {
		for _, m := range r.Models {
			c := graphPlan{model: m.model, states: m.Graph.States, compact: true}.linkable("The state graph of "+m.Graph.Name, "")
			wholes = append(wholes, whole{m, c, c.graph.Cost()})
		}
	}
	// The cheapest go first, so that one large model does not use up the budget of many small ones.
	slices.SortStableFunc(wholes, func(a, b whole) int { return cmp.Compare(a.cost, b.cost) })
	var large []*modelSection
	for _, w := range wholes {
		models.draw(ctx, &w.Whole, diagram.MaxCost, w.picture)
		w.linkTo(&w.Whole, w.picture)
		if w.cost > diagram.MaxCost {
			w.Whole.Caption = "Too large to draw whole."
		}
		if w.Whole.Figure == "" || len(w.Graph.States) > manyStates {
			w.findingStates = w.findings()
			large = append(large, w.modelSection)
		}
	}
	// They take turns, so that each gets its first findings drawn.
	for i := range maxParts {
		for _, m := range large {
			if i < len(m.findingStates) && parts > 0 {
				var part picture
				around := m.around(m.findingStates[i])
				parts.draw(ctx, &part, maxPathCost, around)
				if m.Whole.Figure == "" {
					m.linkTo(&part, around)
				}
				if part.Figure != "" {
					m.Parts = append(m.Parts, part)
				}
			}
		}
	}
}
