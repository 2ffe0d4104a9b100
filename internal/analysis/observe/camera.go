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

// A camera takes pictures of concrete states, on the walk's goroutine.
type camera struct {
	sequence statekey.Sequence
	shallow  bool // see Request
}

// A picture is a concrete state.
type picture struct {
	*Snapshot
	key    Key
	models []*graph.Model
	work   int
}

// take returns the present state. If it looks as expected, it gets no key, which is the
// costly part.
//
// All that the snapshot shows goes into the key, so that a concrete state has one value of
// each variable even if the SUT keeps it out of reach: in a closure, a file or a global.
func (c *camera) take(w *walk.Walker, expected *Snapshot) *picture {
	p := &picture{Snapshot: &Snapshot{}}
	for _, in := range w.Instances() {
		p.Instances, p.models = append(p.Instances, look(w, in)), append(p.models, in.Model())
	}
	if expected != nil && p.looksLike(expected) {
		return p
	}
	var parts []reflect.Value
	if !c.shallow {
		parts = partsOf(w.Instances())
	}
	s := &c.sequence
	s.Reset()
	for i, in := range w.Instances() {
		seen := &p.Instances[i]
		s.Text(fmt.Sprint(seen.Ref, seen.Parent, seen.State, seen.Offers))
		for _, v := range in.Model().Variables {
			s.Text(seen.Values[v.Name])
		}
		// What a model has left out must not come back through a child that points to it.
		if m := in.Model(); m.Part != nil && m.Type.Kind() == reflect.Pointer && !slices.ContainsFunc(parts, pointsTo(in)) {
			s.Exclude(subject(in))
		}
	}
	for _, part := range parts {
		s.Add(part)
	}
	sum := s.Sum()
	p.key, p.Cut, p.work = Key(base64.RawStdEncoding.EncodeToString(sum[:15])), s.Cut, s.Size
	return p
}

// partsOf returns what counts of each instance. Of a child that has ended, nothing does.
func partsOf(instances []*walk.Instance) []reflect.Value {
	var parts []reflect.Value
	for _, in := range instances {
		switch part := in.Model().Part; {
		case in.Parent() != nil && !in.State().Left:
		case part != nil:
			parts = append(parts, reflect.ValueOf(new(read(part, in))).Elem())
		default:
			parts = append(parts, subject(in))
		}
	}
	return parts
}

// pointsTo returns a test for a declared part that is the instance's whole state.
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

func look(w *walk.Walker, in *walk.Instance) Instance {
	seen := Instance{Ref: in.Ref(), Parent: -1, State: in.State().Name, Values: map[string]string{}}
	if in.Parent() != nil {
		seen.Parent = int(in.Parent().ID())
	}
	for _, v := range in.Model().Variables {
		seen.Values[v.Name] = show(read(v.Read, in))
	}
	for _, o := range w.Offers(in) {
		seen.Offers = append(seen.Offers, Offer{o.Edge.Transition.Name, o.Obstacle})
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

// show renders a variable's value. One that is too long to show whole ends in a digest, so
// that it is not taken for another.
func show(v any) string {
	shown := value.Render(v)
	if _, panicked := v.(walk.Panic); panicked || !strings.Contains(shown, "…") {
		return shown
	}
	s := statekey.Sequence{ByValue: true}
	s.Add(reflect.ValueOf(v))
	sum := s.Sum()
	return fmt.Sprintf("%s #%x", shown, sum[:4])
}

func (s *Snapshot) looksLike(other *Snapshot) bool {
	return slices.EqualFunc(s.Instances, other.Instances, func(a, b Instance) bool {
		return a.Ref == b.Ref && a.Parent == b.Parent && a.State == b.State && maps.Equal(a.Values, b.Values) && slices.Equal(a.Offers, b.Offers)
	})
}
