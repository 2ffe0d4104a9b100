package hooks

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// A context makes its Done channel when that is first asked for. If that were in a test's bubble, the next
// test to use a package-level context would end the process. So the first contexts that are made outside a
// bubble, which include all of those, get their channels at once.
var (
	outerContexts atomic.Int32
	outerChannels sync.Map // by their addresses
)

const mostOuterContexts = 1024

// Cancelable wraps the results of context.WithCancel and its like.
func Cancelable[F any](ctx context.Context, cancel F) (context.Context, F) {
	if !schedule.MayBeInBubble() && outerContexts.Load() < mostOuterContexts {
		outerContexts.Add(1)
		outerChannels.Store(reflect.ValueOf(ctx.Done()).UnsafePointer(), nil)
	}
	return ctx, cancel
}

// Deadline is Cancelable for context.WithTimeout and its like.
func Deadline(ctx context.Context, cancel context.CancelFunc) (context.Context, context.CancelFunc) {
	if schedule.Current() == nil {
		return Cancelable(ctx, cancel)
	}
	deadline, _ := ctx.Deadline()
	setTimer(ctx, time.Until(deadline), 0)
	return ctx, func() {
		setTimer(ctx, 0, 0)
		cancel()
	}
}

// ContextAfterFunc is context.AfterFunc.
func (s Site) ContextAfterFunc(ctx context.Context, f func()) (stop func() bool) {
	return Func(context.AfterFunc(ctx, s.callback(f)), s)
}
