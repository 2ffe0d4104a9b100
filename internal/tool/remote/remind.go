package remote

import (
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/suite"
)

const (
	// Reminders come ever more rarely, from the first interval to the longest.
	firstReminder, longestReminder = 10 * time.Second, 10 * time.Minute
	// maxQuoted is how much of a process's output a reminder shows, and maxNamed how many tests.
	maxQuoted, maxNamed = 300, 5
)

// remind logs now and then, until stop is called, which tests of a process have yet to call
// mbt.Run. There is no timeout, since a TestMain may rightly take any time.
func remind(log zerolog.Logger, pkg *suite.Package, output *tail, awaited func() []string) (stop func()) {
	began, done := time.Now(), make(chan struct{})
	var reminding sync.WaitGroup
	reminding.Go(func() {
		for interval := firstReminder; ; interval = min(2*interval, longestReminder) {
			select {
			case <-done:
				return
			case <-time.After(interval):
			}
			line := log.Warn().Str("package", pkg.ImportPath).Stringer("waited", time.Since(began).Round(time.Second))
			if last := output.last(maxQuoted); last != "" {
				line.Str("output", text.Printable(last))
			}
			if tests := awaited(); len(tests) > 0 {
				line.Msgf("still waiting for %s to call mbt.Run or mbt.Check; if a test or TestMain is stuck, fix it, or leave the test out with --run", text.List(tests, maxNamed))
			} else {
				line.Msg("still waiting for the tests to end; look at what follows mbt.Run in them, in their cleanups and in TestMain")
			}
		}
	})
	return func() {
		close(done)
		reminding.Wait()
	}
}
