package memfs

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/afero"
)

// A side is one file system, with results in a form that can be compared.
type side struct {
	fs    afero.Fs
	files []afero.File // by handle
}

type result struct {
	Value  any
	Failed bool
}

func resultOf(value any, err error) result { return result{value, err != nil} }

func (s *side) mkdir(name string) result     { return resultOf(nil, s.fs.Mkdir(name, 0o700)) }
func (s *side) remove(name string) result    { return resultOf(nil, s.fs.Remove(name)) }
func (s *side) removeAll(name string) result { return resultOf(nil, s.fs.RemoveAll(name)) }

func (s *side) list(name string) result {
	entries, err := afero.ReadDir(s.fs, name)
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return resultOf(strings.Join(names, " "), err)
}

// stat gives the size of a file. That of a directory is up to the system.
func (s *side) stat(name string) result {
	info, err := s.fs.Stat(name)
	switch {
	case err != nil:
		return resultOf(nil, err)
	case info.IsDir():
		return resultOf("directory", nil)
	}
	return resultOf(info.Size(), nil)
}

func (s *side) open(name string) error {
	f, err := s.fs.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	s.files = append(s.files, f)
	return err
}

func (s *side) write(f int, data []byte) result { return resultOf(s.files[f].Write(data)) }

func (s *side) writeAt(f int, data []byte, offset int64) result {
	return resultOf(s.files[f].WriteAt(data, offset))
}

func (s *side) read(f, length int) result {
	data := make([]byte, length)
	n, err := s.files[f].Read(data)
	return resultOf(string(data[:n]), err)
}

func (s *side) readAt(f, length int, offset int64) result {
	data := make([]byte, length)
	n, err := s.files[f].ReadAt(data, offset)
	return resultOf(string(data[:n]), err)
}

func (s *side) seek(f int, offset int64, whence int) result {
	return resultOf(s.files[f].Seek(offset, whence))
}

func (s *side) truncate(f int, size int64) result { return resultOf(nil, s.files[f].Truncate(size)) }

// An openFile is all that can be seen through a handle.
type openFile struct{ Offset, Content any }

func (s *side) snapshot(handles []int) []openFile {
	open := make([]openFile, len(handles))
	for i, f := range handles {
		open[i].Offset = s.seek(f, 0, io.SeekCurrent).Value
		if info, err := s.files[f].Stat(); err == nil {
			open[i].Content = s.readAt(f, int(info.Size()), 0).Value
		}
	}
	return open
}
