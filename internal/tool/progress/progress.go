// Package progress shows a running campaign: as a bar on a terminal, and otherwise as
// occasional lines of log.
package progress

import (
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gombat/gombat/internal/tool/campaign"
)

const (
	// The interval between log lines grows from the first to the longest, so that a campaign of
	// several days does not fill a disk.
	firstInterval, longestInterval = 5 * time.Second, 10 * time.Minute
	// rateWindow is about the time over which steps a second are measured.
	rateWindow = 4 * time.Second
)

// A Screen is where a campaign's log and progress go.
type Screen struct {
	Log zerolog.Logger

	mu       sync.Mutex
	out      *os.File
	terminal bool
	bar      *progressbar.ProgressBar // nil until there is progress to show
	width    int                      // of the terminal, when the bar was made

	interval time.Duration
	due      time.Time
	recent   []campaign.Progress // those within the rate's window
}

// New returns a screen on a file.
func New(out *os.File, json bool) *Screen {
	s := &Screen{out: out, terminal: !json && term.IsTerminal(int(out.Fd())), interval: firstInterval}
	var w io.Writer = s
	if !json {
		w = zerolog.ConsoleWriter{Out: s, NoColor: !s.terminal, TimeFormat: time.TimeOnly}
	}
	s.Log = zerolog.New(w).With().Timestamp().Logger()
	return s
}

// Write clears the bar and writes a line of log. The next call of Progress draws the bar again.
func (s *Screen) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clear()
	return s.out.Write(line)
}

func (s *Screen) clear() {
	if s.bar != nil {
		_ = s.bar.Clear() // a display that cannot be written to must not end a campaign
	}
}

// Close removes the bar.
func (s *Screen) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clear()
	s.bar = nil
}

// Progress shows how far the campaign has come. Calls must not overlap.
func (s *Screen) Progress(p campaign.Progress) {
	s.recent = append(s.recent, p)
	for p.Elapsed-s.recent[0].Elapsed > rateWindow {
		s.recent = s.recent[1:]
	}
	rate := float64(p.Steps-s.recent[0].Steps) / max((p.Elapsed-s.recent[0].Elapsed).Seconds(), 1e-3)
	left := "?"
	if p.Done > 0 {
		left = (time.Duration(min(math.Ceil(p.Elapsed.Seconds()*(1-p.Done)/p.Done), 1e9)) * time.Second).String()
	}
	if s.terminal {
		s.draw(p, rate, left)
	} else if now := time.Now(); s.due.IsZero() {
		s.due = now.Add(s.interval)
	} else if now.After(s.due) {
		s.interval = min(s.interval*3/2, longestInterval)
		s.due = now.Add(s.interval)
		entry := s.Log.Info().Int64("tests", p.Tests)
		if !p.OnlyProperties {
			entry = entry.Int64("steps", p.Steps).Int64("stepsPerSecond", int64(rate)).Int("coverage", int(p.Coverage))
		}
		entry.Int("failures", p.Failures).Str("left", left).Msg("progress")
	}
}
