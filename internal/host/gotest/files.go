package gotest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/worker"
)

// A traceFolder holds the trace files of one Go test. The test may run several models, and each
// claims its own files. A file that no model has claimed when the test ends fails the test, since it
// would otherwise seem to have passed.
type traceFolder struct {
	mu     sync.Mutex
	traces []*trace.Trace
	broken bool // a file could not be read
	models []string

	running    atomic.Int32 // calls of Run
	overlapped atomic.Bool  // several have run at once
}

// enter notes a call of Run, until leave is called.
func (f *traceFolder) enter() (leave func()) {
	if f.running.Add(1) > 1 {
		f.overlapped.Store(true)
	}
	return func() { f.running.Add(-1) }
}

// folders holds the folder of each Go test that is running. Package testing offers
// no other way to attach something to a test.
var folders sync.Map

// folderOf reads a test's files, once, and reports those that cannot be read.
func folderOf(t testing.TB) *traceFolder {
	f := &traceFolder{}
	f.mu.Lock()
	defer f.mu.Unlock()
	if known, loaded := folders.LoadOrStore(t, f); loaded {
		return known.(*traceFolder)
	}
	t.Cleanup(func() {
		folders.Delete(t)
		f.checkClaimed(t)
	})
	paths, err := traceFiles(t.Name())
	f.broken = err != nil
	if f.broken {
		fail(t, err.Error())
	}
	for _, path := range paths {
		if tr, err := trace.Read(path); err != nil {
			f.broken = true
			fail(t, relative(err.Error()))
		} else {
			f.traces = append(f.traces, tr)
		}
	}
	return f
}

// traceFiles lists a Go test's files. They belong below the package's folder, wherever the test
// has changed to. The first release saved them below the working directory, so those count too.
func traceFiles(test string) ([]string, error) {
	paths, err := store.Files(source.StartDir, test)
	if dir := worker.ChangedDir(); dir != "" && err == nil {
		more, err := store.Files(dir, test)
		return append(paths, more...), err
	}
	return paths, err
}

// claim returns a model's traces.
func (f *traceFolder) claim(model string) []*trace.Trace {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.models = append(f.models, model)
	var own []*trace.Trace
	for _, tr := range f.traces {
		if tr.Model == model {
			own = append(own, tr)
		}
	}
	return own
}

func (f *traceFolder) checkClaimed(t testing.TB) {
	for _, tr := range f.traces {
		if !slices.Contains(f.models, tr.Model) && !t.Failed() && !t.Skipped() {
			fail(t, store.Unclaimed(tr, t.Name()).Error()+text.Hint(tr.Model, f.models))
		}
	}
}

// relative shortens a text that begins with a path.
func relative(text string) string { return source.Pos(text).Short() }

// keep saves a finding's trace, and removes the file that held it unshrunk.
func (s *session) keep(f *runner.Finding, suffix string, comment ...string) {
	if s.direct {
		return
	}
	path, err := s.save(f, suffix, comment)
	if err != nil {
		f.FileErr = err.Error()
		return
	}
	if strings.HasSuffix(f.File, store.Unshrunk) && f.File != path {
		_ = os.Remove(f.File) // if it stays, it is only replayed once more
	}
	f.File, f.FileErr = path, ""
}

// keepArtifact saves a finding's trace where go test -artifacts collects files. It returns a line
// for the report, or "" without that flag.
func (s *session) keepArtifact(f *runner.Finding) string {
	if wanted := flag.Lookup("test.artifacts"); wanted == nil || wanted.Value.String() != "true" || s.direct || f.Kind == tb.Misfit {
		return ""
	}
	path, err := store.Save(s.t.ArtifactDir(), f.Trace, ".yaml")
	if err != nil {
		return "no artifact: " + err.Error() + "\n"
	}
	return "artifact: " + relative(path) + "\n"
}

func (s *session) save(f *runner.Finding, suffix string, comment []string) (path string, err error) {
	dir, err := store.MakeDir(source.StartDir, s.name)
	if err != nil {
		return "", err
	}
	if f.Flaky == "" && f.Kind != tb.Race {
		return store.Save(dir, f.Trace, suffix, comment...)
	}
	return store.SaveFlaky(dir, f.Trace, fmt.Sprintln(f.Trace.Model, f.Kind, f.Pos.Short(), f.Transition))
}
