package walk

import (
	"github.com/gombat/gombat/internal/engine/history"
	"github.com/gombat/gombat/internal/engine/tb"
)

// maxAnswers is how many combinations of answers to Bool are tried for one run of an effect.
const maxAnswers = 1 << 10

// An effectRun is the state of an effect that is being tried.
type effectRun struct {
	test *Test // the real one
	op   *operation
	// answers are those to its calls of Bool, of which asked have been given.
	answers []bool
	asked   int
}

// newEffectTest returns a test that takes the checks of effects in place of the real one.
func (w *Walker) newEffectTest() *Test {
	t := &Test{w: w, detail: w.Detail, wantsValues: w.Detail == Explaining, effect: &effectRun{test: w.test}}
	t.Init(w.ctx, w.cfg.Env)
	t.handle = &t.stepHandle
	t.handle.reporter, t.handle.test = &t.T, t
	t.handle.use.Store(ofEffect)
	return t
}

// Either answers a call of Bool if it is made in an effect, where both answers are tried.
func (h *Handle) Either() (answer, inEffect bool) {
	run := h.test.effect
	if run == nil {
		return false, false
	}
	if run.asked == len(run.answers) {
		run.answers = append(run.answers, false)
	}
	run.asked++
	return run.answers[run.asked-1], true
}

// Apply implements history.Effect.
func (op *operation) Apply(from history.State, to []history.State) ([]history.State, bool) {
	w := op.reference.test.w
	if w.prober == nil {
		w.prober = w.newEffectTest()
		w.prober.Probe()
	}
	run := w.prober.effect
	run.op, run.answers = op, run.answers[:0]
	for range maxAnswers {
		state := op.reference.spec.Copy(from)
		if op.passes(w.prober, state) {
			to = append(to, state)
		}
		// The answers are advanced like an odometer.
		run.answers = run.answers[:run.asked]
		for len(run.answers) > 0 && run.answers[len(run.answers)-1] {
			run.answers = run.answers[:len(run.answers)-1]
		}
		if len(run.answers) == 0 {
			return to, true
		}
		run.answers[len(run.answers)-1] = true
	}
	return to, false
}

// passes runs the effect on a state, and reports whether it neither fails a check nor panics.
func (op *operation) passes(prober *Test, state history.State) (passed bool) {
	t := op.reference.test
	prober.effect.asked = 0
	t.inEffect.Store(true)
	defer func() {
		_ = recover()
		t.inEffect.Store(false)
		if prober.Flags.Load() != 0 {
			passed = prober.Flags.Swap(0)&tb.HasVerdict == 0 && passed
			prober.TakeLogs()
		}
		if prober.wantsValues {
			if results := prober.takeResults(); passed || !op.passed && len(results) >= len(op.results) {
				op.results = results
			}
			op.applied, op.passed = true, op.passed || passed
		}
		t.exitIfEnded()
		if t.w.requests.Load()&pinged != 0 {
			t.w.showProgress()
		}
	}()
	op.effect(state, prober.handle)
	return true
}

// explain runs an effect that does not fit a state, and returns its failure.
func (op *operation) explain(state history.State) *tb.Failure {
	r := op.reference
	t := r.test.w.newEffectTest()
	t.effect.op = op
	done := make(chan struct{})
	go func() { // Fatal ends it
		defer close(done)
		if s := r.test.w.scheduler; s != nil {
			defer s.JoinWalk().Detach()
			defer s.LeaveWalk()
			defer r.test.inEffect.Store(r.test.inEffect.Swap(true))
		}
		returned := false
		defer func() {
			if p := recover(); !returned {
				t.reportUnwinding(p)
			}
		}()
		op.effect(r.spec.Copy(state), t.handle)
		returned = true
	}()
	<-done
	r.test.exitIfEnded()
	failure, skip := t.End()
	switch {
	case skip != nil:
		return &tb.Failure{Identity: skip.Identity, Message: "an effect calls Skip; let it return, or fail a check"}
	case failure == nil:
		return &tb.Failure{Identity: tb.Identity{Kind: tb.Misuse, Pos: r.pos},
			Message: "an effect has both failed and passed in one state; it must depend only on that state, and on results that do not change after the call"}
	}
	if t.wantsValues {
		op.results = t.takeResults()
	}
	return failure
}
