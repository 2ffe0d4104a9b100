package netio_test

import (
	"net"
	"path/filepath"
	"testing"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// budget leaves, even under -short, enough tests for every guard to go both ways.
const budget = 1000

func TestTCP(t *testing.T) {
	mbt.Run(t, netio.ListenerModel(netio.ListenTCP, net.Dial), mbt.Tests(budget), mbt.FailOnWarnings())
}

func TestUnix(t *testing.T) {
	mbt.Run(t, netio.ListenerModel(listenUnix, net.Dial), mbt.Tests(budget), mbt.FailOnWarnings())
}

func listenUnix(t *mbt.T) (net.Listener, error) {
	return net.Listen("unix", filepath.Join(t.TempDir(), "socket"))
}
