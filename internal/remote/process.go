// Package remote is mbtrun's side of a worker: it lists a test binary's runs, starts a
// process for one, talks to it, and makes a failure of its death.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/child"
	"github.com/gombat/gombat/internal/gotest"
	"github.com/gombat/gombat/internal/suite"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/wire"
)

const (
	// frozenBeats is how many heartbeats a worker may miss before it is taken for frozen.
	frozenBeats = 60
	// hurryTime is how long a worker gets to answer once the campaign is interrupted.
	hurryTime = time.Second
	// exitTime is how long a worker gets for its test's cleanups and TestMain's.
	exitTime, interruptedExitTime = 30 * time.Second, time.Second
)

// A Target is a run that workers can be started for.
type Target struct {
	Package *suite.Package
	Orders  wire.Orders
	// Flags are given to the test binary.
	Flags []string
}

// A Worker serves a target. It starts a process when it needs one, and so goes on after
// one has died. It is for one goroutine.
type Worker struct {
	Target *Target
	// Journal is a file of the worker's own.
	Journal string
	// StartTime is how long its last process took to get ready.
	StartTime time.Duration

	p       *process
	printed *tail // by the last process
}

type process struct {
	cmd      *exec.Cmd
	requests *json.Encoder
	replies  chan wire.Reply // closed once the process has ended and its output is in
	output   *tail
	hello    wire.Hello
	temp     string
}

func command(ctx context.Context, pkg *suite.Package, pattern string) (*exec.Cmd, *tail) {
	cmd := exec.CommandContext(ctx, pkg.Binary, "-test.run="+pattern, "-test.timeout=0")
	child.Bind(cmd)
	output := &tail{}
	cmd.Dir, cmd.Stdout, cmd.Stderr = pkg.Dir, output, output
	return cmd, output
}

func giveOrders(cmd *exec.Cmd, orders wire.Orders) error {
	orders.Parent = os.Getpid()
	encoded, err := json.Marshal(orders)
	// A race must end the process at once, to be laid at the door of the right step.
	cmd.Env = append(cmd.Environ(), wire.Env+"="+string(encoded), "GORACE="+os.Getenv("GORACE")+" halt_on_error=1 atexit_sleep_ms=0")
	return err
}

func (w *Worker) start(ctx context.Context) error {
	began := time.Now()
	cmd, output := command(context.WithoutCancel(ctx), w.Target.Package, gotest.Pattern(w.Target.Orders.Call.Test))
	cmd.Args = append(cmd.Args, w.Target.Flags...)
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, theirIn.Close(), ourOut.Close())
	}
	orders := w.Target.Orders
	orders.Journal = w.Journal
	var inErr, outErr error
	orders.In, inErr = child.Inherit(cmd, theirIn)
	orders.Out, outErr = child.Inherit(cmd, theirOut)
	// A process that dies runs no cleanups, so it gets a temporary folder that can go with
	// it. One under --out might make the path of a Unix socket too long.
	temp, tempErr := os.MkdirTemp("", "mbt")
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp, "TMP="+temp)
	if err = errors.Join(inErr, outErr, tempErr, giveOrders(cmd, orders)); err == nil {
		err = cmd.Start()
	}
	if err = errors.Join(err, theirIn.Close(), theirOut.Close()); err != nil {
		return errors.Join(err, ourIn.Close(), ourOut.Close(), os.RemoveAll(temp))
	}
	p := &process{cmd: cmd, requests: json.NewEncoder(ourOut), replies: make(chan wire.Reply), output: output, temp: temp}
	go p.attend(ourIn, ourOut)
	w.p, w.printed = p, output
	// TestMain may take any time, so only an interruption ends the wait.
	select {
	case reply, alive := <-p.replies:
		if !alive {
			w.p = nil
			return fmt.Errorf("%s ended (%v) before it called mbt.Run, which it did when it was listed:\n%s", w.Target.Orders.Call.Test, cmd.ProcessState, output.last(maxOutput))
		}
		if reply.Hello == nil || reply.Hello.NoCounts == nil {
			w.Kill()
			return errors.New(cmp.Or(reply.Err, garbled(errors.New("it is no greeting")).Error()))
		}
		p.hello, w.StartTime = *reply.Hello, time.Since(began)
		return nil
	case <-ctx.Done():
		w.Kill()
		return ctx.Err()
	}
}

