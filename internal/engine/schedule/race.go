//go:build race

package schedule

import "runtime"

// The scheduler's goroutine calls synctest.Wait, so the detector knows that it comes after all that the
// others have done. The other direction is hidden. So a goroutine may read what the scheduler has written
// only by load, and write what the scheduler has read only by store.

const raceEnabled = true

func raceDisable() { runtime.RaceDisable() }
func raceEnable()  { runtime.RaceEnable() }

//go:norace
func load[T any](p *T) T { return *p }

//go:norace
func store[T any](p *T, v T) { *p = v }
