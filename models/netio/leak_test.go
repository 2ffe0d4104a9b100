//go:build unix

package netio_test

import (
	"cmp"
	"net"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// With MBT_TESTS=50000 this is a soak, which also shows that the ports last.
func TestNoLeaks(t *testing.T) {
	tests, err := strconv.Atoi(cmp.Or(os.Getenv("MBT_TESTS"), "200"))
	if err != nil {
		t.Fatalf("MBT_TESTS: %v", err)
	}
	t.Run("tcp", func(t *testing.T) { checkLeaks(t, netio.ListenTCP, tests) })
	t.Run("unix", func(t *testing.T) { checkLeaks(t, listenUnix, tests) })
}

func checkLeaks(t *testing.T, listen func(*mbt.T) (net.Listener, error), tests int) {
	// The collector closes a forgotten socket, which would hide the leak; so each
	// stays reachable until it has been counted.
	var sockets []any
	m := netio.ListenerModel(func(t *mbt.T) (net.Listener, error) {
		l, err := listen(t)
		if err != nil {
			return nil, err
		}
		sockets = append(sockets, l)
		return wrapping{l.(acceptor), func(c socket) net.Conn {
			sockets = append(sockets, c)
			return c
		}}, nil
	}, func(network, address string) (net.Conn, error) {
		c, err := net.Dial(network, address)
		sockets = append(sockets, c)
		return c, err
	})

	descriptors, goroutines := openDescriptors(t), runtime.NumGoroutine()
	result := explore(t, m, mbt.Tests(tests))
	for _, f := range result.Failures {
		t.Error(f)
	}
	// A goroutine that has signalled its end may not have exited yet.
	for start := time.Now(); runtime.NumGoroutine() > goroutines && time.Since(start) < 5*time.Second; {
		runtime.Gosched()
	}
	descriptorsAfter, goroutinesAfter := openDescriptors(t), runtime.NumGoroutine()
	t.Logf("%d tests, %d steps, %d sockets; descriptors %d then %d, goroutines %d then %d",
		result.Tests, result.Steps, len(sockets), descriptors, descriptorsAfter, goroutines, goroutinesAfter)
	if descriptorsAfter > descriptors || goroutinesAfter > goroutines {
		t.Error("the run left descriptors or goroutines behind")
	}
	runtime.KeepAlive(sockets)
}

// openDescriptors opens a file itself, so the runtime's poller is in every count.
func openDescriptors(t *testing.T) int {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		t.Skipf("cannot count descriptors: %v", err)
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(0)
	if err != nil {
		t.Fatal(err)
	}
	return len(names)
}