// Models returns the target's model and the children that it declares, and runs no test.
func (w *Worker) Models(ctx context.Context) (*tally.Counts, error) {
	if err := w.start(ctx); err != nil {
		return nil, err
	}
	defer w.Close(ctx)
	return w.p.hello.NoCounts, nil
}

func garbled(err error) error {
	return fmt.Errorf("a worker's reply makes no sense: %w; does the code under test write to a file descriptor that it did not open?", err)
}

// attend passes replies on until the process ends.
func (p *process) attend(in, out *os.File) {
	var reading sync.WaitGroup
	reading.Go(func() {
		for decoder := json.NewDecoder(in); ; {
			var r wire.Reply
			if err := decoder.Decode(&r); err != nil {
				// A reply that is cut short is one of the ways to die, which shows elsewhere.
				if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, os.ErrClosed) {
					p.replies <- wire.Reply{Err: garbled(err).Error()}
				}
				return
			}
			p.replies <- r
		}
	})
	_ = p.cmd.Wait() // ProcessState has the outcome
	_ = child.Kill(p.cmd)
	// What it said last is still in the pipe, whose other end its children may hold.
	closing := time.AfterFunc(time.Second, func() { _ = in.Close() })
	reading.Wait()
	closing.Stop()
	_, _ = in.Close(), out.Close()
	_ = os.RemoveAll(p.temp) // what the SUT has made undeletable must not end a campaign
	close(p.replies)
}

// Call sends a request. If the process dies of it, it returns a death in place of the
// reply. When ctx ends, it asks the worker to hurry, and soon gives up.
func (w *Worker) Call(ctx context.Context, r wire.Request) (*wire.Reply, *Death, error) {
	if w.p == nil {
		if err := w.start(ctx); err != nil {
			return nil, nil, err
		}
	}
	p := w.p
	_ = p.requests.Encode(r) // if this fails, the process has died, which shows below
	beats := time.NewTicker(wire.Heartbeat)
	defer beats.Stop()
	var patience <-chan time.Time
	for interrupted, missed := ctx.Done(), 0; ; {
		select {
		case reply, alive := <-p.replies:
			switch missed = 0; {
			case !alive:
				w.p = nil
				return w.mourn(ctx, p, r.Careful, false)
			case reply.Err != "":
				return nil, nil, errors.New(reply.Err)
			case reply != wire.Reply{}:
				if err := reply.Check(&r); err != nil {
					return nil, nil, garbled(err)
				}
				if w.relocate(&reply); reply.Spoilt {
					w.Kill()
				}
				return &reply, nil, nil
			}
		case <-beats.C:
			if missed++; missed == frozenBeats {
				w.Kill()
				return w.mourn(ctx, p, r.Careful, true)
			}
		case <-interrupted:
			_ = p.requests.Encode(wire.Request{Hurry: true})
			interrupted, patience = nil, time.After(hurryTime)
		case <-patience:
			w.Kill()
			return nil, nil, ctx.Err()
		}
	}
}

// Kill ends the process, if there is one, at once.
func (w *Worker) Kill() {
	if w.p != nil {
		_ = child.Kill(w.p.cmd) // it may have ended already
		for range w.p.replies {
		}
		w.p = nil
	}
}

// Close lets the process, if there is one, finish its test and end.
func (w *Worker) Close(ctx context.Context) {
	p := w.p
	if p == nil {
		return
	}
	defer w.Kill()
	_ = p.requests.Encode(wire.Request{})
	for interrupted, patience := ctx.Done(), time.After(exitTime); ; {
		select {
		case _, alive := <-p.replies:
			if !alive {
				w.p = nil
				return
			}
		case <-interrupted:
			interrupted, patience = nil, time.After(interruptedExitTime)
		case <-patience:
			return
		}
	}
}

// Output ends the process, and returns the end of what it printed during its last
// replay that recorded all.
func (w *Worker) Output(ctx context.Context) string {
	w.Close(ctx)
	return w.printed.ofReplay()
}
