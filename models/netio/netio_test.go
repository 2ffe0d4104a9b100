package netio_test

import (
	"net"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/gombat/gombat/coverage"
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

// socketPair connects two Unix sockets, for ConnModel.
func socketPair(t *mbt.T) (a, b net.Conn, err error) {
	l, err := listenUnix(t)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = l.Close() }()
	a, err = net.Dial("unix", l.Addr().String())
	if err != nil {
		return nil, nil, err
	}
	b, err = l.Accept()
	return a, b, err
}

func explore(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	result, err := mbt.Explore(t.Context(), m, append([]mbt.Option{mbt.Seed(1)}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantClean(t *testing.T, result *mbt.Result) {
	t.Helper()
	for _, f := range result.Failures {
		t.Error(f)
	}
	for _, w := range result.Coverage.Warnings() {
		t.Error(w)
	}
}

func TestConnModel(t *testing.T) {
	wantClean(t, explore(t, netio.ConnModel(socketPair), mbt.Tests(100)))
}

// The two networks answer a closed peer differently, so a guard that saw the
// answer would set their walks apart.
func TestStepsDependOnlyOnTheSeed(t *testing.T) {
	tcp := explore(t, netio.ListenerModel(netio.ListenTCP, net.Dial), mbt.Tests(200))
	unix := explore(t, netio.ListenerModel(listenUnix, net.Dial), mbt.Tests(200))
	wantClean(t, tcp)
	wantClean(t, unix)
	if tcp.Steps != unix.Steps || !reflect.DeepEqual(tcp.Coverage.Items(coverage.Pairs), unix.Coverage.Items(coverage.Pairs)) {
		t.Errorf("the walks differ: %d steps on TCP, %d on Unix sockets", tcp.Steps, unix.Steps)
	}
}
