package statekey

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/walk"
)

// This file has the types whose memory says more, or less, than their state.

// opaque lists the packages whose structs count only by which references share them. They
// belong to the engine, the runtime or the system, and other goroutines write to them.
var opaque = []string{
	source.PublicPackage, reflect.TypeFor[walk.Walker]().PkgPath(), reflect.TypeFor[graph.Model]().PkgPath(),
	"context", "crypto/tls", "database/sql", "hash/maphash", "log", "log/slog", "net", "net/http", "net/http/httptest",
	"os", "os/exec", "reflect", "runtime", "sync", "syscall", "testing", "time",
}

func (s *Sequence) fields(v reflect.Value) {
	t := v.Type()
	switch pkg := t.PkgPath(); {
	case t == reflect.TypeFor[time.Time]():
		s.instant(*(*time.Time)(v.Addr().UnsafePointer()))
	case t == reflect.TypeFor[sync.Map]():
		s.entries(value.Contents(v))
	case t == reflect.TypeFor[sync.Once]():
		s.named(v, "done")
	case value.Conceals(t):
		s.value(value.Contents(v))
	case pkg == source.PublicPackage && strings.HasPrefix(t.Name(), "Pool["):
		// Neither the steps that added the elements nor the room for more is state.
		elements := value.Exposed(v.FieldByName("elements"))
		s.number(uint64(elements.Len()))
		s.queue = append(s.queue, elements)
	case slices.Contains(opaque, pkg) || strings.HasPrefix(pkg, "internal/"):
	default:
		for i := range v.NumField() {
			s.value(value.Exposed(v.Field(i)))
		}
	}
}

func (s *Sequence) named(v reflect.Value, name string) {
	if f := v.FieldByName(name); f.IsValid() {
		s.value(value.Exposed(f))
	}
}

// handle writes a pointer that is a name for something, and reports whether it is one.
func (s *Sequence) handle(v reflect.Value) bool {
	switch t := v.Type().Elem(); {
	case t.PkgPath() == source.PublicPackage && t.Name() == "Instance":
		s.number(uint64((*walk.Instance)(v.UnsafePointer()).ID()))
	case t.PkgPath() == "reflect" && v.Type().Implements(reflect.TypeFor[reflect.Type]()):
		s.Text(v.Interface().(reflect.Type).String())
	default:
		return false
	}
	return true
}

// recent is how near to the present a time must be to be taken for a reading of the clock.
const recent = 24 * time.Hour

// instant writes a time. A reading of the real clock differs in every replay, and is left
// out. Under fake time, what counts is how far away it is.
func (s *Sequence) instant(t time.Time) {
	switch {
	case s.flag(t.IsZero()):
	case s.FakeTime:
		s.number(uint64(time.Until(t)))
	case s.flag(t != t.Round(0) || time.Until(t).Abs() < recent): // only == sees the monotonic reading
	default:
		s.number(uint64(t.Unix()))
		s.number(uint64(t.Nanosecond()))
	}
}

// functionName is all that can be had of a function: what a closure holds is out of reach.
func functionName(v reflect.Value) string { return runtime.FuncForPC(v.Pointer()).Name() }
