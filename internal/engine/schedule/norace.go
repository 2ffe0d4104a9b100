//go:build !race

package schedule

const raceEnabled = false

func raceDisable() {}
func raceEnable()  {}

func load[T any](p *T) T     { return *p }
func store[T any](p *T, v T) { *p = v }
