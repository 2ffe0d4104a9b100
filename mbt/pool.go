package mbt

import (
	"iter"
	"slices"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Pool holds things that steps make for later steps to use: open files, IDs,
// connections. A pick is recorded by the step that added the element, so it keeps
// its meaning when other steps are removed. The zero value is ready, and belongs in
// the state that Setup makes. In a property, a pick is recorded by its position.
type Pool[E any] struct {
	elements []E
	origins  []trace.Origin
	next     trace.Origin // of an element added in the same step as the last
	latest   int32        // the greatest step that has added one
}

// Add puts an element in the pool.
func (p *Pool[E]) Add(t *T, e E) {
	if step := t.handle().Walking("an Add").StepNumber(); step != p.next.Step {
		p.next = trace.Origin{Step: step}
		// The rest of an action may come after later steps, and may have added elements before its call.
		for i := len(p.origins) - 1; step < p.latest && i >= 0; i-- {
			if p.origins[i].Step == step {
				p.next.Nth = max(p.next.Nth, p.origins[i].Nth+1)
			}
		}
		p.latest = max(p.latest, step)
	}
	p.elements, p.origins = append(p.elements, e), append(p.origins, p.next)
	p.next.Nth++
}

// PickIf draws one of the elements that ok accepts. If there is none, it abandons the step as a
// false [T.Require] does, and it is counted like one under the choice's name. Always finding an
// element raises no warning.
func (p *Pool[E]) PickIf(t *T, name string, ok func(E) bool) E {
	var accepted Pool[E]
	for i, e := range p.elements {
		if ok(e) {
			accepted.elements, accepted.origins = append(accepted.elements, e), append(accepted.origins, p.origins[i])
		}
	}
	t.drawing().RequireElement(name, accepted.Len() > 0)
	return accepted.Pick(t, name)
}

// DeleteFunc removes the elements for which del returns true.
func (p *Pool[E]) DeleteFunc(del func(E) bool) {
	var kept Pool[E]
	for i, e := range p.elements {
		if !del(e) {
			kept.elements, kept.origins = append(kept.elements, e), append(kept.origins, p.origins[i])
		}
	}
	p.elements, p.origins = kept.elements, kept.origins
}

// Pick draws an element. An empty pool fails the test.
func (p *Pool[E]) Pick(t *T, name string) E { return p.elements[p.draw(t, name)] }

// Take draws an element and removes it. An empty pool fails the test.
func (p *Pool[E]) Take(t *T, name string) E {
	i := p.draw(t, name)
	e := p.elements[i]
	p.elements, p.origins = slices.Delete(p.elements, i, i+1), slices.Delete(p.origins, i, i+1)
	return e
}

func (p *Pool[E]) draw(t *T, name string) int {
	if p.Len() == 0 {
		t.engine().Abort(tb.Misuse, "choice %q: the pool is empty; %s", name, t.engine().AdviceOnEmptyRange())
	}
	c := t.drawing().Ask(name, trace.Pooled, 0, uint64(p.Len()-1))
	t.engine().AnswerFrom(c, p.origins)
	show(t, c, p.elements[c.Num])
	return int(c.Num)
}

// Len returns the number of elements.
func (p *Pool[E]) Len() int { return len(p.elements) }

// All yields the elements, the oldest first.
func (p *Pool[E]) All() iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(p.elements) && yield(p.elements[i]); i++ {
		}
	}
}
