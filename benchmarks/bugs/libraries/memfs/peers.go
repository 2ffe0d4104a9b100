package memfs

import (
	"io"
	"os"
	"slices"

	"github.com/spf13/afero"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// A pairInDir has a directory to remove, which under Gombat is TempDir's task.
type pairInDir struct {
	*Pair
	dir string
}

// Peers returns [Model] of MemMapFs, for rapid and gopter.
func Peers() trial.Machine {
	type (
		arg    = trial.Arg[pairInDir]
		action = trial.Action[pairInDir]
	)
	path := func(from []string) []arg {
		return []arg{{Name: "path", Among: func(p pairInDir) []int {
			return slices.DeleteFunc(trial.Positions(from), func(i int) bool { return !p.hasParent(from[i]) })
		}}}
	}
	onPath := func(name string, from []string, op func(*side, string) result) action {
		return action{Name: name, Args: path(from), Do: func(p pairInDir, v trial.Values) error {
			return trial.Expect("result", op(&p.sut, from[v[0]]), op(&p.ref, from[v[0]]))
		}}
	}
	file := arg{Name: "file", Among: func(p pairInDir) []int { return p.handles }}
	onFile := func(name string, do func(pairInDir, trial.Values) error, args ...arg) action {
		return action{Name: name, When: pairInDir.anyOpen, Args: append([]arg{file}, args...), Do: do}
	}
	writeLength, readLength := arg{Name: "length", Hi: maxLength}, arg{Name: "length", Lo: 1, Hi: maxLength}
	offset, whence := arg{Name: "offset", Hi: maxOffset}, arg{Name: "whence", Lo: io.SeekStart, Hi: io.SeekEnd}

	return &trial.Spec[pairInDir]{
		Name: "fs",
		Setup: func(trial.Values) pairInDir {
			dir := trial.Must(os.MkdirTemp("", "memfs"))
			return pairInDir{newPair(afero.NewMemMapFs(), afero.NewBasePathFs(afero.NewOsFs(), dir)), dir}
		},
		Close: func(p pairInDir) {
			p.closeAll()
			_ = os.RemoveAll(p.dir) // the test is over
		},
		// Up to the first failure, MemMapFs has the same paths as the disk.
		Shadow: func(trial.Values) pairInDir {
			return pairInDir{Pair: newPair(afero.NewMemMapFs(), afero.NewMemMapFs())}
		},
		Invariant: func(p pairInDir) error {
			return trial.ExpectAll("files", p.sut.snapshot(p.handles), p.ref.snapshot(p.handles))
		},
		Actions: []action{
			onPath("mkdir", dirs, (*side).mkdir),
			onPath("list", dirs, (*side).list),
			onPath("stat", paths, (*side).stat),
			onPath("remove", paths, (*side).remove),
			onPath("remove all", paths, (*side).removeAll),
			{Name: "open", When: pairInDir.fewOpen, Args: path(files), Do: func(p pairInDir, v trial.Values) error {
				return p.open(files[v[0]])
			}},
			onFile("close", func(p pairInDir, v trial.Values) error { return p.close(v[0]) }),
			onFile("write", func(p pairInDir, v trial.Values) error {
				data := p.fresh(v[1])
				return trial.Expect("result", p.sut.write(v[0], data), p.ref.write(v[0], data))
			}, writeLength),
			onFile("write at", func(p pairInDir, v trial.Values) error {
				data, at := p.fresh(v[1]), int64(v[2])
				return trial.Expect("result", p.sut.writeAt(v[0], data, at), p.ref.writeAt(v[0], data, at))
			}, writeLength, offset),
			onFile("read", func(p pairInDir, v trial.Values) error {
				return trial.Expect("result", p.sut.read(v[0], v[1]), p.ref.read(v[0], v[1]))
			}, readLength),
			onFile("read at", func(p pairInDir, v trial.Values) error {
				return trial.Expect("result", p.sut.readAt(v[0], v[1], int64(v[2])), p.ref.readAt(v[0], v[1], int64(v[2])))
			}, readLength, offset),
			onFile("seek", func(p pairInDir, v trial.Values) error {
				return trial.Expect("result", p.sut.seek(v[0], int64(v[1]), v[2]), p.ref.seek(v[0], int64(v[1]), v[2]))
			}, offset, whence),
			onFile("truncate", func(p pairInDir, v trial.Values) error {
				return trial.Expect("result", p.sut.truncate(v[0], int64(v[1])), p.ref.truncate(v[0], int64(v[1])))
			}, arg{Name: "size", Hi: maxOffset}),
		},
	}
}
