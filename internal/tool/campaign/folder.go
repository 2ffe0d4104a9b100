package campaign

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
)

// The names in a campaign's folder.
const (
	checkpointName = "campaign.json"
	summaryName    = "summary.json"
	junitName      = "junit.xml"
	reportName     = "report.html"
	profileName    = "cover.out"
	failuresName   = "failures"
	lockName       = ".lock"
	scratchName    = ".work" // binaries and journals, while it runs
	// scratchMark is a file that shows a scratch folder to be mbtrun's, and so safe to delete.
	scratchMark = ".made-by-mbtrun"
)

// lockTimeout is how long to wait for the lock. The lock of a killed mbtrun is held a moment longer
// by any process that it was just starting.
const lockTimeout = 2 * time.Second

// A folder is a campaign's folder, locked against other processes.
type folder struct {
	dir     string
	built   string // the build folder that the campaign runs from, if any
	made    bool   // it was not there before
	scratch string
	lock    *flock.Flock
	written map[string]*trace.Trace // the trace files that have been written
}

func openFolder(dir string) (*folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	_, absent := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &folder{dir: dir, made: absent != nil, lock: flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o666)), written: map[string]*trace.Trace{}}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	if locked, err := f.lock.TryLockContext(ctx, lockTimeout/100); err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another mbtrun; wait for that one, or choose another --out", dir)
	}
	f.scratch, err = claimScratch(dir)
	if err != nil {
		return nil, errors.Join(err, f.lock.Close())
	}
	return f, nil
}

// claimScratch returns a scratch folder within a locked folder: a new one, or one that a killed
// mbtrun has left. It passes over whatever else has such a name.
func claimScratch(dir string) (string, error) {
	for n := 1; ; n++ {
		scratch := filepath.Join(dir, scratchName)
		if n > 1 {
			scratch += fmt.Sprint("-", n)
		}
		mark := filepath.Join(scratch, scratchMark)
		if _, err := os.Stat(mark); err == nil {
			return scratch, nil
		}
		if err := os.Mkdir(scratch, 0o777); !errors.Is(err, fs.ErrExist) {
			return scratch, cmp.Or(err, os.WriteFile(mark, nil, 0o666))
		}
	}
}

// close unlocks the folder. One that was made for a campaign which never began is removed.
func (f *folder) close() error {
	err := os.RemoveAll(f.scratch)
	if entries, _ := os.ReadDir(f.dir); f.made && len(entries) == 1 {
		_, _ = os.Remove(f.lock.Path()), os.Remove(f.dir) // if they stay, they do no harm
	}
	return errors.Join(err, f.lock.Close())
}

// A snapshot is a copy of what is to be written of a state. It is made under the coordinator's lock,
// so that the slow writing can be done without it.
type snapshot struct {
	checkpoint []byte
	traces     map[string]*trace.Trace
}

func snapshotOf(s *State) (*snapshot, error) {
	snap := &snapshot{traces: map[string]*trace.Trace{}}
	for _, r := range s.Runs {
		maps.Copy(snap.traces, r.traces())
	}
	var err error
	s.Version = s.neededVersion()
	snap.checkpoint, err = json.Marshal(s)
	if len(snap.checkpoint) > store.MaxJSONSize {
		err = fmt.Errorf("the checkpoint would pass its limit of %d GiB; go on from the last with --resume and fewer --workers, or split the campaign with --run", store.MaxJSONSize>>30)
	}
	return snap, err
}

func (f *folder) write(snap *snapshot) error {
	if err := f.writeFile(checkpointName, snap.checkpoint); err != nil {
		return err
	}
	for name, t := range snap.traces {
		if f.written[name] == t {
			continue
		}
		// One that is too long for a file gets its file once it has been shrunk.
		if data, err := t.Encode(); err == nil {
			if err := f.writeFile(name, data); err != nil {
				return err
			}
		}
		f.written[name] = t
	}
	for name := range f.written {
		if snap.traces[name] == nil { // that of a sample which a better one has replaced
			delete(f.written, name)
			if err := f.remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *folder) remove(name string) error {
	if err := os.Remove(filepath.Join(f.dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// writeReports writes all that the folder is to hold of a campaign that is not running.
func (f *folder) writeReports(s *State) error {
	snap, err := snapshotOf(s)
	if err == nil {
		err = f.write(snap)
	}
	if err != nil {
		return err
	}
	junit, err := s.junit(f.dir, f.built)
	if err == nil {
		err = f.writeFile(junitName, junit)
	}
	if err == nil && !s.CodeCoverage.IsZero() {
		err = f.writeFile(profileName, s.CodeCoverage.Profile())
	}
	if err != nil {
		return err
	}
	summary, err := json.MarshalIndent(summaryOf(s), "", "  ")
	if err != nil {
		return err
	}
	return f.writeFile(summaryName, append(summary, '\n'))
}

// removeStale removes the trace files of a state that has been replaced, which may be nil,
// unless they have been written again.
func (f *folder) removeStale(old *State) error {
	if old == nil {
		return nil
	}
	for _, r := range old.Runs {
		for name := range r.traces() {
			if f.written[name] != nil {
				continue
			}
			if err := f.remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// writePage writes report.html. It comes after writeReports, so that the results are safe even if
// drawing the graphs fails.
func (f *folder) writePage(ctx context.Context, s *State) error {
	page, err := s.html(ctx)
	if err != nil {
		return fmt.Errorf("cannot make %s: %w\nThe other files in %s are whole", reportName, err, f.dir)
	}
	return f.writeFile(reportName, page)
}

// writeFile replaces a file atomically. The draft is written in the scratch folder, so that one
// which a kill leaves behind is removed with that.
func (f *folder) writeFile(name string, data []byte) error {
	draft, final := filepath.Join(f.scratch, "draft"), filepath.Join(f.dir, name)
	err := store.WriteFile(draft, data)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(final), 0o777)
	}
	if err == nil {
		err = os.Rename(draft, final)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w\nThe last checkpoint, if there is one, is whole: fix the cause, and go on with --resume", final, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
