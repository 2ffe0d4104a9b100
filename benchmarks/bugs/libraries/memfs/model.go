// Package memfs checks the MemMapFs of github.com/spf13/afero against the real file
// system, for which it is meant to stand in.
//
// The model names only paths whose parent exists, since MemMapFs makes missing parents
// on purpose. Of an error it compares only whether there is one.
package memfs

import (
	"io"
	"slices"

	"github.com/spf13/afero"

	"github.com/gombat/gombat/mbt"
)

const (
	maxOpen   = 3
	maxLength = 8  // of a read or write
	maxOffset = 16 // also the largest size to truncate to
)

var (
	dirs  = []string{"/d", "/d/e"}
	files = []string{"/a", "/b", "/d/a", "/d/e/a"}
	paths = slices.Concat(dirs, files)
)

// InMemory returns an empty MemMapFs.
func InMemory(*mbt.T) afero.Fs { return afero.NewMemMapFs() }

// OnDisk returns an empty directory of the real file system.
func OnDisk(t *mbt.T) afero.Fs { return afero.NewBasePathFs(afero.NewOsFs(), t.TempDir()) }

// Model returns a model that does the same to the file system of newFs and to the real one.
func Model(newFs func(*mbt.T) afero.Fs) *mbt.Model[*Pair] {
	path := func(p *Pair, t *mbt.T, from []string) string { return mbt.Pick(t, "path", p.withParent(from)) }
	file := func(p *Pair, t *mbt.T) int { return mbt.Pick(t, "file", p.handles) }
	length := func(t *mbt.T) int { return t.Int("length", 0, maxLength) }
	offset := func(t *mbt.T) int64 { return int64(t.Int("offset", 0, maxOffset)) }

	m := mbt.New[*Pair]("fs")
	m.Setup(func(t *mbt.T) *Pair {
		p := newPair(newFs(t), OnDisk(t))
		t.Cleanup(p.closeAll)
		return p
	})
	m.Invariant("open files agree", func(p *Pair, t *mbt.T) {
		mbt.Equal(t, "files", p.sut.snapshot(p.handles), p.ref.snapshot(p.handles))
	})

	m.Transition("mkdir").Do(func(p *Pair, t *mbt.T) {
		name := path(p, t, dirs)
		mbt.Equal(t, "result", p.sut.mkdir(name), p.ref.mkdir(name))
	})
	m.Transition("list").Do(func(p *Pair, t *mbt.T) {
		name := path(p, t, dirs)
		mbt.Equal(t, "result", p.sut.list(name), p.ref.list(name))
	})
	m.Transition("stat").Do(func(p *Pair, t *mbt.T) {
		name := path(p, t, paths)
		mbt.Equal(t, "result", p.sut.stat(name), p.ref.stat(name))
	})
	m.Transition("remove").Do(func(p *Pair, t *mbt.T) {
		name := path(p, t, paths)
		mbt.Equal(t, "result", p.sut.remove(name), p.ref.remove(name))
	})
	m.Transition("remove all").Do(func(p *Pair, t *mbt.T) {
		name := path(p, t, paths)
		mbt.Equal(t, "result", p.sut.removeAll(name), p.ref.removeAll(name))
	})
	m.Transition("open").When("few are open", (*Pair).fewOpen).Try(func(p *Pair, t *mbt.T) error {
		return p.open(path(p, t, files))
	})

	onFile := func(name string) *mbt.Transition[*Pair] {
		return m.Transition(name).When("a file is open", (*Pair).anyOpen)
	}
	onFile("close").Try(func(p *Pair, t *mbt.T) error { return p.close(file(p, t)) })
	onFile("write").Do(func(p *Pair, t *mbt.T) {
		f, data := file(p, t), p.fresh(length(t))
		mbt.Equal(t, "result", p.sut.write(f, data), p.ref.write(f, data))
	})
	onFile("write at").Do(func(p *Pair, t *mbt.T) {
		f, data, at := file(p, t), p.fresh(length(t)), offset(t)
		mbt.Equal(t, "result", p.sut.writeAt(f, data, at), p.ref.writeAt(f, data, at))
	})
	onFile("read").Do(func(p *Pair, t *mbt.T) {
		f, n := file(p, t), t.Int("length", 1, maxLength)
		mbt.Equal(t, "result", p.sut.read(f, n), p.ref.read(f, n))
	})
	onFile("read at").Do(func(p *Pair, t *mbt.T) {
		f, n, at := file(p, t), t.Int("length", 1, maxLength), offset(t)
		mbt.Equal(t, "result", p.sut.readAt(f, n, at), p.ref.readAt(f, n, at))
	})
	onFile("seek").Do(func(p *Pair, t *mbt.T) {
		f, to, whence := file(p, t), offset(t), t.Int("whence", io.SeekStart, io.SeekEnd)
		mbt.Equal(t, "result", p.sut.seek(f, to, whence), p.ref.seek(f, to, whence))
	})
	onFile("truncate").Do(func(p *Pair, t *mbt.T) {
		f, size := file(p, t), int64(t.Int("size", 0, maxOffset))
		mbt.Equal(t, "result", p.sut.truncate(f, size), p.ref.truncate(f, size))
	})
	return m
}
