package campaign

import (
	"os"
	"path/filepath"

	"github.com/gombat/gombat/internal/host/store"
)

// IsFolder reports whether a folder holds a campaign.
func IsFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, checkpointName))
	return err == nil
}

// FailureFiles returns the trace files in a campaign's folder.
func FailureFiles(dir string) ([]string, error) { return store.List(filepath.Join(dir, failuresName)) }

// IsFailureFile reports whether a file lies where a campaign keeps its trace files.
func IsFailureFile(path string) bool { return filepath.Base(filepath.Dir(path)) == failuresName }

// Origin returns the run that wrote a trace file, and its campaign. They are nil if no campaign did.
func Origin(path string) (*Run, *State, error) {
	dir := filepath.Dir(filepath.Dir(path))
	if !IsFailureFile(path) {
		return nil, nil, nil
	}
	state, err := Load(dir)
	if state == nil {
		return nil, nil, err
	}
	for _, r := range state.Runs {
		if r.traces()[failuresName+"/"+filepath.Base(path)] != nil {
			return r, state, nil
		}
	}
	return nil, nil, nil
}
