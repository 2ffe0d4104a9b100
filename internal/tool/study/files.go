package study

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// sequentialFiles returns the trace files that an analysis can follow, and a sentence on the others, or "".
// Without its clients, overlaps or faults, a file would be another test, or would not fit.
func sequentialFiles(files []*trace.Trace) (kept []*trace.Trace, leftOut string) {
	var names []string
	for _, file := range files {
		if slices.ContainsFunc(file.Steps, func(s *trace.Step) bool { return !s.IsPlain() }) {
			names = append(names, filepath.Base(file.File))
		} else {
			kept = append(kept, file)
		}
	}
	if names != nil {
		leftOut = fmt.Sprintf("These files need a second client, an overlap or a fault, so they are not in the suite: %s.", text.List(names, 4))
	}
	return kept, leftOut
}
