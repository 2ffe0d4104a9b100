package graph

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
)

// A Builder collects a model's declarations and the mistakes in them. Each
// method notes the line of user code that called it.
type Builder struct {
	model       Model
	initial     *mention
	finals      []mention
	exclusives  []mention
	transitions []*TransitionBuilder
	given       setterCalls
	problems    []string

	freeze sync.Once
	frozen atomic.Bool
	err    error
}

// A mention is a name, and where the user wrote it.
type mention struct {
	name string
	pos  source.Pos
}

// setterCalls records where each setter that may be called only once was called.
type setterCalls map[string]source.Pos

// A Callback is a user's function, wrapped for the engine.
type Callback[F any] struct {
	Func F
	// id is the address of the user's function value: nil if that is nil, and
	// equal for two uses of one function.
	id unsafe.Pointer
	// LostWrite is for an action; see Transition.LostWrite.
	LostWrite source.Pos
}

// Wrap pairs a user's function with its wrapper.
func Wrap[U, F any](user U, wrapper F) Callback[F] {
	return Callback[F]{Func: wrapper, id: *(*unsafe.Pointer)(unsafe.Pointer(&user))}
}

// New starts a model.
func New(name string, state reflect.Type) *Builder {
	return &Builder{model: Model{Name: text.Name(name), Type: state, Pos: source.Caller()}}
}

// MarkProperty makes the model that of a property.
func (b *Builder) MarkProperty() { b.model.Property = true }

// Name returns the model's name.
func (b *Builder) Name() string { return b.model.Name }

const maxProblems = 20

// Refuse records a mistake in the declarations, which Freeze will return.
func (b *Builder) Refuse(pos source.Pos, format string, args ...any) {
	// Declarations in a loop repeat their mistakes.
	problem := fmt.Sprintf("%s: model %q: %s", pos.Short(), b.model.Name, fmt.Sprintf(format, args...))
	if len(b.problems) < maxProblems && !slices.Contains(b.problems, problem) {
		b.problems = append(b.problems, problem)
	}
}

// Edit returns the position of the user's call that is changing the model. It panics if the
// model is frozen, because running tests may be reading it.
func (b *Builder) Edit() source.Pos {
	pos := source.Caller()
	if b.frozen.Load() {
		panic(fmt.Sprintf("mbt: %s: model %q is frozen, because it has been used; declare everything before the first run or launch", pos.Short(), b.model.Name))
	}
	return pos
}

func (s *setterCalls) set(setter string, pos source.Pos) error {
	if *s == nil {
		*s = setterCalls{}
	}
	if first, ok := (*s)[setter]; ok {
		return fmt.Errorf("%s is given twice, first at %s", setter, first.Short())
	}
	(*s)[setter] = pos
	return nil
}

// Setup sets the function that makes the state of a test.
func (b *Builder) Setup(f Callback[func(Handle) Subject]) {
	pos := b.Edit()
	b.check(pos, b.given.set("Setup", pos), needFunc("Setup", f.id))
	b.model.Setup = f.Func
}

// MaxClients is the most clients that a model may have.
const MaxClients = 1024

// Clients sets the number of instances that a test begins with.
func (b *Builder) Clients(n int) {
	pos := b.Edit()
	b.check(pos, b.given.set("Clients", pos))
	if n < 1 || n > MaxClients {
		b.Refuse(pos, "Clients(%d): the number must be from 1 to %d", n, MaxClients)
	}
	b.model.Clients = n
}

// Initial names the first state.
func (b *Builder) Initial(state string) {
	pos := b.Edit()
	b.check(pos, b.given.set("Initial", pos), needName("Initial", state))
	b.initial = &mention{state, pos}
}

// Final marks states in which stopping is intended.
func (b *Builder) Final(states []string) { b.finals = append(b.finals, mentions(states, b.Edit())...) }

// Exclusive marks states in which at most one transition should be enabled.
func (b *Builder) Exclusive(states []string) {
	b.exclusives = append(b.exclusives, mentions(states, b.Edit())...)
}

// Invariant adds an invariant.
func (b *Builder) Invariant(name string, check Callback[func(Subject, Handle)]) {
	b.addCheck(&b.model.Invariants, "Invariant", "invariant", name, check)
}

// AtEnd adds a check that runs after the last step.
func (b *Builder) AtEnd(name string, check Callback[func(Subject, Handle)]) {
	b.addCheck(&b.model.AtEnd, "AtEnd", "AtEnd check", text.Name(name), check)
}

func (b *Builder) addCheck(checks *[]Invariant, setter, noun, name string, check Callback[func(Subject, Handle)]) {
	pos := b.Edit()
	taken := slices.ContainsFunc(*checks, func(i Invariant) bool { return i.Name == name })
	b.check(pos, needName(setter, name), needFunc(fmt.Sprintf("%s %q", setter, name), check.id), needNew(noun, name, taken))
	*checks = append(*checks, Invariant{name, pos, check.Func})
}

// Observe adds a variable.
func (b *Builder) Observe(name string, newCell Callback[func() Cell]) *Variable {
	pos := b.Edit()
	name = text.Name(name)
	taken := slices.ContainsFunc(b.model.Variables, func(v *Variable) bool { return v.Name == name })
	b.check(pos, needName("Observe", name), needFunc(fmt.Sprintf("Observe %q", name), newCell.id), needNew("variable", name, taken))
	v := &Variable{Name: name, Pos: pos, Index: len(b.model.Variables), NewCell: newCell.Func}
	b.model.Variables = append(b.model.Variables, v)
	return v
}

// Distinguish sets the function that returns the part of a state by which states are told apart.
func (b *Builder) Distinguish(part Callback[func(Subject) any]) {
	pos := b.Edit()
	b.check(pos, b.given.set("Distinguish", pos), needFunc("Distinguish", part.id))
	b.model.Part = part.Func
}

// Child declares a model that this one launches.
func (b *Builder) Child(child *Builder) {
	if pos := b.Edit(); child == nil {
		b.Refuse(pos, "Children is given a nil model")
		return
	}
	b.model.Children, b.model.ChildNames = append(b.model.Children, child), append(b.model.ChildNames, child.Name())
}

// Accept silences a warning. kindErr is not nil if the warning's kind is invalid.
func (b *Builder) Accept(a Acceptance, kindErr error) {
	a.Pos = b.Edit()
	b.check(a.Pos, kindErr)
	if a.Reason == "" {
		b.Refuse(a.Pos, "Accept needs a reason")
	}
	if a.Model+a.State+a.Transition+a.Guard == "" {
		b.Refuse(a.Pos, "Accept is for one warning: name its State, Transition, Guard or Model")
	}
	b.model.Accepted = append(b.model.Accepted, a)
}

func (b *Builder) check(pos source.Pos, errs ...error) {
	for _, err := range errs {
		if err != nil {
			b.Refuse(pos, "%v", err)
		}
	}
}

func mentions(names []string, pos source.Pos) []mention {
	all := make([]mention, len(names))
	for i, name := range names {
		all[i] = mention{name, pos}
	}
	return all
}

func needName(setter, name string) error {
	if name == "" {
		return fmt.Errorf("%s is given an empty name", setter)
	}
	return nil
}

func needFunc(setter string, id unsafe.Pointer) error {
	if id == nil {
		return fmt.Errorf("%s is given a nil function", setter)
	}
	return nil
}

func needNew(what, name string, taken bool) error {
	if taken {
		return fmt.Errorf("duplicate %s %q; rename or remove one", what, name)
	}
	return nil
}
