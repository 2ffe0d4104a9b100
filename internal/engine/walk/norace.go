//go:build !race

package walk

const raceEnabled = false

func raceReports() int { return 0 }
