package remote

import (
	"strings"
	"sync"

	"github.com/gombat/gombat/internal/host/wire"
)

const (
	// maxTail is how much of a process's output is kept while it runs. It must hold the
	// stacks that a crash prints after its cause.
	maxTail = 1 << 20
	// maxOutput is how much is kept with a failure.
	maxOutput = 16 << 10
)

// A tail is a writer that keeps the end of what it is given.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*maxTail {
		t.data = append(t.data[:0], t.data[len(t.data)-maxTail:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}

func (t *tail) last(n int) string { return lastBytes(t.String(), n) }

func (t *tail) ofReplay() string { return replayOutput(t.String()) }

// afterReplays returns the end of what was printed after the last marked replay.
func (t *tail) afterReplays() string {
	parts := strings.Split(t.String(), wire.OutputEnds)
	return lastBytes(parts[len(parts)-1], maxOutput)
}

// replayOutput returns the end of what was printed in the last marked replay or, if
// nothing is marked, of all.
func replayOutput(text string) string {
	if i := strings.LastIndex(text, wire.OutputBegins); i >= 0 {
		text = text[i+len(wire.OutputBegins):]
	}
	text, _, _ = strings.Cut(text, wire.OutputEnds)
	return lastBytes(text, maxOutput)
}

func lastBytes(text string, n int) string {
	text = strings.TrimSpace(text)
	if len(text) > n {
		text = "…" + strings.ToValidUTF8(text[len(text)-n:], "")
	}
	return text
}
