package observe

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/analysis/statekey"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A stateReader reads concrete states. It must be used on the goroutine that runs the test.
type stateReader struct {
	sequence      statekey.Sequence
	snapshotsOnly bool // see Request
}

// A capturedState is a concrete state's snapshot and key, with the models of its instances and the
// number of values that were read.
type capturedState struct {
	*Snapshot
	key    Key
	models []*graph.Model
	work   int
}

// capture reads the current state. If its snapshot equals expected, capture skips the key, which is
// the costly part.
//
// The whole snapshot goes into the key. A concrete state therefore has one value of each variable,
// even if the SUT keeps that value where reflection cannot reach it: in a closure, a file or a
// global.
func (r *stateReader) capture(w *walk.Walker, expected *Snapshot) *capturedState {
	p := &capturedState{Snapshot: &Snapshot{}}
	for _, in := range w.Instances() {
		p.Instances, p.models = append(p.Instances, snapshotInstance(w, in)), append(p.models, in.Model())
	}
	if expected != nil && p.equal(expected) {
		return p
	}
	var parts []reflect.Value
	if !r.snapshotsOnly {
		parts = stateRoots(w.Instances())
	}
	s := &r.sequence
	s.Reset()
	for i, in := range w.Instances() {
		seen := &p.Instances[i]
		s.AddText(fmt.Sprint(seen.Ref, seen.Parent, seen.State, seen.Outgoing))
		for _, v := range in.Model().Variables {
			s.AddText(seen.Values[v.Name])
		}
		// What a model leaves out with Distinguish must not be reached through a child's pointer to it.
		if m := in.Model(); m.Part != nil && m.Type.Kind() == reflect.Pointer && !slices.ContainsFunc(parts, pointsTo(in)) {
			s.Exclude(subject(in))
		}
	}
	for _, part := range parts {
		s.Add(part)
	}
	sum := s.Sum()
	p.key, p.Truncated, p.work = Key(base64.RawStdEncoding.EncodeToString(sum[:15])), s.Truncated, s.Size
	return p
}

// stateRoots returns the values that make up the concrete state: each instance's state, or the part
// that its model names with Distinguish. A child that has ended contributes nothing.
func stateRoots(instances []*walk.Instance) []reflect.Value {
	var parts []reflect.Value
	for _, in := range instances {
		switch part := in.Model().Part; {
		case in.Parent() != nil && !in.State().HasExit:
		case part != nil:
			parts = append(parts, reflect.ValueOf(new(read(part, in))).Elem())
		default:
			parts = append(parts, subject(in))
		}
	}
	return parts
}

// pointsTo returns a predicate that reports whether a root from Distinguish is the instance's whole state.
func pointsTo(in *walk.Instance) func(reflect.Value) bool {
	return func(part reflect.Value) bool {
		return part.Kind() == reflect.Interface && part.Elem().Kind() == reflect.Pointer && part.Elem().Equal(subject(in))
	}
}

func subject(in *walk.Instance) reflect.Value {
	t := in.Model().Type
	if t.Kind() == reflect.Pointer {
		return reflect.NewAt(t.Elem(), in.Subject())
	}
	return reflect.NewAt(t, in.Subject()).Elem()
}

func snapshotInstance(w *walk.Walker, in *walk.Instance) Instance {
	seen := Instance{Ref: in.Ref(), Parent: -1, State: in.State().Name, Values: map[string]string{}}
	if in.Parent() != nil {
		seen.Parent = int(in.Parent().ID())
	}
	for _, v := range in.Model().Variables {
		seen.Values[v.Name] = renderVariable(read(v.Read, in))
	}
	for _, o := range w.Offers(in) {
		seen.Outgoing = append(seen.Outgoing, Outgoing{o.Edge.Transition.Name, o.Obstacle})
	}
	return seen
}

func read(f func(graph.Subject) any, in *walk.Instance) (v any) {
	defer func() {
		if r := recover(); r != nil {
			v = walk.Panic{Value: exceptionOf(fmt.Sprint(r)).Message}
		}
	}()
	return f(in.Subject())
}

// renderVariable renders a variable's value. If the text had to be shortened, a digest of the value
// is appended, so that different values keep different texts.
func renderVariable(v any) string {
	shown := value.Render(v)
	if _, panicked := v.(walk.Panic); panicked || !strings.Contains(shown, "…") {
		return shown
	}
	s := statekey.Sequence{ByValue: true}
	s.Add(reflect.ValueOf(v))
	sum := s.Sum()
	return fmt.Sprintf("%s #%x", shown, sum[:4])
}

func (s *Snapshot) equal(other *Snapshot) bool {
	return slices.EqualFunc(s.Instances, other.Instances, func(a, b Instance) bool {
		return a.Ref == b.Ref && a.Parent == b.Parent && a.State == b.State && maps.Equal(a.Values, b.Values) && slices.Equal(a.Outgoing, b.Outgoing)
	})
}
