package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/child"
	"github.com/gombat/gombat/internal/tool/suite"
)

func command(ctx context.Context, pkg *suite.Package, pattern string) (*exec.Cmd, *tail) {
	cmd := exec.CommandContext(ctx, pkg.Binary, "-test.run="+pattern, "-test.timeout=0")
	child.Bind(cmd)
	output := &tail{}
	cmd.Dir, cmd.Stdout, cmd.Stderr = pkg.Dir, output, output
	return cmd, output
}

func setConfig(cmd *exec.Cmd, config wire.Config) error {
	config.Parent = os.Getpid()
	encoded, err := json.Marshal(config)
	// A race must end the process at once, so that it is blamed on the right step.
	cmd.Env = append(cmd.Environ(), wire.Env+"="+string(encoded), "GORACE="+os.Getenv("GORACE")+" halt_on_error=1 atexit_sleep_ms=0")
	return err
}

// start starts a process. One that is ended from outside before it is ready gets a second chance.
func (w *Worker) start(ctx context.Context) error {
	err := w.startOnce(ctx)
	if early, ok := errors.AsType[earlyExit](err); ok && child.Terminated(early.state) {
		time.Sleep(signalTime)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		w.Target.WarnTerminated()
		return w.startOnce(ctx)
	}
	return err
}

// An earlyExit is the end of a process before it has sent its Hello.
type earlyExit struct {
	test, output string
	state        *os.ProcessState
}

func (e earlyExit) Error() string {
	return fmt.Sprintf("%s ended (%v) before it called mbt.Run, which it did when it was listed:\n%s", e.test, e.state, e.output)
}

func (w *Worker) startOnce(ctx context.Context) error {
	began := time.Now()
	cmd, output := command(context.WithoutCancel(ctx), w.Target.Package, text.RunPattern(w.Target.Config.Call.Test))
	cmd.Args = append(cmd.Args, w.Target.Flags...)
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, theirIn.Close(), ourOut.Close())
	}
	config := w.Target.Config
	config.Journal = w.Journal
	var inErr, outErr error
	config.In, inErr = child.Inherit(cmd, theirIn)
	config.Out, outErr = child.Inherit(cmd, theirOut)
	p := &process{cmd: cmd, requests: json.NewEncoder(ourOut), replies: make(chan wire.Reply), output: output}
	err = errors.Join(inErr, outErr, setConfig(cmd, config))
	if err == nil {
		p.cleanup, err = child.Start(cmd)
	}
	_, _ = theirIn.Close(), theirOut.Close()
	if err != nil {
		return errors.Join(err, ourIn.Close(), ourOut.Close())
	}
	go p.forwardReplies(ourIn, ourOut)
	w.p, w.printed = p, output
	defer remind(w.Target.Log, w.Target.Package, output, func() []string { return []string{config.Call.Test} })()
	select {
	case reply, alive := <-p.replies:
		if !alive {
			w.p = nil
			return earlyExit{config.Call.Test, output.last(maxOutput), cmd.ProcessState}
		}
		if reply.Hello == nil || reply.Hello.ZeroCounts == nil {
			w.Kill()
			return errors.New(cmp.Or(reply.Err, badReply(errors.New("it does not begin with Hello")).Error()))
		}
		p.hello, w.StartTime = *reply.Hello, time.Since(began)
		return nil
	case <-ctx.Done():
		w.Kill()
		return ctx.Err()
	}
}
