package report

import (
	"cmp"
	"context"
	"html/template"
	"slices"

	"github.com/gombat/gombat/internal/tool/diagram"
)

// An allowance is what is left to spend on one kind of picture, in the units of
// diagram.Graph.Cost. Sizes decide and not the clock, so that a campaign has one report.
type allowance int

// Together these take ten seconds or so at worst.
const (
	forModels allowance = 8000
	forPaths  allowance = 4000
	forParts  allowance = 2000
	// maxPathCost keeps one failure from taking seconds: it has its table anyway.
	maxPathCost = 600
	// hurry divides the allowances of an interrupted campaign.
	hurry = 16
)

// An option is a graph that a picture might show.
type option struct {
	graph   *diagram.Graph
	caption string
}

// A picture is a place on the page. If it has no Figure, Caption says why.
type picture struct {
	Figure  template.HTML
	Caption string
}

const notDrawn = "Not drawn, to keep the report quick."

// draw fills a picture with the first option that costs no more than most.
func (a *allowance) draw(ctx context.Context, p *picture, most int, options ...option) {
	for _, o := range options {
		p.Caption = notDrawn
		cost := o.graph.Cost()
		if cost > min(most, int(*a)) || ctx.Err() != nil {
			continue
		}
		*a -= allowance(cost)
		var err error
		if p.Figure, err = figure(o.graph); err != nil {
			p.Caption = "Not drawn: " + err.Error()
		} else {
			p.Caption = o.caption
		}
		return
	}
}

// drawAll gives the page its pictures. When ctx ends, it leaves out the rest.
func (p *page) drawAll(ctx context.Context) {
	models, paths, parts := forModels, forPaths, forParts
	if p.Interrupted {
		// Its context has ended already.
		ctx, models, paths, parts = context.WithoutCancel(ctx), models/hurry, paths/hurry, parts/hurry
	}
	for i, f := range p.Failures {
		// An even share, but enough for the first ones to get a small picture.
		share := min(max(int(paths)/(len(p.Failures)-i), 40), maxPathCost)
		paths.draw(ctx, &f.Path, share, pathPictures(f.Run.models, f.Trace)...)
	}

	type whole struct {
		*modelSection
		graph *diagram.Graph
		cost  int
	}
	var wholes []whole
	for _, r := range p.Runs {
		for _, m := range r.Models {
			g := sketch{model: m.model, states: m.Graph.States, compact: true}.graph("The state graph of " + m.Graph.Name)
			wholes = append(wholes, whole{m, g, g.Cost()})
		}
	}
	// The cheapest go first, so that one large model does not cost many their pictures.
	slices.SortStableFunc(wholes, func(a, b whole) int { return cmp.Compare(a.cost, b.cost) })
	var large []*modelSection
	for _, w := range wholes {
		if models.draw(ctx, &w.Whole, diagram.MaxCost, option{graph: w.graph}); w.cost > diagram.MaxCost {
			w.Whole.Caption = "Too large to draw whole."
		}
		if w.Whole.Figure == "" || len(w.Graph.States) > manyStates {
			w.places = w.findings()
			large = append(large, w.modelSection)
		}
	}
	// They take turns, so that each gets its first findings drawn.
	for i := range maxParts {
		for _, m := range large {
			if i < len(m.places) && parts > 0 {
				var part picture
				if parts.draw(ctx, &part, maxPathCost, m.around(m.places[i])); part.Figure != "" {
					m.Parts = append(m.Parts, part)
				}
			}
		}
	}
}
