package netio_test

import (
	"net"
	"testing"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

func TestListenTCPUsesFewPorts(t *testing.T) {
	addresses := map[string]bool{}
	m := netio.ListenerModel(netio.ListenTCP, func(network, address string) (net.Conn, error) {
		addresses[address] = true
		return net.Dial(network, address)
	})
	wantClean(t, explore(t, m, mbt.Tests(100)))
	// Not just one: another process may take the port between two tests.
	if len(addresses) > 10 {
		t.Errorf("100 tests used %d ports", len(addresses))
	}
}

func TestListenTCPAvoidsATakenPort(t *testing.T) {
	var first, second net.Addr
	listenOnce := func(addr *net.Addr) {
		m := netio.ListenerModel(func(t *mbt.T) (net.Listener, error) {
			l, err := netio.ListenTCP(t)
			if err == nil {
				*addr = l.Addr()
			}
			return l, err
		}, net.Dial)
		if failures := explore(t, m, mbt.Tests(1)).Failures; len(failures) > 0 {
			t.Fatal(failures)
		}
	}
	listenOnce(&first)
	squatter, err := net.Listen("tcp", first.String())
	if err != nil {
		t.Skipf("cannot take the port: %v", err)
	}
	defer func() { _ = squatter.Close() }()
	listenOnce(&second)
	if first.String() == second.String() {
		t.Errorf("listened on %v, which is taken", second)
	}
}
