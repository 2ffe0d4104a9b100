// Package source finds the user's line in a call stack, skipping the frames of
// Gombat and of the Go runtime.
package source

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// StartDir is the working directory in which the process began, which under go test is the
// folder of the package. A test may change the working directory later.
var StartDir, _ = os.Getwd()

// maxFrames is how much of a stack is looked at. The innermost frames are the
// ones that explain a failure.
const maxFrames = 64

// A Pos is a place in a file, written "file:line". It is empty when unknown.
type Pos string

// Short returns the position relative to StartDir, if it lies below it.
func (p Pos) Short() string {
	if rel, err := filepath.Rel(StartDir, string(p)); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return string(p)
}

// A Frame is one call on a stack.
type Frame struct {
	Function string
	Pos      Pos
	Origin   Origin
}

// Package returns the import path of the frame's package. An external test counts as the package that it tests.
func (f Frame) Package() string {
	name, _, _ := strings.Cut(f.Function, "[") // type arguments may have paths of their own
	folder := strings.LastIndex(name, "/") + 1
	last, _, _ := strings.Cut(name[folder:], ".")
	return name[:folder] + strings.ReplaceAll(strings.TrimSuffix(last, "_test"), "%2e", ".")
}

// A Stack lists calls, innermost first.
type Stack []Frame

// callSites caches the Pos of a program counter, which is empty for a hidden frame. A large
// model makes many thousands of declarations from a few lines.
var callSites sync.Map

// Caller returns the line of user code that called into Gombat.
func Caller() Pos { return caller(callSite) }

// UncachedCaller is Caller without the cache, through which goroutines would synchronise. It is slow.
func UncachedCaller() Pos { return caller(findCallSite) }

func caller(siteOf func(pc uintptr) Pos) Pos {
	// Frames are read a few at a time, because each costs time and the user's is usually near the top.
	var pcs [5]uintptr
	for skip, n := 3, len(pcs); n == len(pcs); skip += n {
		n = runtime.Callers(skip, pcs[:])
		for _, pc := range pcs[:n] {
			if pos := siteOf(pc); pos != "" {
				return pos
			}
		}
	}
	return ""
}

// CallDepth returns the number of calls on the stack that are not Gombat's or the runtime's, as
// far as the buffer has room for.
func CallDepth(buffer []uintptr) (depth int) {
	for _, pc := range buffer[:runtime.Callers(2, buffer)] {
		if callSite(pc) != "" {
			depth++
		}
	}
	return depth
}

func callSite(pc uintptr) Pos {
	if pos, known := callSites.Load(pc); known {
		return pos.(Pos)
	}
	pos := findCallSite(pc)
	callSites.Store(pc, pos)
	return pos
}

func findCallSite(pc uintptr) Pos {
	f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	if Self.Classify(f.Function, f.File) == Hidden {
		return ""
	}
	return posOf(f)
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
		stack = Self.Append(stack, f.Function, posOf(f))
	}
	return stack
}

// Append adds a call to a stack, unless the call is hidden.
func (l *Layout) Append(stack Stack, function string, pos Pos) Stack {
	origin := l.Classify(function, string(pos))
	if origin == Hidden {
		return stack
	}
	return append(stack, Frame{function, pos, origin})
}

// Innermost returns the innermost position outside the standard library, or "". A panic is
// reported there, since the code under test may well be a dependency.
func (s Stack) Innermost() Pos {
	for _, f := range s {
		if f.Origin != Standard {
			return f.Pos
		}
	}
	return ""
}

// Caller returns the innermost position in the user's code. Without one, as when the whole
// model is a dependency, it returns Outermost.
func (s Stack) Caller() Pos {
	if i := slices.IndexFunc(s, func(f Frame) bool { return f.Origin == User }); i >= 0 {
		return s[i].Pos
	}
	return s.Outermost()
}

// Outermost returns the outermost position outside the standard library, or "".
func (s Stack) Outermost() Pos {
	for _, f := range slices.Backward(s) {
		if f.Origin != Standard {
			return f.Pos
		}
	}
	return ""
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

func posOf(f runtime.Frame) Pos { return Pos(f.File + ":" + strconv.Itoa(f.Line)) }
