// Package billy describes the memfs of go-git/go-billy v5.5.0.
//
// Rename takes every file whose name begins with the old name for a child, and loses it. The
// report is issue 73 of src-d/go-billy, and v6.0.0-beta.1 has the fix. The shortest trace writes
// "a" and "aa", renames "a" to "b", and lists the folder.
package billy

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-billy/v5/util"

	"github.com/gombat/gombat/benchmarks/bugs/libraries/words"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// names are the words but the empty one.
var names = words.All[1:]

type folder struct {
	sut billy.Filesystem
	ref map[string]string // the contents, by name
}

// Spec describes one folder of files, which is compared with a map. It has no folders
// within, because memfs moves their files in a map's order, so that a test would not repeat.
func Spec() trial.Machine {
	type args = []trial.Arg[*folder]
	name := trial.Arg[*folder]{Name: "name", Hi: len(names) - 1}
	return &trial.Spec[*folder]{
		Name: "billy",
		Setup: func(trial.Values) *folder {
			fs := memfs.New()
			if err := fs.MkdirAll("/", 0o700); err != nil {
				panic(err)
			}
			return &folder{fs, map[string]string{}}
		},
		Actions: []trial.Action[*folder]{
			{Name: "write", Args: args{name, {Name: "size", Hi: 8}}, Do: func(f *folder, v trial.Values) error {
				name := names[v[0]]
				f.ref[name] = strings.Repeat(name, v[1])[:v[1]]
				return util.WriteFile(f.sut, name, []byte(f.ref[name]), 0o600)
			}},
			{Name: "read", Args: args{name}, Do: func(f *folder, v trial.Values) error {
				want, exists := f.ref[names[v[0]]]
				got, err := util.ReadFile(f.sut, names[v[0]])
				return errors.Join(failsUnless(exists, err), trial.Expect("content", string(got), want))
			}},
			{Name: "remove", Args: args{name}, Do: func(f *folder, v trial.Values) error {
				_, exists := f.ref[names[v[0]]]
				delete(f.ref, names[v[0]])
				return failsUnless(exists, f.sut.Remove(names[v[0]]))
			}},
			{Name: "rename", Args: args{name, {Name: "new name", Hi: len(names) - 1}}, Do: func(f *folder, v trial.Values) error {
				from, to := names[v[0]], names[v[1]]
				if from == to {
					return nil // the documentation does not say what this does
				}
				content, exists := f.ref[from]
				if exists {
					delete(f.ref, from)
					f.ref[to] = content
				}
				return failsUnless(exists, f.sut.Rename(from, to))
			}},
			{Name: "list", Do: func(f *folder, _ trial.Values) error {
				entries, err := f.sut.ReadDir("/")
				var got []string
				for _, e := range entries {
					got = append(got, e.Name())
				}
				return errors.Join(err, trial.ExpectAll("names", got, slices.Sorted(maps.Keys(f.ref))))
			}},
		},
	}
}

// failsUnless checks the error of an operation on a file that may not exist.
func failsUnless(exists bool, err error) error {
	if exists {
		return err
	}
	return trial.Expect("refused", errors.Is(err, os.ErrNotExist), true)
}
