//go:build race

package walk

import "runtime"

const raceEnabled = true

// raceReports returns the number of races that the process has reported.
func raceReports() int { return runtime.RaceErrors() }
