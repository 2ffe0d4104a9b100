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

// This file handles the types whose state cannot be read from their fields as they are.

// opaquePackages lists the packages whose structs are not looked into, so that only their identity
// counts. They belong to the engine, the runtime or the system, and other goroutines write to them.
var opaquePackages = []string{
	source.PublicPackage, reflect.TypeFor[walk.Walker]().PkgPath(), reflect.TypeFor[graph.Model]().PkgPath(),
	"context", "crypto/tls", "database/sql", "hash/maphash", "log", "log/slog", "net", "net/http", "net/http/httptest",
	"os", "os/exec", "reflect", "runtime", "sync", "syscall", "testing", "time",
}

func (s *Sequence) writeStruct(v reflect.Value) {
	t := v.Type()
	switch pkg := t.PkgPath(); {
	case t == reflect.TypeFor[time.Time]():
		s.writeTime(*(*time.Time)(v.Addr().UnsafePointer()))
	case t == reflect.TypeFor[sync.Map]():
		s.writeMap(value.Contents(v))
	case t == reflect.TypeFor[sync.Once]():
		s.writeField(v, "done")
	case value.Conceals(t):
		s.writeValue(value.Contents(v))
	case pkg == source.PublicPackage && strings.HasPrefix(t.Name(), "Pool["):
		// Only a pool's elements are state; its capacity and the steps that added them are not.
		elements := value.Exposed(v.FieldByName("elements"))
		s.writeNumber(uint64(elements.Len()))
		s.queue = append(s.queue, elements)
	case slices.Contains(opaquePackages, pkg) || strings.HasPrefix(pkg, "internal/"):
	default:
		for i := range v.NumField() {
			s.writeValue(value.Exposed(v.Field(i)))
		}
	}
}

func (s *Sequence) writeField(v reflect.Value, name string) {
	if f := v.FieldByName(name); f.IsValid() {
		s.writeValue(value.Exposed(f))
	}
}

// writeHandle writes a pointer that only identifies something, an instance or a type, and reports
// whether v is such a pointer.
func (s *Sequence) writeHandle(v reflect.Value) bool {
	switch t := v.Type().Elem(); {
	case t.PkgPath() == source.PublicPackage && t.Name() == "Instance":
		s.writeNumber(uint64((*walk.Instance)(v.UnsafePointer()).ID()))
	case t.PkgPath() == "reflect" && v.Type().Implements(reflect.TypeFor[reflect.Type]()):
		s.AddText(v.Interface().(reflect.Type).String())
	default:
		return false
	}
	return true
}

// A time that is closer to the present than recent is assumed to be a reading of the clock.
const recent = 24 * time.Hour

// writeTime writes a time. A reading of the real clock differs in every replay, so it is left out.
// Under fake time, its distance from the present is written.
func (s *Sequence) writeTime(t time.Time) {
	switch {
	case s.writeBool(t.IsZero()):
	case s.FakeTime:
		s.writeNumber(uint64(time.Until(t)))
	case s.writeBool(t != t.Round(0) || time.Until(t).Abs() < recent): // only == sees the monotonic reading
	default:
		s.writeNumber(uint64(t.Unix()))
		s.writeNumber(uint64(t.Nanosecond()))
	}
}

// functionName identifies a function by its code. Reflection cannot read what a closure captures.
func functionName(v reflect.Value) string { return runtime.FuncForPC(v.Pointer()).Name() }
