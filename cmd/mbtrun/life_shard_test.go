//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/tool/campaign"
	"github.com/gombat/gombat/mbt"
)

// lifeTests is the budget of each of the two runs: two whole batches and a short one.
const lifeTests = 2*search.BatchUnit + 50

// A shardFolder is the folder of one shard, and what is known of it.
type shardFolder struct {
	*life
	name         string
	index, count int

	begun, complete bool
	// tests and failures are the most that its checkpoint has been seen to hold.
	tests    int64
	failures int
}

func (s *shardFolder) String() string { return s.name }

func (s *shardFolder) path() string { return filepath.Join(s.dir, s.name) }

func (s *shardFolder) command(flags ...string) *exec.Cmd {
	args := []string{"run", "--built", filepath.Join(shared, "sample"), "--run", "^TestLife$", "--seed", "1", "--tests", fmt.Sprint(lifeTests), "--step-timeout", "0", "--out", s.name}
	if s.count > 1 {
		args = append(args, "--shard", fmt.Sprint(s.index, "/", s.count))
	}
	return s.life.command(append(args, flags...)...)
}

func (s *shardFolder) resume(t *mbt.T) *exec.Cmd {
	return s.command("--resume", "--workers", fmt.Sprint(t.Int("workers", 1, 3)))
}

// check looks at the checkpoint, which it may do at any moment.
func (s *shardFolder) check(t *mbt.T) {
	state, err := campaign.Load(s.path())
	require.NoError(t, err)
	require.Equal(t, s.begun, state != nil, "is there a checkpoint?")
	if state == nil {
		return
	}
	failures := len(state.Runs[0].Failures()) + len(state.Runs[1].Failures())
	require.GreaterOrEqual(t, testsIn(state), s.tests, "tests were lost")
	require.GreaterOrEqual(t, failures, s.failures, "failures were lost")
	require.True(t, state.Complete || !s.complete, "it was complete before")
	s.tests, s.failures, s.complete = testsIn(state), failures, state.Complete
}

// finished checks the folder of an mbtrun that was left to get to its end.
func (s *shardFolder) finished(t *mbt.T, status int) {
	s.begun = true
	s.check(t)
	require.True(t, s.complete)
	mbt.Equal(t, "exit status", status, min(s.failures, failed))
	checkReports(t, s.path(), mustLoad(t, s.path()))
	if s.count == 1 {
		mbt.Equal(t, "results", resultsIn(t, s.path()), s.plain)
	}
}

func (s *shardFolder) finish(t *mbt.T) { s.finished(t, expect(t, s.resume(t), passed, failed)) }

// hold resumes the shard, and returns once its workers are held up, or it has ended first.
func (s *shardFolder) hold(t *mbt.T) *heldCommand {
	// The listing takes the first ticket. Each start of a worker, test and replay takes another.
	tickets := t.Int("tickets", 1, 4*lifeTests/s.count)
	h := startHeld(t, s.resume(t), tickets)
	s.begun = true
	s.check(t)
	return h
}

func (s *shardFolder) interrupt(t *mbt.T) {
	h := s.hold(t)
	// A worker that goes on suspends its batch. One that does not is killed.
	h.signal(mbt.Pick(t, "signal", []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}))
	if !t.Maybe("stuck", 0.2) {
		h.release(t, true)
	}
	if status := h.wait(t, interrupted, passed, failed); status != interrupted {
		s.finished(t, status) // the signal came too late
	} else {
		checkReports(t, s.path(), mustLoad(t, s.path()))
	}
}

func (s *shardFolder) kill(t *mbt.T) {
	h := s.hold(t)
	if t.Bool("after a checkpoint") {
		before := mustLoad(t, s.path()).Elapsed
		eventually(t, "a checkpoint", func() bool { return h.ended() || mustLoad(t, s.path()).Elapsed > before })
		s.check(t)
	}
	// The delay only varies what the kill meets. The checks hold for any moment.
	if delay := t.Int("ms later", 0, 200); delay > 0 {
		h.release(t, false)
		time.Sleep(time.Duration(delay) * time.Millisecond)
	}
	h.signal(syscall.SIGKILL)
	if status := h.wait(t, killed, passed, failed); status != killed {
		s.finished(t, status)
	}
	h.awaitEndOfWorker(t)
}

func (s *shardFolder) killWorker(t *mbt.T) {
	h := s.hold(t)
	if !h.ended() {
		require.NoError(t, syscall.Kill(h.worker, syscall.SIGKILL))
	}
	h.release(t, false)
	s.finished(t, h.wait(t, passed, failed))
}

// stopWhileListing must leave the folder as it was, which check sees to.
func (s *shardFolder) stopWhileListing(t *mbt.T) {
	h := startHeld(t, s.resume(t), 0)
	if t.Bool("kill") {
		h.signal(syscall.SIGKILL)
		h.wait(t, killed)
	} else {
		h.signal(syscall.SIGINT)
		h.wait(t, interrupted)
	}
	h.awaitEndOfWorker(t)
}
