package hooks

import (
	"reflect"
	"runtime"
	"testing/synctest"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// Yield lets other goroutines run.
func (s Site) Yield() {
	if g := schedule.Current(); g != nil {
		g.Point(s.engine())
	}
}

// Point is Yield within an expression, once v has been evaluated.
func Point[T any](v T, s Site) T {
	s.Yield()
	return v
}

// Func returns a function that yields, and then calls f.
func Func[F any](f F, s Site) F {
	if schedule.Current() == nil {
		return f
	}
	return wrap(f, func(call func()) {
		s.Yield()
		call()
	})
}

// wrap returns a function like f, whose calls are made by around. If that does not make one, f must have no result.
func wrap[F any](f F, around func(call func())) F {
	if plain, ok := any(f).(func()); ok {
		return any(func() { around(plain) }).(F)
	}
	v := reflect.ValueOf(f)
	return reflect.MakeFunc(v.Type(), func(args []reflect.Value) (results []reflect.Value) {
		for out := range v.Type().Outs() {
			results = append(results, reflect.Zero(out))
		}
		around(func() {
			if v.Type().IsVariadic() {
				results = v.CallSlice(args)
			} else {
				results = v.Call(args)
			}
		})
		return results
	}).Interface().(F)
}

// Go returns the function that a go statement is to call in place of f.
func Go[F any](f F, s Site) F {
	g := schedule.Current()
	if g == nil {
		return f
	}
	return wrap(f, g.Go(s.engine()).Run)
}

// Gosched is runtime.Gosched.
func (s Site) Gosched() {
	if g := schedule.Current(); g != nil {
		g.Gosched(s.engine())
	} else {
		runtime.Gosched()
	}
}

// Wait is synctest.Wait.
func (s Site) Wait() {
	if g := schedule.Current(); g != nil {
		g.WaitForOthers(s.engine())
	} else {
		synctest.Wait()
	}
}
