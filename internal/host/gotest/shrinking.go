package gotest

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
)

const (
	// defaultShrinkTime is about as long as a person waits for go test.
	defaultShrinkTime = 30 * time.Second
	// A failure is announced once its shrinking has taken announceAfter. Most are reported in full
	// before then. After that, there is a line for each progressInterval.
	announceAfter, progressInterval = time.Second, 5 * time.Second
)

// unfinishedAdvice follows a failure whose shrinking was cut short.
const unfinishedAdvice = "The next run shrinks it further. For more time in one run, raise MBT_SHRINK_TIME or -timeout.\n"

// shrink shrinks a finding and saves it. If time runs out, the file also says which candidates have
// been tried, so that the next run does not begin with them again.
func (s *session) shrink(ctx context.Context, f *runner.Finding, deadline time.Time) {
	var status atomic.Pointer[string]
	how := &runner.Shrinking{Deadline: deadline, Rejected: readRejected(f.File), Progress: func(shortest *trace.Trace, replays int) {
		size := text.Count(shortest.LastStep(), "step")
		if shortest.Property {
			size = text.Count(shortest.CountChoices(), "choice")
		}
		status.Store(new(fmt.Sprintf("still shrinking: %s after %s", size, text.Count(replays, "replay"))))
	}}
	done, printed := make(chan struct{}), make(chan struct{})
	announcement := fmt.Sprintf("FAIL: %s: %s; shrinking it for up to %v", f.Pos.Short(), f.Headline(), s.ShrinkTime)
	go func() {
		defer close(printed)
		s.printProgress(announcement, &status, done)
	}()
	s.Minimize(ctx, f, how)
	close(done)
	<-printed
	if f.Unfinished {
		s.keep(f, store.Unshrunk, rejectedComment(how.Rejected)...)
	} else {
		s.keep(f, ".yaml")
	}
}

// printProgress prints on standard error until done is closed, since go test holds the log back.
func (s *session) printProgress(announcement string, status *atomic.Pointer[string], done <-chan struct{}) {
	for line, wait := &announcement, announceAfter; ; line, wait = nil, progressInterval {
		select {
		case <-done:
			return
		case <-time.After(wait):
		}
		if line == nil {
			line = status.Load()
		}
		if line != nil {
			s.print(*line)
		}
	}
}

const rejectedPrefix = "tried while shrinking: "

var rejectedLine = regexp.MustCompile(`(?m)^# ` + rejectedPrefix + `(\S+)`)

// rejectedComment returns the lines of a comment that holds some fingerprints.
func rejectedComment(fingerprints []uint64) []string {
	if len(fingerprints) == 0 {
		return nil
	}
	var data []byte
	for _, f := range fingerprints {
		data = binary.BigEndian.AppendUint64(data, f)
	}
	return []string{rejectedPrefix + base64.StdEncoding.EncodeToString(data)}
}

// readRejected returns the fingerprints in a file's comment. If they cannot be read, that costs only time.
func readRejected(path string) (fingerprints []uint64) {
	if !strings.HasSuffix(path, store.Unshrunk) {
		return nil
	}
	file, _ := os.ReadFile(path)
	if match := rejectedLine.FindSubmatch(file); match != nil {
		data, _ := base64.StdEncoding.AppendDecode(nil, match[1])
		for ; len(data) >= 8; data = data[8:] {
			fingerprints = append(fingerprints, binary.BigEndian.Uint64(data))
		}
	}
	return fingerprints
}
