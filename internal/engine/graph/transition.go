package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
)

// A TransitionBuilder collects the declarations of one transition.
type TransitionBuilder struct {
	b     *Builder
	t     *Transition
	given setterCalls
	from  []mention
	// targets and outcomeFuncs are parallel to t.Outcomes, and guardFuncs to t.Guards.
	targets                  []mention
	guardFuncs, outcomeFuncs []unsafe.Pointer
	assigns                  []*Variable
}

// Transition adds a transition.
func (b *Builder) Transition(name string) *TransitionBuilder {
	pos := b.Edit()
	b.check(pos, needName("Transition", name))
	tb := &TransitionBuilder{
		b: b, targets: make([]mention, 1), outcomeFuncs: make([]unsafe.Pointer, 1),
		t: &Transition{Name: name, Pos: pos, ActionPos: pos, Weight: 1, Outcomes: make([]Outcome, 1)},
	}
	b.transitions = append(b.transitions, tb)
	return tb
}

// edit records the mistakes of one call, and returns its position.
func (tb *TransitionBuilder) edit(errs ...error) source.Pos {
	pos := tb.b.Edit()
	for _, err := range errs {
		if err != nil {
			tb.refuse(pos, "%v", err)
		}
	}
	return pos
}

// set is like edit, and also reports a second call of the same setter.
func (tb *TransitionBuilder) set(setter string, errs ...error) source.Pos {
	pos := tb.edit(errs...)
	if err := tb.given.set(setter, pos); err != nil {
		tb.refuse(pos, "%v", err)
	}
	return pos
}

func (tb *TransitionBuilder) refuse(pos source.Pos, format string, args ...any) {
	tb.b.Refuse(pos, "transition %q: %s", tb.t.Name, fmt.Sprintf(format, args...))
}

// From sets the states that the transition leaves.
func (tb *TransitionBuilder) From(states []string) {
	pos := tb.set("From")
	if len(states) == 0 || slices.Contains(states, "") {
		tb.refuse(pos, "From needs the names of states")
	}
	tb.from = mentions(states, pos)
}

// To sets the state in which the transition ordinarily ends.
func (tb *TransitionBuilder) To(state string) {
	tb.targets[0] = mention{state, tb.set("To", needName("To", state))}
}

// When adds a guard.
func (tb *TransitionBuilder) When(name string, guard Callback[func(Subject) bool]) {
	taken := slices.ContainsFunc(tb.t.Guards, func(g Guard) bool { return g.Name == name })
	pos := tb.edit(needName("When", name), needFunc(fmt.Sprintf("When %q", name), guard.id), needNew("guard", name, taken))
	tb.t.Guards = append(tb.t.Guards, Guard{Name: name, Pos: pos, Holds: guard.Func})
	tb.guardFuncs = append(tb.guardFuncs, guard.id)
}

// MaxWeight is the cap on weights, which keeps their sums finite.
const MaxWeight = 1e300

// CheckWeight says what is wrong with a weight, if anything.
func CheckWeight(w float64) error {
	if w >= 0 && !math.IsInf(w, 0) {
		return nil
	}
	return fmt.Errorf("weight %v: a weight must be finite and not negative", w)
}

// Weight sets a constant weight.
func (tb *TransitionBuilder) Weight(w float64) {
	tb.set("Weight", CheckWeight(w))
	tb.t.Weight, tb.t.Off = min(w, MaxWeight), w == 0
}

// WeightFunc sets a weight that depends on the state.
func (tb *TransitionBuilder) WeightFunc(w Callback[func(Subject) float64]) {
	tb.set("WeightFunc", needFunc("WeightFunc", w.id))
	tb.t.WeightFunc = w.Func
}

// Do sets an action that returns nothing.
func (tb *TransitionBuilder) Do(action Callback[func(Subject, Handle)]) {
	tb.t.Do, tb.t.ActionPos = action.Func, tb.set("Do", needFunc("Do", action.id))
	tb.t.LostWrite = action.LostWrite
}

// Try sets an action that may return an error.
func (tb *TransitionBuilder) Try(action Callback[func(Subject, Handle) error]) {
	tb.t.Try, tb.t.ActionPos = action.Func, tb.set("Try", needFunc("Try", action.id))
	tb.t.LostWrite = action.LostWrite
}

// Expect demands an error that matches the target.
func (tb *TransitionBuilder) Expect(target error) {
	tb.set("Expect", needTarget("Expect", target))
	tb.expectError(fmt.Sprint(target), is(target))
}

// ExpectFunc demands an error that match accepts.
func (tb *TransitionBuilder) ExpectFunc(name string, match func(error) bool) {
	tb.set("ExpectFunc", needName("ExpectFunc", name), needFunc("ExpectFunc", Wrap(match, match).id))
	tb.expectError(name, match)
}

func (tb *TransitionBuilder) expectError(name string, match func(error) bool) {
	tb.t.Expect, tb.t.ExpectName, tb.t.Expects = match, name, fmt.Sprintf("error %q", name)
}

// ExpectPanic demands a panic whose text contains the substring.
func (tb *TransitionBuilder) ExpectPanic(substring string) {
	tb.set("ExpectPanic")
	tb.t.Expects, tb.t.Panic, tb.t.Recovers = fmt.Sprintf("panic %q", substring), &substring, true
}

