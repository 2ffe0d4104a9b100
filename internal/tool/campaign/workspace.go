package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/tool/remote"
	"github.com/gombat/gombat/internal/tool/suite"
)

// A Workspace is a temporary folder with built tests, for a command that needs runs but no campaign.
type Workspace struct {
	Dir   string
	built map[string]*suite.Suite // by their suite.Options
}

// NewWorkspace returns an empty workspace, which the caller must close.
func NewWorkspace() (*Workspace, error) {
	dir, err := os.MkdirTemp("", "mbtrun")
	return &Workspace{Dir: dir, built: map[string]*suite.Suite{}}, err
}

// Close removes the folder.
func (w *Workspace) Close() error { return os.RemoveAll(w.Dir) }

// Build returns the tests that the options ask for. It builds the same tests only once.
func (w *Workspace) Build(ctx context.Context, o *Options) (_ *suite.Suite, err error) {
	key := fmt.Sprintf("%#v", o.Build)
	if w.built[key] == nil {
		w.built[key], err = o.suite(ctx, filepath.Join(w.Dir, strconv.Itoa(len(w.built))))
	}
	return w.built[key], err
}

// List returns the runs that the options select among built tests, as a campaign that has not begun.
func (w *Workspace) List(ctx context.Context, o *Options, built *suite.Suite, log zerolog.Logger) (*State, error) {
	return prepare(ctx, o, built, w.Dir, 0, log)
}

// Worker returns a worker for a run. The workers of a workspace share a journal, so only one of
// them may have a process at a time.
func (w *Workspace) Worker(r *Run) *remote.Worker {
	return &remote.Worker{Target: r.target, Journal: filepath.Join(w.Dir, "journal")}
}

// openWorkspace returns a new workspace with the tests and the runs that the options select.
func openWorkspace(ctx context.Context, o *Options, log zerolog.Logger) (*Workspace, *State, error) {
	w, err := NewWorkspace()
	if err != nil {
		return nil, nil, err
	}
	s, err := build(ctx, o, w.Dir, 0, log)
	if err != nil {
		return nil, nil, errors.Join(err, w.Close())
	}
	return w, s, nil
}
