package walk

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// An Offer is an edge that leaves an instance's state.
type Offer struct {
	Edge *graph.Edge
	// Obstacle says why the next step cannot take it, and is empty if it can.
	Obstacle string
}

// Offers lists an instance's edges, except disabled ones, for a driver that will try them all.
// A monitor has none. A Stay that the instance is waiting out is not treated as an obstacle.
func (w *Walker) Offers(in *Instance) []Offer {
	if in.monitor || !in.live() {
		return nil
	}
	c := w.caught
	waits := c != nil && c != in && c.place >= 0 && w.canMove(c)
	enabled := w.Evaluate(in).Options
	offers := make([]Offer, len(in.state.Open))
	for i, e := range in.state.Open {
		offers[i].Edge = e
		if !slices.ContainsFunc(enabled, func(o Option) bool { return o.Edge == e }) {
			offers[i].Obstacle = w.obstacle(in, e)
		} else if waits {
			offers[i].Obstacle = "it was another instance's turn after a Catch"
		}
	}
	return offers
}
