package study

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/tool/report"
)

const (
	observePage = "observe.html"
	// maxEdgesNamed bounds the comment at the top of a witness.
	maxEdgesNamed = 10
	// maxWitnessSteps bounds the steps of all witnesses, which grow with the square of a test's length.
	maxWitnessSteps = 5_000_000
)

// machineFiles returns a base name for each machine's files. The names differ even on a file system
// that ignores case. In a clash, the machine of a single variable keeps the plain name.
func machineFiles(machines []*observe.Machine) []string {
	names, taken := make([]string, len(machines)), map[string]bool{}
	for _, single := range []bool{true, false} {
		for i, m := range machines {
			if single != (len(m.Variables) == 1) {
				continue
			}
			// No name from store.Name has a tilde.
			base := store.Name(machineTitle(m))
			names[i] = base
			for n := 2; taken[strings.ToLower(strings.ToUpper(names[i]))]; n++ {
				names[i] = fmt.Sprintf("%s~%d", base, n)
			}
			taken[strings.ToLower(strings.ToUpper(names[i]))] = true
		}
	}
	return names
}

func writeObservation(ctx context.Context, dir string, o *report.Observation) error {
	files, err := witnessFiles(o)
	if err != nil {
		return err
	}
	for _, a := range o.Machines {
		files[a.File+".dot"], files[a.File+".svg"] = a.DOT, a.SVG
	}
	var page bytes.Buffer
	if err := cmp.Or(o.WritePage(&page), ctx.Err()); err != nil {
		return err
	}
	files[observePage] = page.Bytes()
	return replaceOutput(dir, "observe", files)
}

// witnessFiles returns the contents of the trace files by path, and fills in o.Witnesses. Edges
// with the same witness share a file, which names them in a comment.
func witnessFiles(o *report.Observation) (map[string][]byte, error) {
	files, shows := map[string][]byte{}, map[string][]string{}
	steps := 0
	for _, a := range o.Machines {
		for _, e := range a.Edges {
			steps += e.Witness.Len()
		}
	}
	if steps > maxWitnessSteps {
		return nil, fmt.Errorf("the witnesses would have %d steps in all, and the limit is %d; lower --steps or --max-states, or use --only-state or --only-test", steps, maxWitnessSteps)
	}
	o.Witnesses = map[*observe.Edge]string{}
	for _, a := range o.Machines {
		for _, e := range a.Edges {
			data, err := e.Witness.Encode()
			if err != nil {
				return nil, fmt.Errorf("the witness of %v: %w", e, err)
			}
			path := fmt.Sprintf("witnesses/%s-%.6x.yaml", store.Stem(e.Witness), sha256.Sum256(data))
			o.Witnesses[e], files[path] = path, data
			if len(shows[path]) < maxEdgesNamed {
				shows[path] = append(shows[path], e.String())
			}
		}
	}
	for path, lines := range shows {
		files[path] = slices.Concat(trace.Comment(lines...), files[path])
	}
	return files, nil
}
