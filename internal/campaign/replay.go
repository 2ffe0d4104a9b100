package campaign

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/console"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/store"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
	"github.com/gombat/gombat/internal/wire"
)

// A Replayed is how a trace file went.
type Replayed struct {
	Text   string
	Failed bool
	// Adopted is the copy in the package's testdata, if one was asked for.
	Adopted string
	// Present says that the trace was there already, so that nothing was copied.
	Present bool
}

// Replay runs a trace file against the present code. What the options leave open, it takes
// from where the file lies: in a campaign's folder, or in a package's testdata.
func Replay(ctx context.Context, path string, o *Options, adopt bool, log zerolog.Logger) (result *Replayed, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	t, err := trace.Read(path)
	if err != nil {
		return nil, err
	}
	chosen := o.Run != ""
	belongs, err := o.locate(path)
	if err != nil {
		return nil, err
	}
	bench, err := openWorkbench(ctx, o, log)
	if errors.Is(err, errNoModel) && !chosen && o.Run != "" {
		return nil, fmt.Errorf("%w\nThat pattern comes from the file's folder; name another Go test with --run", err)
	} else if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bench.close()) }()
	r, err := runOf(t, bench.Runs, belongs)
	if err != nil {
		return nil, err
	}
	w := bench.worker(r)
	defer w.Close(ctx)
	done, output, err := replayIn(ctx, w, &wire.Replay{Trace: t, Detail: walk.Explaining, Strict: true}, true)
	if err != nil {
		return nil, err
	}
	if result = describe(done, output); adopt && (done.Failure == nil || done.Failure.Kind != tb.Misfit) {
		dir := filepath.Join(r.target.Package.Dir, store.Dir(r.Test))
		result.Adopted, err = findTrace(dir, t)
		if result.Present = result.Adopted != ""; !result.Present && err == nil {
			result.Adopted, err = adoptFile(path, dir)
		}
	}
	return result, err
}

func describe(done *wire.Replayed, output string) *Replayed {
	if len(done.Sum.Findings) > 0 {
		return &Replayed{Text: (&Failure{*done.Sum.Findings[0], output}).Text(), Failed: true}
	}
	verdict := "passed"
	if done.Disabled != "" {
		verdict = fmt.Sprintf("passed up to %q, which is disabled", done.Disabled)
	} else if done.Sum.Skip != nil {
		verdict = "was skipped: " + done.Sum.Skip.Message
	}
	return &Replayed{Text: prose.Printable(fmt.Sprintf("%s %s:\n%s", done.Trace.Model, verdict, console.Steps(done.Trace)))}
}
