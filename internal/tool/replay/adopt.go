package replay

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
)

// findTrace returns the file in a folder that has a trace, whatever its comments and layout, or "".
func findTrace(dir string, t *trace.Trace) (string, error) {
	paths, err := store.List(dir)
	if err != nil {
		return "", err
	}
	for _, path := range paths {
		// A file that cannot be read is for go test to report.
		if other, err := trace.Read(path); err == nil && sameTrace(t, other) {
			return path, nil
		}
	}
	return "", nil
}

// sameTrace reports whether two files hold the same trace, whatever their comments and layout.
func sameTrace(a, b *trace.Trace) bool {
	textA, errA := a.Encode()
	textB, errB := b.Encode()
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}

// adoptFile copies a file, with its comments, to where go test replays it.
func adoptFile(path, dir string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for n := 1; ; n++ {
		target := filepath.Join(dir, name+".yaml")
		if n > 1 {
			target = filepath.Join(dir, fmt.Sprintf("%s-%d.yaml", name, n))
		}
		if _, err := os.Stat(target); err != nil {
			return target, store.WriteFile(target, data)
		}
	}
}