// CatchPanic allows a panic whose text contains the substring.
func (tb *TransitionBuilder) CatchPanic(substring, to string) {
	name := fmt.Sprintf("panic %q", substring)
	taken := slices.ContainsFunc(tb.t.Outcomes, func(o Outcome) bool { return o.Panic != nil && *o.Panic == substring })
	pos := tb.edit(needNew("CatchPanic", substring, taken))
	tb.addOutcome(Outcome{Guard: Guard{Name: name, Pos: pos}, Catch: true, Panic: &substring}, to, nil)
	tb.t.Recovers = true
}

// Catch allows an error that matches the target.
func (tb *TransitionBuilder) Catch(target error, to string) {
	name := fmt.Sprint(target)
	// Distinct errors may have one text, so only the same error twice is a duplicate.
	taken := slices.ContainsFunc(tb.t.Outcomes, func(o Outcome) bool { return o.Catch && o.Name == name && o.Matches != nil && o.Matches(target) })
	pos := tb.edit(needTarget("Catch", target), needNew("Catch", name, taken))
	tb.addOutcome(Outcome{Guard: Guard{Name: name, Pos: pos}, Catch: true, Matches: is(target)}, to, nil)
}

// CatchFunc allows an error that match accepts.
func (tb *TransitionBuilder) CatchFunc(name string, match func(error) bool, to string) {
	pos := tb.edit(needName("CatchFunc", name), needFunc("CatchFunc", Wrap(match, match).id), tb.needNewOutcome("CatchFunc", name, true))
	tb.addOutcome(Outcome{Guard: Guard{Name: name, Pos: pos}, Catch: true, Matches: match}, to, nil)
}

// NextIf adds a target that a condition selects.
func (tb *TransitionBuilder) NextIf(name string, cond Callback[func(Subject) bool], to string) {
	pos := tb.edit(needName("NextIf", name), needFunc(fmt.Sprintf("NextIf %q", name), cond.id), tb.needNewOutcome("NextIf", name, false))
	tb.addOutcome(Outcome{Guard: Guard{Name: name, Pos: pos, Holds: cond.Func}}, to, cond.id)
}

// Stay keeps the instance from moving for a span of virtual time after the step.
func (tb *TransitionBuilder) Stay(d time.Duration) {
	if pos := tb.set("Stay"); d < 0 {
		tb.refuse(pos, "Stay(%v) is negative", d)
	}
	tb.t.Stay = d
}

// Assigns lists the only variables that the transition may change.
func (tb *TransitionBuilder) Assigns(vars []*Variable) {
	pos := tb.set("Assigns")
	for _, v := range vars {
		if v == nil {
			tb.refuse(pos, "Assigns is given a nil variable")
		} else if !slices.Contains(tb.b.model.Variables, v) {
			tb.refuse(pos, "Assigns names variable %q of another model (%s); a frame covers only the model's own", v.Name, v.Pos.Short())
		}
	}
	tb.assigns, tb.t.Frame = vars, &Frame{Pos: pos}
}

func (tb *TransitionBuilder) addOutcome(o Outcome, to string, id unsafe.Pointer) {
	tb.t.Outcomes = append(tb.t.Outcomes, o)
	tb.targets = append(tb.targets, mention{to, o.Pos})
	tb.outcomeFuncs = append(tb.outcomeFuncs, id)
}

func (tb *TransitionBuilder) needNewOutcome(setter, name string, catch bool) error {
	return needNew(setter, name, slices.ContainsFunc(tb.t.Outcomes[1:], func(o Outcome) bool { return o.Name == name && o.Catch == catch }))
}

// checkSetters reports setters that contradict each other, or that need an action which the
// transition does not have.
func (tb *TransitionBuilder) checkSetters() {
	for _, pair := range [][2]string{
		{"Do", "Try"}, {"Weight", "WeightFunc"},
		{"Expect", "ExpectFunc"}, {"Expect", "ExpectPanic"}, {"ExpectFunc", "ExpectPanic"},
	} {
		if _, first := tb.given[pair[0]]; first {
			if pos, second := tb.given[pair[1]]; second {
				tb.refuse(pos, "it has both %s and %s; keep one", pair[0], pair[1])
			}
		}
	}
	if tb.t.Do == nil && tb.t.Try == nil {
		if pos, ok := tb.given["ExpectPanic"]; ok {
			tb.refuse(pos, "ExpectPanic needs an action: add Do or Try")
		}
		for _, o := range tb.t.Outcomes {
			if o.Panic != nil {
				tb.refuse(o.Pos, "CatchPanic needs an action: add Do or Try")
			}
		}
	}
	if _, tries := tb.given["Try"]; tries {
		return
	}
	const needsTry = "%s needs an action that returns an error: use Try"
	for _, setter := range []string{"Expect", "ExpectFunc"} {
		if pos, ok := tb.given[setter]; ok {
			tb.refuse(pos, needsTry, setter)
		}
	}
	for _, o := range tb.t.Outcomes {
		if o.Matches != nil {
			tb.refuse(o.Pos, needsTry, "Catch")
		}
	}
}

func needTarget(setter string, target error) error {
	if target == nil {
		return fmt.Errorf("%s is given a nil target", setter)
	}
	return nil
}

func is(target error) func(error) bool {
	return func(err error) bool { return errors.Is(err, target) }
}
