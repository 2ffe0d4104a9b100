package netio_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// In a test, call mbt.Run(t, model) in place of Explore.
func ExampleListenerModel() {
	// Embedding net.Listener hides SetDeadline, as most wrappers do.
	type wrapper struct{ net.Listener }
	listen := func(t *mbt.T) (net.Listener, error) {
		inner, err := netio.ListenTCP(t)
		return wrapper{inner}, err
	}
	model := netio.ListenerModel(listen, net.Dial)

	result, err := mbt.Explore(context.Background(), model, mbt.Tests(100), mbt.Disable("set accept deadline"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tests, "tests,", len(result.Failures), "failures")
	// Output: 100 tests, 0 failures
}

func ExampleConnModel() {
	// Embedding net.Conn hides CloseWrite, and the model notices.
	type wrapper struct{ net.Conn }
	connect := func(t *mbt.T) (a, b net.Conn, err error) {
		l, err := netio.ListenTCP(t)
		if err != nil {
			return nil, nil, err
		}
		a, err = net.Dial("tcp", l.Addr().String())
		if err != nil {
			return nil, nil, err
		}
		b, err = l.Accept()
		return wrapper{a}, b, err
	}

	result, err := mbt.Explore(context.Background(), netio.ConnModel(connect), mbt.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	failure := result.Failures[0]
	for _, step := range failure.Trace.Steps {
		fmt.Println(step.Transition)
	}
	fmt.Println(failure.Message)
	// Output:
	// connect
	// close write
	// netio_test.wrapper has no method CloseWrite; if that is intended, pass mbt.Disable("close write")
}

// In a test, call mbt.Run(t, model, mbt.Synctest()) in place of Explore.
func ExampleBlockingConnModel() {
	model := netio.BlockingConnModel(func(*mbt.T) (a, b net.Conn, err error) {
		a, b = net.Pipe()
		return a, b, nil
	})

	result, err := mbt.Explore(context.Background(), model, mbt.Tests(20))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tests, "tests,", len(result.Failures), "failures")
	// Output: 20 tests, 0 failures
}

func ExampleBlockingListenerModel() {
	model := netio.BlockingListenerModel(netio.ListenTCP, net.Dial)

	result, err := mbt.Explore(context.Background(), model, mbt.Tests(20))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tests, "tests,", len(result.Failures), "failures")
	// Output: 20 tests, 0 failures
}
