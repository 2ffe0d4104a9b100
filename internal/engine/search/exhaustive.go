package search

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// maxExhausted is the most values of one choice that an exhaustive search tries.
// Of a wider choice it tries the simplest, the next one and the bounds.
const maxExhausted = 1024

// maxExhaustedLevels is how deeply an exhaustive search lets a generator call itself.
const maxExhaustedLevels = 4

// Exhaustive tries every test of one step, then of two, and so on, so that its
// first failure is a shortest one. A test is a list of decisions, and the next
// test is that list advanced like an odometer.
type Exhaustive struct {
	// Depth is the length up to which every test has been tried.
	Depth int
	// Finished says that no test is left. Sampled says why, if so, the tests that
	// were tried are not all there are.
	Finished bool
	Sampled  string

	decisions []decision
	at        int
	steps     int  // the most steps in a test
	deeper    bool // a test of this round could have gone on
	tests     uint64
	// sampledFaults says that a fault was asked for on a goroutine that must not touch the decisions.
	sampledFaults atomic.Bool
	fallback      values // ends recursions, and gives samples of what cannot be enumerated
}

type decision struct{ taken, of int }

// Begin implements walk.Driver.
func (x *Exhaustive) Begin(w *walk.Walker) {
	x.at, x.steps, x.fallback.rng, x.fallback.uniform = 0, w.Limit, rng{}, true
	x.tests++
	w.Pacer, w.Faults.Seed, w.Schedule = x, x.tests, schedule.Plan{Random: true, Seed: x.tests}
	w.Faults.NewPlan = func(seed uint64) walk.FaultPlan {
		random := randomFaults(seed)
		return func(name string, nth int) bool {
			if w.OnWalkGoroutine() {
				return x.Pick(2) == 1
			}
			x.sampledFaults.Store(true)
			return random(name, nth)
		}
	}
}

// Overlap implements walk.Pacer.
func (x *Exhaustive) Overlap(w *walk.Walker) bool {
	if len(w.Awake()) == 0 || w.Taken > x.Depth {
		return false
	}
	x.Sampled = cmp.Or(x.Sampled, interleaved)
	return x.Pick(2) == 1
}

// Hold implements walk.Pacer.
func (*Exhaustive) Hold(*walk.Walker) bool { return false }

// Pick implements walk.Picker, and makes every other decision too.
func (x *Exhaustive) Pick(n int) int {
	if x.at == len(x.decisions) {
		x.decisions = append(x.decisions, decision{0, n})
	}
	d := &x.decisions[x.at]
	x.at++
	if d.of != n {
		x.Sampled = "the same decisions did not lead to the same test"
		*d = decision{min(d.taken, n-1), n}
	}
	return d.taken
}

// Next implements walk.Driver.
func (x *Exhaustive) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if w.Tape.Last().Abandoned() {
		return nil, nil // what could follow is tried without this step
	}
	if w.Taken > x.Depth {
		x.deeper = true
		return nil, nil
	}
	in, enabled := w.Mover(x)
	if in == nil {
		return nil, nil
	}
	return in, enabled.Options[x.Pick(len(enabled.Options))].Edge
}

// Draw implements walk.Driver.
func (x *Exhaustive) Draw(w *walk.Walker, c *trace.Choice) {
	if c.Depth == 0 && !c.HasParts() {
		x.enumerate(w, c)
		return
	}
	switch {
	case !x.fallback.keepFinite(w, c, limits{size: maxExhausted, levels: maxExhaustedLevels}):
		x.enumerate(w, c)
	case !x.fallback.lacksKeys(): // a map with enough keys is also reached with no equal ones
		x.Sampled = cmp.Or(x.Sampled, fmt.Sprintf("a recursive value was cut off after %d levels", maxExhaustedLevels))
	}
	x.fallback.noteLength(c)
}

func (x *Exhaustive) enumerate(w *walk.Walker, c *trace.Choice) {
	span := c.Hi - c.Lo
	switch {
	case c.Kind == trace.Bytes, c.Kind == trace.String, c.Kind == trace.Unicode:
		x.drawText(c)
	case c.Kind == trace.Permutation:
		permute(c, x.Pick)
	case c.Kind == trace.Matching, c.Kind == trace.Time, c.IsFloat() && math.IsInf(math.Float64frombits(c.Hi), 1):
		const samples = 16
		x.Sampled = cmp.Or(x.Sampled, fmt.Sprintf("the values of choice %q cannot be listed, so a few were tried", c.Name))
		c.Simplify()
		if n := x.Pick(samples); n > 0 {
			x.fallback.rng.seed(0, int64(n))
			x.fallback.drawSingle(w, c)
		}
	case (c.Kind == trace.List || c.Kind == trace.Map) && span >= maxExhausted:
		x.sample(c)
		c.Num = c.Lo + uint64(x.Pick(4))
	case span == 0 || !c.IsFloat() && span < maxExhausted:
		c.Num = c.Lo + uint64(x.Pick(int(span)+1))
	default:
		x.sample(c)
		c.Simplify()
		c.Num = [...]uint64{c.Num, c.Num + 1, c.Lo, c.Hi}[x.Pick(4)]
		c.Clamp()
	}
}

func (x *Exhaustive) drawText(c *trace.Choice) {
	letters := letterCount(c)
	texts := 1
	for i := uint64(0); i < c.Hi && texts <= maxExhausted; i++ {
		texts = texts*letters + 1
	}
	if texts <= maxExhausted {
		spell(c, int(c.Lo)+x.Pick(int(c.Hi-c.Lo)+1), func() int { return x.Pick(letters) })
		return
	}
	x.sample(c)
	letter := x.Pick(2) * (letters - 1)
	spell(c, int([...]uint64{c.Lo, min(c.Lo+1, c.Hi), c.Hi}[x.Pick(3)]), func() int { return letter })
}

func (x *Exhaustive) sample(c *trace.Choice) {
	if x.Sampled == "" {
		x.Sampled = fmt.Sprintf("choice %q has more than %d values, of which a few were tried", c.Name, maxExhausted)
	}
}

const interleaved = "goroutines ran at the same time, and only some of their interleavings were tried"

// Advance moves on after a test.
func (x *Exhaustive) Advance(tape *walk.Tape) {
	if tape.IsScheduled() {
		x.Sampled = cmp.Or(x.Sampled, interleaved)
	}
	if x.sampledFaults.Load() {
		x.Sampled = cmp.Or(x.Sampled, "faults on other goroutines than the action's, or in its call, fired at random")
	}
	for x.decisions = x.decisions[:x.at]; len(x.decisions) > 0; x.decisions = x.decisions[:len(x.decisions)-1] {
		if d := &x.decisions[len(x.decisions)-1]; d.taken+1 < d.of {
			d.taken++
			return
		}
	}
	x.Depth++
	x.Finished, x.deeper = !x.deeper || x.Depth >= x.steps, false
}

func letterCount(c *trace.Choice) int {
	if c.Kind == trace.Bytes {
		return 256
	}
	if c.Kind == trace.Unicode {
		return pattern.Runes
	}
	return utf8.RuneCountInString(c.Alphabet)
}

// spell sets a text of some length, from the numbers of its letters.
func spell(c *trace.Choice, length int, letter func() int) {
	alphabet := []rune(c.Alphabet)
	text := make([]byte, 0, length)
	for range length {
		switch c.Kind {
		case trace.Bytes:
			text = append(text, byte(letter()))
		case trace.Unicode:
			text = utf8.AppendRune(text, pattern.OfRank(letter()))
		default:
			text = utf8.AppendRune(text, alphabet[letter()])
		}
	}
	c.Text = string(text)
}
