package tb

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// Bounds on what one test may log.
const (
	maxLogs     = 100 // between two calls of TakeLogs
	maxLogBytes = 4 << 10
)

// A log holds the lines that a test has logged since the last TakeLogs. T.mu guards it.
type log struct {
	lines []string
	// lastLine is the latest line, even if lines had no room for it. It is cleared by a
	// failure, so that it explains at most one.
	lastLine string
	partial  []byte // written to Output, and not yet ended by a newline
}

// Log keeps a line for the trace of a failure.
func (t *T) Log(args ...any) {
	line := fmt.Sprintln(args...)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.flushOutput()
	t.addLine(line)
}

// Logf is Log with a format.
func (t *T) Logf(format string, args ...any) { t.Log(fmt.Sprintf(format, args...)) }

// Attr logs a key and its value.
func (t *T) Attr(key, value string) { t.Logf("%s: %s", key, value) }

func (t *T) addLine(line string) {
	line = strings.TrimSpace(line)
	if len(line) > maxLogBytes {
		line = strings.ToValidUTF8(line[:maxLogBytes], "") + "…"
	}
	t.lastLine = line
	if len(t.lines) < maxLogs {
		t.lines = append(t.lines, line)
		t.Flags.Or(Logged)
	}
}

// TakeLogs returns the lines logged since the last call.
func (t *T) TakeLogs() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := t.lines
	t.lines, t.lastLine = nil, ""
	t.Flags.And(^uint32(Logged))
	return lines
}

// takeLastLine removes the latest line from the log and returns it, or "".
func (t *T) takeLastLine() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.flushOutput()
	line := t.lastLine
	if n := len(t.lines); n > 0 && t.lines[n-1] == line {
		t.lines = t.lines[:n-1]
	}
	return line
}

// Output returns a writer to the log. As with package testing, a line that is not ended is
// held back until the next call of Log, or the end of the test.
func (t *T) Output() io.Writer { return logWriter{t} }

type logWriter struct{ t *T }

func (w logWriter) Write(p []byte) (int, error) {
	t := w.t
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range bytes.Lines(p) {
		if len(t.partial) <= maxLogBytes {
			t.partial = append(t.partial, line...)
		}
		if line[len(line)-1] == '\n' {
			t.flushOutput()
		}
	}
	return len(p), nil
}

func (t *T) flushOutput() {
	if len(t.partial) > 0 {
		t.addLine(string(t.partial))
		t.partial = t.partial[:0]
	}
}
