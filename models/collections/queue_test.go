package collections

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func runQueue(t *testing.T, m mbt.Runnable) {
	t.Helper()
	runConcurrent(t, m, mbt.Synctest())
}

func TestChannel(t *testing.T)        { runQueue(t, QueueModel(channelOps())) }
func TestCondQueue(t *testing.T)      { runQueue(t, QueueModel(condQueueOps(noQueueBug))) }
func TestStoppableQueue(t *testing.T) { runQueue(t, QueueModel(stoppableOps(true))) }

func TestChannelInRealTime(t *testing.T) {
	runConcurrent(t, QueueModel(channelOps()))
}

// queueFaultEnv names the entry of queueFaults that a child process is to run.
const queueFaultEnv = "COLLECTIONS_QUEUE_FAULT"

var queueFaults = map[string]struct {
	model   mbt.Runnable
	pattern string
}{
	"Put wakes a taker only if the queue was empty": {QueueModel(condQueueOps(wakesOnlyIfEmpty)), `"take" stays blocked`},
	"Take wakes no putter":                          {QueueModel(condQueueOps(wakesNoPutter)), `"put" stays blocked`},
	"Close wakes one taker":                         {QueueModel(condQueueOps(closeWakesOneTaker)), `"take" stays blocked`},
	"Close wakes one putter":                        {QueueModel(condQueueOps(closeWakesOnePutter)), `"put" stays blocked`},
	"Put does not check again after a wait":         {QueueModel(condQueueOps(waitsOnce)), "the queue is full"},
	"the newest comes out first":                    {QueueModel(condQueueOps(takesNewest)), "element: got|not linearizable"},
	"Close loses elements":                          {QueueModel(stoppableOps(false)), "set CloseDiscards|not linearizable"},
	"an unbuffered channel has a buffer":            {QueueModel(oversizedOps()), "its capacity is 0"},
	"Put sleeps on after its element is taken":      {QueueModel(forgetfulOps()), `"put" stays blocked`},
}

// Synctest needs mbt.Run, which fails its test and saves a trace file; so each fault
// is run in a process and a directory of its own.
func TestQueueContractFaults(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, f := range queueFaults {
		t.Run(name, func(t *testing.T) {
			child := exec.CommandContext(t.Context(), self, "-test.run=^TestFaultyQueueInChildProcess$", "-test.timeout=2m")
			child.Dir = t.TempDir()
			child.Env = []string{queueFaultEnv + "=" + name} // and no MBT_ override
			out, err := child.CombinedOutput()
			if child.ProcessState.ExitCode() != 1 || !regexp.MustCompile(f.pattern).Match(out) {
				t.Errorf("want a failure with %q; got %v and\n%s", f.pattern, err, out)
			}
		})
	}
}

func TestFaultyQueueInChildProcess(t *testing.T) {
	f, ok := queueFaults[os.Getenv(queueFaultEnv)]
	if !ok {
		t.Skip("TestQueueContractFaults runs this, and expects it to fail")
	}
	mbt.Run(t, f.model, mbt.Synctest(), mbt.Tests(20_000), mbt.ShrinkTime(200*time.Millisecond))
}

func TestAMalformedQueueIsRefused(t *testing.T) {
	noClose, negative := channelOps(), channelOps()
	noClose.Close, negative.Capacities = nil, []int{1, -1}
	for message, ops := range map[string]Queue[chan int, int]{"one of them is nil": noClose, "none may be negative": negative} {
		failures := explore(t, QueueModel(ops)).Failures
		if len(failures) == 0 || !strings.Contains(failures[0].Message, message) {
			t.Errorf("got %v, want a failure with %q", failures, message)
		}
	}
}
