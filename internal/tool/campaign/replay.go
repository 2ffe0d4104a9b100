package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/suite"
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

// A Replayer runs trace files against the present code. It builds a package once for all
// of its files.
type Replayer struct {
	Options *Options
	// Adopt asks for a copy of each file in its package's testdata.
	Adopt bool
	Log   zerolog.Logger

	scratch string
	built   map[string]*suite.Suite // by what was asked for
}

// Close removes what has been built.
func (p *Replayer) Close() error { return os.RemoveAll(p.scratch) }

// Replay runs a file. What the options leave open, it takes from where the file lies: in a
// campaign's folder, or in a package's testdata.
func (p *Replayer) Replay(ctx context.Context, path string) (*Replayed, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	t, err := trace.Read(path)
	if err != nil {
		return nil, err
	}
	r, err := p.runFor(ctx, t)
	if err != nil {
		return nil, err
	}
	w := r.worker(p.scratch)
	defer w.Close(ctx)
	done, output, err := replayIn(ctx, w, &wire.Replay{Trace: t, Detail: walk.Explaining, Strict: true}, true)
	if err != nil {
		return nil, err
	}
	result := describe(done, output)
	if p.Adopt && (done.Failure == nil || done.Failure.Kind != tb.Misfit) {
		dir := filepath.Join(r.target.Package.Dir, store.Dir(r.Test))
		result.Adopted, err = findTrace(dir, t)
		if result.Present = result.Adopted != ""; !result.Present && err == nil {
			result.Adopted, err = adoptFile(path, dir)
		}
	}
	return result, err
}

// runFor returns the run that a file belongs to.
func (p *Replayer) runFor(ctx context.Context, t *trace.Trace) (*Run, error) {
	o := new(*p.Options)
	belongs, err := o.locate(t.File)
	if err != nil {
		return nil, err
	}
	built, err := p.build(ctx, o)
	if err != nil {
		return nil, err
	}
	s, err := prepare(ctx, o, built, p.scratch, 0, p.Log)
	if errors.Is(err, errNoModel) && o.Run != p.Options.Run {
		return nil, fmt.Errorf("%w\nThat pattern comes from the file's folder; name another Go test with --run", err)
	} else if err != nil {
		return nil, err
	}
	return runOf(t, s.Runs, belongs)
}

func (p *Replayer) build(ctx context.Context, o *Options) (built *suite.Suite, err error) {
	if p.built == nil {
		if p.scratch, err = os.MkdirTemp("", "mbtrun"); err != nil {
			return nil, err
		}
		p.built = map[string]*suite.Suite{}
	}
	key := fmt.Sprintf("%#v", o.Build)
	if p.built[key] == nil {
		p.built[key], err = o.suite(ctx, filepath.Join(p.scratch, strconv.Itoa(len(p.built))))
	}
	if err != nil && o.Built == "" && p.Options.Build.Patterns == nil {
		err = fmt.Errorf("%w\nIf the source is not here, run this within its module, or give the folder from mbtrun build with --built", err)
	}
	return p.built[key], err
}

// TraceFiles returns those that a path stands for: a file itself, those in a folder, or a
// campaign's failures. Only a campaign may have none.
func TraceFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // reading it will tell what is wrong
	}
	if _, err := os.Stat(filepath.Join(path, checkpointName)); err == nil {
		return store.List(filepath.Join(path, failuresName))
	}
	files, err := store.List(path)
	if files == nil && err == nil {
		err = fmt.Errorf("there is no trace file in %s", path)
	}
	return files, err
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
	return &Replayed{Text: text.Printable(fmt.Sprintf("%s %s:\n%s", done.Trace.Model, verdict, console.Steps(done.Trace)))}
}
