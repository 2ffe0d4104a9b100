package search

import "github.com/gombat/gombat/internal/engine/walk"

// scheduling is how one test shares its steps among instances. Under a fair draw alone, a
// parent with many children would hardly ever launch another, and no child would get far.
// Stickiness and bursts counter that, and treat all instances of one model alike.
type scheduling struct {
	// stickiness is the chance, in 256, that the last instance moves again.
	stickiness uint8
	// bursts says that a child which a step has launched makes the next few steps, and
	// its parent the one after.
	bursts bool

	preferred     *walk.Instance
	child, parent *walk.Instance
	burstLeft     int
	known         int32 // how many instances there were before the last step
}

var schedulingMix = [...]scheduling{{}, {}, {}, {}, {stickiness: 208}, {stickiness: 250}, {bursts: true}, {bursts: true, stickiness: 208}}

// maxBurst is the most steps that a new child makes in a row.
const maxBurst = 12

// prefer may name the instance that Pick tries first.
func (r *Random) prefer(w *walk.Walker) {
	if r.left > 0 && r.preferred != nil { // Overlap has chosen
		return
	}
	if r.bursts {
		for ; w.Instance(r.known) != nil; r.known++ {
			if in := w.Instance(r.known); w.Last != nil && in != w.Last && in.Place() >= 0 {
				r.child, r.parent, r.burstLeft = in, w.Last, 1+r.rng.intN(maxBurst)
			}
		}
		r.burstLeft--
		if r.burstLeft >= 0 && r.child.Place() >= 0 {
			r.preferred = r.child
			return
		} else if r.parent != nil {
			r.preferred, r.parent, r.burstLeft = r.parent, nil, 0
			return
		}
	}
	if r.stickiness > 0 && uint8(r.rng.Uint64()) < r.stickiness {
		r.preferred = w.Last
	}
}

// Pick implements walk.Picker.
func (r *Random) Pick(n int) int {
	if in := r.preferred; in != nil {
		r.preferred = nil
		if place := in.Place(); place >= 0 && place < n {
			return place
		}
	}
	return r.rng.intN(n)
}
