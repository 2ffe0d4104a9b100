//go:build demo

package netio

import (
	"net"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// TestAllFlaws runs the listener model with four flaws at once, for
// benchmarks/campaign/curves. The dead end is left out: another flaw is a way out of it.
func TestAllFlaws(t *testing.T) {
	m := ListenerModel(ListenTCP, net.Dial).(model)
	for _, flaw := range flaws[:4] {
		flaw.add(m)
	}
	mbt.Run(t, m)
}
