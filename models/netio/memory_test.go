package netio_test

import (
	"net"
	"os"
	"sync"
	"time"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

type listenerBug int

const (
	noListenerBug listenerBug = iota
	closeWakesOne
	dialWakesNone
	deadlineWakesNone
)

// A memoryListener hands out pipes, and has at most one bug.
type memoryListener struct {
	mu       sync.Mutex
	changed  sync.Cond
	waiting  []net.Conn
	deadline time.Time
	timer    *time.Timer
	closed   bool
	bug      listenerBug
}

// withMemoryListener returns a model that is for one worker, since dial uses the latest listener.
func withMemoryListener(bug listenerBug) mbt.Runnable {
	var l *memoryListener
	return netio.BlockingListenerModel(func(*mbt.T) (net.Listener, error) {
		l = &memoryListener{bug: bug}
		l.changed.L = &l.mu
		return l, nil
	}, func(_, _ string) (net.Conn, error) { return l.dial(), nil })
}

func (*memoryListener) Addr() net.Addr { return &net.UnixAddr{Net: "memory"} }

func (l *memoryListener) Accept() (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		switch {
		case l.closed:
			return nil, net.ErrClosed
		case !l.deadline.IsZero() && time.Until(l.deadline) <= 0:
			return nil, os.ErrDeadlineExceeded
		case len(l.waiting) > 0:
			conn := l.waiting[0]
			l.waiting = l.waiting[1:]
			return conn, nil
		}
		l.changed.Wait()
	}
}

func (l *memoryListener) dial() net.Conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	client, server := net.Pipe()
	l.waiting = append(l.waiting, server)
	if l.bug != dialWakesNone {
		l.changed.Broadcast()
	}
	return client
}

func (l *memoryListener) SetDeadline(at time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deadline = at
	if l.timer != nil {
		l.timer.Stop()
	}
	if !at.IsZero() && l.bug != deadlineWakesNone {
		l.timer = time.AfterFunc(time.Until(at), func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.changed.Broadcast()
		})
	}
	return nil
}

func (l *memoryListener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	if l.bug == closeWakesOne {
		l.changed.Signal()
	} else {
		l.changed.Broadcast()
	}
	return nil
}
