package infer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/mbt"
)

// A machine is the state of a random model.
type machine struct {
	a, b  int
	on    bool
	items []int
}

// An operation is a piece of a random transition. It may give a result.
type operation func(m *machine, v int) (result any)

func operations() []operation {
	do := func(change func(*machine, int)) operation {
		return func(m *machine, v int) any { change(m, v); return nil }
	}
	return []operation{
		do(func(m *machine, _ int) { m.a++ }),
		do(func(m *machine, _ int) { m.a = max(m.a-1, 0) }),
		do(func(m *machine, _ int) { m.a = len(m.items) }),
		do(func(m *machine, v int) { m.b += v }),
		do(func(m *machine, v int) { m.b = v }),
		do(func(m *machine, _ int) { m.b = 5 - 2*m.a }),
		do(func(m *machine, _ int) { m.on = !m.on }),
		do(func(m *machine, _ int) { m.on = m.a == 0 }),
		do(func(m *machine, v int) { m.items = append(m.items, v) }),
		do(func(m *machine, v int) { m.items = slices.Insert(m.items, 0, v) }),
		do(func(m *machine, _ int) { m.items = m.items[min(1, len(m.items)):] }),
		do(func(m *machine, _ int) { slices.Sort(m.items); m.items = slices.Compact(m.items) }),
		func(m *machine, v int) any { return slices.Index(m.items, v) },
		func(m *machine, v int) any { return slices.Contains(m.items, v) },
		func(m *machine, v int) any { return v < m.a },
		func(m *machine, _ int) any { return append([]int{-1}, m.items...)[len(m.items)] },
	}
}

func randomTransition(random *rand.Rand) operation {
	all := operations()
	pick := func() operation { return all[random.IntN(len(all))] }
	first, second, conditional := pick(), pick(), random.IntN(3) == 0
	return func(m *machine, v int) any {
		if !conditional || m.on {
			first(m, v)
		}
		return second(m, v)
	}
}

func (m *machine) values() scope {
	return scope{"a": m.a, "b": m.b, "on": m.on, "items": slices.Clone(m.items)}
}

type step struct{ before, after scope }

// Whatever is printed, as text or as Go, must hold at every step of the suite. The steps are
// taken here without the engine, and the properties are read back from how they are written.
func TestNothingIsFalseOfTheSuite(t *testing.T) {
	checked := 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := mbt.New[*machine]("m")
		m.Setup(func(*mbt.T) *machine { return &machine{} })
		mbt.Observe(m, "a", func(s *machine) int { return s.a })
		mbt.Observe(m, "b", func(s *machine) int { return s.b })
		mbt.Observe(m, "on", func(s *machine) bool { return s.on })
		mbt.Observe(m, "items", func(s *machine) []int { return s.items })
		transitions := make([]operation, 4)
		for i := range transitions {
			transitions[i] = randomTransition(random)
			m.Transition(fmt.Sprint("t", i)).Do(func(s *machine, t *mbt.T) {
				if result := transitions[i](s, t.Int("v", -9, 9)); result != nil {
					mbt.Record(t, "result", result)
				}
			})
		}
		tests, steps := randomSuite(random, transitions)
		for _, s := range study(t, m, infer.Request{Tests: 8, Suite: suite(t, "m", tests...)}).Sections {
			for _, p := range s.Properties {
				for _, step := range steps[s.Transition] {
					checked++
					if !s.Start && !assert.NoError(t, step.check(s, p), "seed %d, %q: %s", seed, s.Transition, p.Text) {
						break
					}
				}
			}
		}
	}
	assert.Greater(t, checked, 5000)
}

// randomSuite returns some tests, and their steps by transition. All steps are under "" too.
func randomSuite(random *rand.Rand, transitions []operation) (tests []string, steps map[string][]step) {
	steps = map[string][]step{}
	for range 3 + random.IntN(8) {
		var calls []string
		m := &machine{}
		for range 1 + random.IntN(10) {
			i, v := random.IntN(len(transitions)), random.IntN(8)-1
			s := step{before: m.values()}
			result := transitions[i](m, v)
			s.after = m.values()
			s.before["v"], s.after["v"], s.after["result"] = v, v, result
			name := fmt.Sprint("t", i)
			calls, steps[name], steps[""] = append(calls, fmt.Sprint(name, " ", v)), append(steps[name], s), append(steps[""], s)
		}
		tests = append(tests, strings.Join(calls, "; "))
	}
	return tests, steps
}

func (s step) check(section infer.Section, p infer.Property) error {
	values := s.after
	if p.Stage == infer.Precondition {
		values = s.before
	}
	for name, v := range s.before {
		values["old_"+name] = v
	}
	// A property says nothing where an element that it speaks of is missing.
	if holds, err := values.holds(textAsGo(p.Text)); err == nil && !holds {
		return fmt.Errorf("the text is false of %v", values)
	} else if err != nil && !strings.Contains(err.Error(), "out of range") && !strings.Contains(err.Error(), "empty list") {
		return err
	}
	if p.Code == "" {
		return nil
	}
	var names []any
	for _, v := range section.Values {
		if v.Source == infer.Before {
			v.Name = "old_" + v.Name
		}
		names = append(names, v.Name)
	}
	violated := fmt.Sprintf(strings.Join(append(slices.Clone(p.Guards), "!("+p.Code+")"), " && "), names...)
	if is, err := values.holds(violated); is || err != nil {
		return fmt.Errorf("%s is %v of %v: %w", violated, is, values, err)
	}
	return nil
}
