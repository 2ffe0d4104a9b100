package shrink

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// mergeAmounts removes a step and hands its amount to others, so that a total
// stays the same: deposit(3), deposit(4) becomes deposit(7).
func (s *shrinker) mergeAmounts() {
	const patience = 6 // the failures in a row after which a transition's further steps are passed over
	failures := map[kind]int{}
	for i := s.best.Len(); i > 0 && s.best.Len() <= medium && !s.Spent(); i = min(i-1, s.best.Len()) {
		before, k := s.best, kindOf(s.best.Steps[i])
		if failures[k] < patience {
			s.mergeStep(i)
		}
		failures[k]++
		if s.best != before {
			failures[k] = 0
		}
	}
}

func (s *shrinker) mergeStep(i int) {
	step := s.best.Steps[i]
	for k := range step.Choices {
		amount := &step.Choices[k]
		if amount.Num == 0 && amount.Text == "" || k >= short {
			continue
		}
		for _, takers := range s.takers(i, amount) {
			merged := []*trace.Trace{spread(s.best, takers, amount, false)}
			if kindOf(s.best.Steps[takers[0].step]) != kindOf(step) && !amount.IsText() { // it may be a withdrawal
				merged = append(merged, spread(s.best, takers, amount, true))
			}
			for _, t := range merged {
				if s.try(s.without(t, span(i, i+1))) {
					return
				}
			}
		}
	}
}

// takers returns the choices of other steps that could take an amount, in groups
// of one transition and name, the nearest first.
func (s *shrinker) takers(from int, amount *trace.Choice) [][]site {
	if !amount.IsInteger() && !amount.IsFloat() && (!amount.IsText() || amount.Kind == trace.Matching) {
		return nil
	}
	all := sites(s.best, func(step int, c *trace.Choice) bool {
		return step != from && c.Kind == amount.Kind && (c.Name == amount.Name || step == 0 || len(s.best.Steps[step].Choices) == 1)
	})
	slices.SortStableFunc(all, func(a, b site) int { return abs(a.step-from) - abs(b.step-from) })
	var groups [][]site
	for _, at := range all {
		g := slices.IndexFunc(groups, func(group []site) bool {
			return kindOf(s.best.Steps[group[0].step]) == kindOf(s.best.Steps[at.step]) && group[0].in(s.best).Name == at.in(s.best).Name
		})
		if g < 0 {
			g, groups = len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], at)
	}
	return groups
}

// spread adds an amount to the takers, or subtracts it, as far as each has room.
func spread(t *trace.Trace, takers []site, amount *trace.Choice, subtract bool) *trace.Trace {
	rest := *amount
	if subtract && rest.IsFloat() {
		rest.Num ^= 1 << 63
	}
	downward := subtract != (rest.IsNegative())
	if rest.IsNegative() {
		rest.Num = -rest.Num
	}
	return edited(t, takers, func(c *trace.Choice) {
		switch {
		case c.IsText():
			own := c.Text
			c.Text += rest.Text
			c.Clamp()
			rest.Text = rest.Text[min(len(rest.Text), len(c.Text)-len(own)):]
		case c.IsFloat():
			sum := math.Float64frombits(c.Num) + math.Float64frombits(rest.Num)
			c.Num = math.Float64bits(sum)
			c.Clamp()
			rest.Num = math.Float64bits(sum - math.Float64frombits(c.Num))
		case downward:
			share := min(rest.Num, c.Num-c.Lo)
			c.Num, rest.Num = c.Num-share, rest.Num-share
		default:
			share := min(rest.Num, c.Hi-c.Num)
			c.Num, rest.Num = c.Num+share, rest.Num-share
		}
	})
}

// shiftAmounts moves as much as it can of each number to the later ones of its name. If only
// their total matters, all but the first then end at their upper bound, as in 51, 100, 100.
func (s *shrinker) shiftAmounts() {
	if s.best.Len() > short {
		return
	}
	amounts := sites(s.best, func(_ int, c *trace.Choice) bool { return c.IsInteger() && lowerable(c) })
	for _, at := range amounts[:min(len(amounts), medium)] {
		c := at.in(s.best)
		takers := sites(s.best, func(step int, d *trace.Choice) bool { return step > at.step && d.Name == c.Name && d.Kind == c.Kind })
		if c.IsNegative() {
			continue
		}
		amount, spare := trace.Choice{Kind: c.Kind}, c.Num-simplest(c).Num
		for _, taker := range takers {
			d := taker.in(s.best)
			amount.Num += min(d.Hi-d.Num, spare-amount.Num)
		}
		if s.try(edited(spread(s.best, takers, &amount, false), []site{at}, func(c *trace.Choice) { c.Num -= amount.Num })) {
			return
		}
	}
}

// mergeKeys removes a step that brings in a value, such as a key, and gives the later
// steps that use that value another one of the trace.
func (s *shrinker) mergeKeys() {
	if s.best.Len() > short {
		return
	}
	keys := sites(s.best, func(step int, c *trace.Choice) bool { return step > 0 && (c.IsInteger() || c.IsText()) })
	keys = keys[:min(len(keys), medium)]
	for _, at := range keys {
		c := at.in(s.best)
		uses := sites(s.best, func(_ int, d *trace.Choice) bool { return d.Name == c.Name && sameValue(c, d) })
		if len(uses) < 2 || uses[0] != at {
			continue
		}
		for _, other := range keys {
			if o := other.in(s.best); o.Name == c.Name && o.Kind == c.Kind && !sameValue(c, o) {
				renamed := s.edited(uses, func(d *trace.Choice) { d.Num, d.Text = o.Num, o.Text })
				if s.try(s.without(renamed, span(at.step, at.step+1))) {
					return
				}
			}
		}
	}
}
