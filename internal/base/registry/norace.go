//go:build !race

package registry

func raceDisable() {}
func raceEnable()  {}
