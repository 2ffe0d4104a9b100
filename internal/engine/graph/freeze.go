package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/gombat/gombat/internal/base/text"
)

// SoleState is the state of a model that names no initial one.
const SoleState = "main"

// Freeze checks the declarations and builds the tables, once. The error lists
// every mistake.
func (b *Builder) Freeze() (*Model, error) {
	b.freeze.Do(func() {
		b.frozen.Store(true)
		b.build()
		if b.problems != nil {
			b.err = errors.New(strings.Join(b.problems, "\n"))
			return
		}
		b.model.link(nil)
	})
	if b.err != nil {
		return nil, b.err
	}
	return &b.model, nil
}

func (b *Builder) build() {
	m := &b.model
	if m.Name == "" {
		b.Refuse(m.Pos, "it needs a name, given to New")
	}
	if len(b.transitions) == 0 {
		b.Refuse(m.Pos, "it has no transitions; add one with Transition")
		return
	}
	ids := b.collectStates()
	defer m.escapeNames()
	type departure struct {
		state int
		name  string
	}
	declared := map[departure]*Transition{}
	checks := checkNumbers{byName: map[string]int{}, byFunc: map[unsafe.Pointer]int{}}
	initialHasExit := false
	for _, tb := range b.transitions {
		tb.checkSetters()
		tb.resolve(ids, &checks)
		for _, from := range tb.t.From {
			key := departure{from, tb.t.Name}
			if first := declared[key]; first == tb.t {
				tb.refuse(tb.given["From"], "From names state %q twice", m.States[from].Name)
				break
			} else if first != nil {
				tb.refuse(tb.t.Pos, "duplicate name: the transition at %s also leaves state %q", first.Pos.Short(), m.States[from].Name)
				break
			}
			declared[key] = tb.t
			initialHasExit = initialHasExit || from == 0
		}
		m.Transitions = append(m.Transitions, tb.t)
	}
	if !initialHasExit && b.initial != nil {
		b.Refuse(b.initial.pos, "no transition leaves the Initial state %q%s", b.initial.name, b.stateHint(b.initial.name))
	}
	b.checkAcceptances(ids)
}

// escapeNames makes every name valid UTF-8; see text.Name.
func (m *Model) escapeNames() {
	escape := func(names ...*string) {
		for _, name := range names {
			*name = text.Name(*name)
		}
	}
	for _, s := range m.States {
		s.Declared = s.Name
		escape(&s.Name)
	}
	for _, t := range m.Transitions {
		escape(&t.Name)
		for i := range t.Guards {
			escape(&t.Guards[i].Name)
		}
		for i := range t.Outcomes {
			escape(&t.Outcomes[i].Name)
		}
	}
	for i := range m.Accepted {
		a := &m.Accepted[i]
		escape(&a.Model, &a.State, &a.Transition, &a.Guard)
	}
}

// collectStates numbers the states in the order in which they are first named, and marks the
// final and exclusive ones.
func (b *Builder) collectStates() map[string]int {
	m := &b.model
	ids := map[string]int{}
	add := func(state mention) {
		if _, known := ids[state.name]; !known && state.name != "" {
			ids[state.name] = len(m.States)
			m.States = append(m.States, &State{Name: state.name, Pos: state.pos})
		}
	}
	if b.initial != nil && b.initial.name != "" {
		add(*b.initial)
	} else {
		add(mention{SoleState, m.Pos})
	}
	for _, tb := range b.transitions {
		for _, state := range slices.Concat(tb.from, tb.targets) {
			add(state)
		}
	}
	if b.initial == nil && len(m.States) > 1 {
		b.Refuse(m.States[1].Pos, "it names state %q but has no Initial; say in which state it starts", m.States[1].Name)
	}
	mark := func(setter string, states []mention, set func(*State)) {
		for _, state := range states {
			if id, ok := ids[state.name]; ok {
				set(m.States[id])
			} else {
				b.Refuse(state.pos, "%s names %q, which no transition enters or leaves%s", setter, state.name, b.stateHint(state.name))
			}
		}
	}
	mark("Final", b.finals, func(s *State) { s.Final = true })
	mark("Exclusive", b.exclusives, func(s *State) { s.Exclusive = true })
	return ids
}

// stateHint suggests a state whose name is similar to the given one. It includes that state's
// position, because the typo may be there instead.
func (b *Builder) stateHint(name string) string {
	var others []string
	for _, s := range b.model.States {
		if s.Name != name {
			others = append(others, s.Name)
		}
	}
	closest := text.Closest(name, others)
	for _, s := range b.model.States {
		if s.Name == closest {
			return fmt.Sprintf("; did you mean %q? That is named at %s", closest, s.Pos.Short())
		}
	}
	return ""
}

// resolve turns the transition's names into numbers.
func (tb *TransitionBuilder) resolve(ids map[string]int, checks *checkNumbers) {
	m, t := &tb.b.model, tb.t
	for _, state := range tb.from {
		t.From = append(t.From, ids[state.name])
	}
	if _, given := tb.given["From"]; !given {
		for id, s := range m.States {
			if !s.Final || len(m.States) == 1 {
				t.From = append(t.From, id)
			}
		}
		if len(t.From) == 0 {
			tb.refuse(t.Pos, "it has no source, because every state is final; add From")
		}
	}
	for i := range t.Guards {
		t.Guards[i].Check = checks.number(t.Guards[i].Name, tb.guardFuncs[i])
	}
	for i, target := range tb.targets {
		o := &t.Outcomes[i]
		o.To = Stay
		if target.name != "" {
			o.To = ids[target.name]
		}
		if o.Holds != nil {
			o.Check = checks.number(o.Name, tb.outcomeFuncs[i])
		}
	}
	if t.Frame != nil {
		t.Frame.Fixed = slices.DeleteFunc(slices.Clone(m.Variables), func(v *Variable) bool { return slices.Contains(tb.assigns, v) })
	}
	if t.Do == nil && t.Try == nil {
		t.Do = func(Subject, Handle) {}
	}
}

// checkNumbers assigns the values of Guard.Check, starting from 1.
type checkNumbers struct {
	byName map[string]int
	byFunc map[unsafe.Pointer]int
}

func (c *checkNumbers) number(name string, function unsafe.Pointer) int {
	n := cmp.Or(c.byFunc[function], c.byName[name], len(c.byFunc)+1)
	c.byName[name], c.byFunc[function] = n, n
	return n
}

// checkAcceptances reports each Accept that names an unknown state or transition. A guard's name
// cannot be checked, because it may belong to a Require, which is known only at run time.
func (b *Builder) checkAcceptances(ids map[string]int) {
	var transitions []string
	for _, t := range b.model.Transitions {
		transitions = append(transitions, t.Name)
	}
	for _, a := range b.model.Accepted {
		if a.Model != "" && a.Model != b.model.Name {
			continue
		}
		if _, ok := ids[a.State]; !ok && a.State != "" {
			b.Refuse(a.Pos, "Accept names an unknown state %q%s", a.State, b.stateHint(a.State))
		}
		if a.Transition != "" && !slices.Contains(transitions, a.Transition) {
			b.Refuse(a.Pos, "Accept names an unknown transition %q%s", a.Transition, text.Hint(a.Transition, transitions))
		}
	}
}
