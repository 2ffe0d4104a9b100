package replay

import (
	"context"
	"os"
	"regexp"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
)

var leadingComments = regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\r?\n)*`)

// update rewrites a file as it was replayed: with the values that it lacked, and with the present
// position of each picked element. It returns a sentence on what it did. A file that did not run to
// its end is left alone, since steps would be lost.
func (p *Replayer) update(ctx context.Context, file *trace.Trace, result *Result) (string, error) {
	if result.misfit || result.replayed == nil || result.replayed.LastStep() != file.LastStep() {
		return "not updated: it did not run to its end; correct it by hand, or delete it", nil
	}
	var replayErr error
	replayed := result.replayed.WithStableElements(func() *trace.Trace {
		again, err := p.replayIn(ctx, file, result.run)
		if err != nil {
			replayErr = err
			return nil
		}
		return again.replayed
	})
	if replayErr != nil {
		return "", replayErr
	}
	replayed.Failure, replayed.Tries = file.Failure, file.Tries
	keepsSchedule := !result.Failed || replayed.Instrumented == nil // only another that fails can replace it
	for i, step := range file.Steps[:file.LastStep()+1] {           // one replay need not show all that the file asks for
		kept := replayed.Steps[i].Clone()
		kept.Overlaps, kept.Held, kept.Faults = step.Overlaps, step.Held, step.Faults
		if keepsSchedule {
			kept.Schedule, replayed.Instrumented = step.Schedule, file.Instrumented
		}
		replayed.Steps[i] = kept
	}
	data, err := replayed.Encode()
	if err != nil {
		return "", err
	}
	if written, err := trace.Decode(file.File, data); err == nil && sameTrace(file, written) {
		return "not updated: it fits the model as it is", nil
	}
	old, err := os.ReadFile(file.File)
	if err != nil {
		return "", err
	}
	return "updated", store.WriteFile(file.File, slices.Concat(leadingComments.Find(old), data))
}
