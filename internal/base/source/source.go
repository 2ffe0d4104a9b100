// Package source finds the user's place in a call stack, past the frames of
// Gombat and of the Go runtime.
package source

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// The folders of this module and of the standard library, as stack frames spell
// them. Under -trimpath the second is empty.
var (
	moduleRoot   = rootOf(posOf, strings.TrimPrefix(reflect.TypeFor[Pos]().PkgPath(), modulePath+"/")+"/")
	standardRoot = rootOf(runtime.Gosched, "runtime/proc.go")
)

func rootOf(function any, below string) string {
	pc := reflect.ValueOf(function).Pointer()
	file, _ := runtime.FuncForPC(pc).FileLine(pc)
	return file[:max(0, strings.LastIndex(file, below))]
}

// maxFrames is how much of a stack is looked at. The innermost frames are the
// ones that explain a failure.
const maxFrames = 64

// A Pos is a place in a file, written "file:line". It is empty when unknown.
type Pos string

// Short returns the position relative to the working directory, if it lies
// below it.
func (p Pos) Short() string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, string(p)); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return string(p)
}

// A Frame is one call on a stack.
type Frame struct {
	Function string
	Pos      Pos
}

// A Stack lists calls, innermost first.
type Stack []Frame

// callSites caches the Pos of a program counter, which is empty for a hidden frame. A large
// model makes many thousands of declarations from a few lines.
var callSites sync.Map

// Caller returns the line of user code that called into Gombat.
func Caller() Pos {
	// Each frame costs time to walk, and the user's is seldom far.
	var pcs [5]uintptr
	for skip, n := 2, len(pcs); n == len(pcs); skip += n {
		n = runtime.Callers(skip, pcs[:])
		for _, pc := range pcs[:n] {
			if pos := callSite(pc); pos != "" {
				return pos
			}
		}
	}
	return ""
}

func callSite(pc uintptr) Pos {
	if pos, known := callSites.Load(pc); known {
		return pos.(Pos)
	}
	var pos Pos
	if f, _ := runtime.CallersFrames([]uintptr{pc}).Next(); !hidden(f.Function, f.File) {
		pos = posOf(f)
	}
	callSites.Store(pc, pos)
	return pos
}

// Here returns the calling goroutine's stack without the frames of Gombat and
// the runtime. In a deferred call it includes the frames that are unwinding.
func Here() Stack {
	var pcs [maxFrames]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	var stack Stack
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if !hidden(f.Function, f.File) {
			stack = append(stack, Frame{f.Function, posOf(f)})
		}
	}
	return stack
}

// Blame returns the innermost position that is neither in the standard library
// nor in a frame for which skip, if given, holds. Failing that, it returns
// the outermost one.
func (s Stack) Blame(skip func(Frame) bool) Pos {
	var last Pos
	for _, f := range s {
		if f.standard() {
			continue
		}
		if last = f.Pos; skip == nil || !skip(f) {
			break
		}
	}
	return last
}

// maxShown is how many frames String shows.
const maxShown = 24

// String lays the stack out as the runtime does. A function that calls itself from one
// line is shown once.
func (s Stack) String() string {
	var lines []string
	for _, f := range slices.Compact(slices.Clone(s)) {
		if len(lines) == maxShown {
			lines = append(lines, "…")
			break
		}
		lines = append(lines, fmt.Sprintf("%s\n    %s", f.Function[strings.LastIndex(f.Function, "/")+1:], f.Pos.Short()))
	}
	return strings.Join(lines, "\n")
}

// Imported reports whether the frame is in a dependency, whose folder is named for
// its version.
func (f Frame) Imported() bool { return strings.Contains(string(f.Pos), "@v") }

func (f Frame) standard() bool {
	if standardRoot == "" {
		return trimmedStandard(f.Pos, linkedModules())
	}
	return strings.HasPrefix(string(f.Pos), standardRoot)
}

// trimmedStandard is standard under -trimpath, where a file is named by its import
// path. That of the standard library begins without a dot, but so may a module's.
func trimmedStandard(pos Pos, modules []string) bool {
	first, _, nested := strings.Cut(string(pos), "/")
	return nested && first != "" && !strings.ContainsAny(first, ".@:") &&
		!slices.ContainsFunc(modules, func(m string) bool {
			return strings.HasPrefix(string(pos), m+"/") || strings.HasPrefix(string(pos), m+"@")
		})
}

var linkedModules = sync.OnceValue(func() (paths []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			paths = append(paths, m.Path)
		}
	}
	return paths
})

func posOf(f runtime.Frame) Pos { return Pos(fmt.Sprintf("%s:%d", f.File, f.Line)) }

// hidden reports whether a frame belongs to the runtime or to the engine. The
// engine is known by its files, because a closure that is inlined into user code
// takes that code's name.
func hidden(function, file string) bool {
	if function == "panic" || strings.HasPrefix(function, "runtime.") || strings.HasPrefix(function, "internal/") {
		return true
	}
	rest, ours := strings.CutPrefix(file, moduleRoot)
	return file == "<autogenerated>" || ours && InEngine(rest)
}
