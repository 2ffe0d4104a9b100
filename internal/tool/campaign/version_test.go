package campaign

import (
	"testing"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/trace"
)

func TestACheckpointIsOfVersion2IfAnyPartNeedsIt(t *testing.T) {
	t.Parallel()
	nested := &trace.Trace{Steps: []*trace.Step{{Choices: []trace.Choice{{Kind: trace.List}}}}}
	for name, change := range map[string]func(*Run, *runner.Checkpoint){
		"a finding": func(r *Run, _ *runner.Checkpoint) {
			r.Sum.Findings = append(r.Sum.Findings, &runner.Finding{Trace: nested})
		},
		"a shrunk failure": func(r *Run, _ *runner.Checkpoint) {
			r.Shrunk = append(r.Shrunk, &Failure{Finding: runner.Finding{Trace: nested}})
		},
		"the search's memory": func(_ *Run, batch *runner.Checkpoint) { batch.MemoryVersion = 2 },
		"a later test that failed like an earlier one": func(r *Run, batch *runner.Checkpoint) {
			r.Sum.Findings = []*runner.Finding{{Trace: &trace.Trace{}}}
			batch.Sum.Findings = []*runner.Finding{{Trace: nested, Test: 1}}
		},
	} {
		s, err := Load(interrupted)
		if err != nil {
			t.Fatal(err)
		}
		r, batch := s.Runs[0], &runner.Checkpoint{}
		r.Pending = append(r.Pending, &span{})
		r.Pending[len(r.Pending)-1].Suspended = batch
		before := s.neededVersion()
		change(r, batch)
		if after := s.neededVersion(); before != 1 || after != 2 {
			t.Errorf("with %s, the version went from %d to %d", name, before, after)
		}
	}
}
