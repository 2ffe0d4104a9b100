// Package codecov holds the coverage of the SUT's code in an instrumented campaign: its blocks and functions, and
// roughly which test first reached each. Package coverage is about models.
package codecov

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A File describes a rewritten file that is no test. Its JSON is compiled into the file, so that a test binary
// needs no source to be measured.
type File struct {
	Package   string     `json:"package"`
	Name      string     `json:"name"`
	Blocks    []Block    `json:"blocks"`
	Functions []Function `json:"functions,omitempty"`
	// Reached has, for each block, the bucket of the first test that has entered it, or 0.
	Reached []tally.Bucket `json:"reached,omitempty"`
}

// A Block is a run of statements with one counter. It is an array, since a checkpoint may hold 100,000.
type Block [6]int32

// The positions in a Block.
const (
	counter = iota
	startLine
	startColumn
	endLine
	endColumn
	statements
)

// A Function is one that is declared with a name.
type Function struct {
	// Name is that of a method as in (*Queue).Push.
	Name string `json:"name"`
	Line int    `json:"line"`
	// Entry is the index of its first block.
	Entry int `json:"entry"`
}

func (f *File) path() string { return f.Package + "/" + f.Name }

func (f *File) sameCode(o *File) bool {
	return f.path() == o.path() && slices.Equal(f.Blocks, o.Blocks) && slices.Equal(f.Functions, o.Functions)
}

func (f *File) check() error {
	switch {
	case f == nil:
		return errors.New("a file is missing")
	case f.Package == "" || f.Name == "" || strings.ContainsAny(f.path(), "\r\n"):
		return fmt.Errorf("%q is no name of a file", f.path())
	case len(f.Reached) != len(f.Blocks) || slices.ContainsFunc(f.Reached, func(b tally.Bucket) bool { return b > tally.LastBucket }):
		return fmt.Errorf("what %q has reached does not fit its blocks", f.path())
	case slices.ContainsFunc(f.Blocks, func(b Block) bool { return slices.Min(b[:]) < 0 || b[counter] >= probe.MaxCounters }):
		return fmt.Errorf("a block of %q is out of range", f.path())
	case slices.ContainsFunc(f.Functions, func(function Function) bool { return function.Entry < 0 || function.Entry >= len(f.Blocks) }):
		return fmt.Errorf("a function of %q has no block", f.path())
	}
	return nil
}
