package collections

import (
	"container/ring"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestRing(t *testing.T) { mbt.Run(t, ringModel(stdRing()), mbt.FailOnWarnings()) }

func TestRingFaults(t *testing.T) {
	unsigned, noWrap, wrongResult, capped := stdRing(), stdRing(), stdRing(), stdRing()
	unsigned.Move = func(r *ring.Ring, n int) *ring.Ring { return r.Move(max(n, -n)) }
	noWrap.Unlink = func(r *ring.Ring, n int) *ring.Ring { return r.Unlink(min(n, r.Len()-1)) }
	wrongResult.Link = func(r, s *ring.Ring) *ring.Ring {
		if next := r.Link(s); next != r {
			return next
		}
		return s
	}
	capped.Len = func(r *ring.Ring) int { return min(r.Len(), 8) }

	checkCaught(t, []fault{
		{"Move ignores the sign", ringModel(unsigned), "seq"},
		{"Unlink does not wrap round", ringModel(noWrap), "cut"},
		{"Link to a single element returns its argument", ringModel(wrongResult), "former next"},
		{"Len stops at 8", ringModel(capped), "len"},
	})
}
