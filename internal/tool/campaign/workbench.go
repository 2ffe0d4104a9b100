package campaign

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/tool/remote"
)

// A workbench is the built tests and their runs, for a command that makes no campaign of them.
type workbench struct {
	*State
	scratch string
}

func openWorkbench(ctx context.Context, o *Options, log zerolog.Logger) (*workbench, error) {
	scratch, err := os.MkdirTemp("", "mbtrun")
	if err != nil {
		return nil, err
	}
	b := &workbench{scratch: scratch}
	b.State, err = build(ctx, o, scratch, 0, log)
	if err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

// worker returns one for a run outside a campaign. Of those that share a scratch folder, only
// one may have a process at a time.
func (r *Run) worker(scratch string) *remote.Worker {
	return &remote.Worker{Target: r.target, Journal: filepath.Join(scratch, "journal")}
}

func (b *workbench) close() error { return os.RemoveAll(b.scratch) }
