package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"
)

// An Observer follows a campaign as it runs.
type Observer struct {
	Log zerolog.Logger
	// Progress is called a few times a second.
	Progress func(Progress)
}

// Execute runs a campaign, or what is left of it, and writes its reports. If ctx ends, it reports
// what it has so far, and returns an incomplete state. If the campaign had not begun by then, the
// state is nil.
func Execute(ctx context.Context, o *Options, observer Observer) (state *State, err error) {
	if o.Shard != nil && o.Seed == nil {
		return nil, errors.New("--shard needs --seed, so that all shards belong to one campaign")
	}
	f, err := openFolder(o.Out)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.close()) }()
	f.built = o.Built
	stored, err := Load(f.dir)
	switch {
	case err != nil:
		return nil, err
	case stored != nil && stored.Merged:
		return nil, fmt.Errorf("%s holds a merge, which cannot be resumed; choose another --out", o.Out)
	case stored != nil && !o.Resume:
		return nil, fmt.Errorf("%s already holds a campaign; go on with it by --resume, choose another --out, or delete the folder", o.Out)
	}
	seed := rand.Uint64()
	if stored != nil {
		seed = stored.Seed
	}
	if o.Built == "" {
		observer.Log.Info().Msg("building")
	}
	state, err = build(ctx, o, f.scratch, *cmp.Or(o.Seed, &seed), observer.Log)
	if err != nil {
		return nil, err
	}
	if stored != nil {
		if err := stored.resumeAs(state); err != nil {
			advice := "Repeat the command that began it, choose another --out, or delete the folder"
			if stored.Code != state.Code && stored.Race == state.Race && slices.Equal(stored.Tags, state.Tags) && slices.Equal(stored.Instrumented, state.Instrumented) && (stored.Env == nil || slices.Equal(stored.Env, state.Env)) {
				advice = "To begin anew with this code, choose another --out, or delete the folder"
			}
			return nil, fmt.Errorf("%s cannot be resumed: %w\n%s", o.Out, err, advice)
		}
		if err := stored.checkResumable(f.dir); err != nil {
			return nil, err
		}
		state = stored
	}
	c := &coordinator{state: state, folder: f, Observer: observer}
	if err := c.coordinate(ctx, o.Workers); err != nil {
		// A campaign that could not run a single test is not worth keeping a folder for.
		if stored == nil && c.progress().Tests == 0 {
			_ = os.Remove(filepath.Join(f.dir, checkpointName))
		}
		return nil, err
	}
	if err := f.writeReports(state); err != nil || o.Discards(state) {
		return state, err
	}
	err = f.writePage(ctx, state)
	if err == nil {
		observer.Log.Info().Str("file", filepath.Join(o.Out, reportName)).Msg("report written")
	}
	return state, err
}
