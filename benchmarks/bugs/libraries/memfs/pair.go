package memfs

import (
	"errors"
	"path"
	"slices"

	"github.com/spf13/afero"
)

// A Pair is the state of the model: two file systems with the same files open.
type Pair struct {
	sut, ref side
	handles  []int // those that are open; they count up from 0
	written  int
}

func newPair(sut, ref afero.Fs) *Pair { return &Pair{sut: side{fs: sut}, ref: side{fs: ref}} }

func (p *Pair) anyOpen() bool { return len(p.handles) > 0 }
func (p *Pair) fewOpen() bool { return len(p.handles) < maxOpen }

func (p *Pair) hasParent(name string) bool { return !p.ref.stat(path.Dir(name)).Failed }

func (p *Pair) withParent(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !p.hasParent(name) })
}

// open opens a file on both sides, and creates it if need be.
func (p *Pair) open(name string) error {
	if err := errors.Join(p.sut.open(name), p.ref.open(name)); err != nil {
		return err
	}
	p.handles = append(p.handles, len(p.ref.files)-1)
	return nil
}

func (p *Pair) close(handle int) error {
	p.handles = slices.DeleteFunc(p.handles, func(h int) bool { return h == handle })
	return errors.Join(p.sut.files[handle].Close(), p.ref.files[handle].Close())
}

func (p *Pair) closeAll() {
	for p.anyOpen() {
		_ = p.close(p.handles[0]) // the test is over
	}
}

// fresh returns the next letters of the alphabet, so that a misplaced byte shows.
func (p *Pair) fresh(length int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = 'a' + byte(p.written%26)
		p.written++
	}
	return data
}
