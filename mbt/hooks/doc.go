// Package hooks is what "mbtrun instrument" makes rewritten code call. It is public only because that
// code may be in any module. Do not use it yourself: it changes with mbtrun, and no promise of
// compatibility covers it.
//
// On a goroutine that no scheduler controls, each hook does what the code did before.
package hooks

import (
	"fmt"
	"hash/crc64"
	"os"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// Version1 is mentioned by each rewritten file, so that one from another mbtrun does not compile.
const Version1 = true

// A Site is an operation and its position.
type Site schedule.Site

func (s Site) engine() schedule.Site { return schedule.Site(s) }

// Package notes that a package has been rewritten or, from its tests, that it should have been.
func Package(path string, rewritten bool) bool {
	schedule.AddPackage(path, rewritten)
	return true
}

// Unchanged ends the process if a file, as the go command has embedded it, no longer has the checksum
// that it had when the overlay was made.
func Unchanged(path, contents string, checksum uint64) bool {
	if crc64.Checksum([]byte(contents), crc64.MakeTable(crc64.ISO)) != checksum {
		fmt.Fprintf(os.Stderr, "mbt: the overlay is stale, since %q has changed; run mbtrun instrument again\n", path)
		os.Exit(2)
	}
	return true
}
