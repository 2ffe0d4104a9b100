//go:build unix

package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/host/worker"
	"github.com/gombat/gombat/internal/tool/suite"
)

// TestMain makes this binary, when it is started as a worker, one that freezes in test 7.
func TestMain(m *testing.M) {
	config := worker.Config()
	if config == nil {
		os.Exit(m.Run())
	}
	journal, err := wire.OpenJournal(config.Journal)
	if err != nil || journal.Restart(7) != nil {
		panic("no journal")
	}
	fmt.Print("last words")
	_ = json.NewEncoder(os.NewFile(config.Out, "replies")).Encode(wire.Reply{Hello: &wire.Hello{ZeroCounts: &tally.Counts{}}})
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	time.Sleep(time.Hour)
}

func TestFrozenProcessIsATimeout(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	w := &Worker{Target: &Target{Package: &suite.Package{Binary: self}}, Journal: filepath.Join(t.TempDir(), "journal"), beat: time.Millisecond}
	for waited, request := range map[string]wire.Request{
		"60ms": {Search: &wire.Search{}},
		"6ms":  {Replay: &wire.Replay{Trace: &trace.Trace{}, ShortTimeout: true}},
	} {
		_, crash, err := w.Call(t.Context(), request)
		require.NoError(t, err)
		require.NotNil(t, crash)
		assert.Equal(t, tb.Failure{Identity: tb.Identity{Kind: tb.Timeout}, Hung: true, Message: "hung: the whole process stood still for " + waited}, crash.Failure)
		assert.EqualValues(t, 7, crash.Test)
		assert.Equal(t, "last words", crash.Output)
		assert.False(t, crash.Terminated, "mbtrun's own kill is not one from outside")
		assert.Nil(t, w.p)
	}
}

func TestHeartbeatsKeepASlowProcessAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &process{requests: json.NewEncoder(io.Discard), replies: make(chan wire.Reply)}
		go func() {
			for range 10 {
				time.Sleep((frozenBeats - 2) * wire.Heartbeat)
				p.replies <- wire.Reply{}
			}
			p.replies <- wire.Reply{Err: "at last"}
		}()
		_, _, err := (&Worker{p: p}).Call(context.Background(), wire.Request{Search: &wire.Search{}})
		assert.EqualError(t, err, "at last")
	})
}

func TestRemindersNameWhatIsAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		answers := [][]string{{"TestA", "TestB"}, nil}
		stop := remind(zerolog.New(&log), &suite.Package{ImportPath: "p"}, &tail{data: []byte("dialling\n")}, func() []string {
			defer func() { answers = answers[1:] }()
			return answers[0]
		})
		time.Sleep(time.Minute)
		stop()
		time.Sleep(time.Hour)
		assert.Regexp(t, `^.*"package":"p","waited":"10s","output":"dialling".*waiting for TestA, TestB to call mbt.Run.*\n.*"30s".*waiting for the tests to end.*\n$`, log.String())
	})
}
