package walk

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// drawing is the part of a test that deals with choices.
type drawing struct {
	// inDraw is 1 from Ask to Answer. A goroutine may draw while the action waits for it, but two
	// draws at once would corrupt the tape, so the second fails the test.
	inDraw uint32
	depth  uint16 // the number of values that are begun and not ended
}

const concurrentDraws = "two goroutines draw at the same time, so the test could not be repeated; draw in the model's own goroutine, and hand the values over"

// Ask puts a choice on the tape. The caller completes the request, and passes it to Answer.
func (t *Test) Ask(name string, kind trace.Kind, lo, hi uint64) *trace.Choice {
	w := t.w
	if !atomic.CompareAndSwapUint32(&t.inDraw, 0, 1) || w.phase == cleaningUp {
		t.refuseDraw(name)
	}
	t.exitIfEnded()
	c := extend(w, &w.Tape.Choices)
	*c = trace.Choice{}
	c.Name, c.Kind, c.Depth, c.Lo, c.Hi = name, kind, t.depth, lo, hi
	return c
}

func (t *Test) refuseDraw(name string) {
	t.exitIfEnded()
	if t.w.phase == cleaningUp {
		t.endDraw()
		t.inCallback("the choice " + name)
	}
	t.Abort(tb.Misuse, concurrentDraws)
}

// endDraw lets the next draw begin. On amd64 a plain store has the ordering that this needs, and
// an atomic one would add a third to the cost of a draw.
func (t *Test) endDraw() {
	if runtime.GOARCH == "amd64" && !raceEnabled {
		t.inDraw = 0
	} else {
		atomic.StoreUint32(&t.inDraw, 0)
	}
}

// stopDraws waits for a draw that another goroutine has begun, and lets no further one begin. The
// walker can then reuse the tape and the driver. The wait is bounded, since a panic may have
// ended that draw.
func (t *Test) stopDraws() {
	if atomic.CompareAndSwapUint32(&t.inDraw, 0, 1) {
		return
	}
	t.Report(tb.Failure{Identity: tb.Identity{Kind: tb.Misuse, Pos: t.w.cfg.Model.Pos}, Message: concurrentDraws})
	for start := time.Now(); !atomic.CompareAndSwapUint32(&t.inDraw, 0, 1) && time.Since(start) < grace; {
		runtime.Gosched()
	}
}

// Answer has the driver draw a value.
func (t *Test) Answer(c *trace.Choice) {
	t.w.driver.Draw(t.w, c)
	t.w.publish()
	t.endDraw()
}

// AnswerFrom draws the position of one of a pool's elements. A property has no steps to name an
// element by, so there it goes by that position.
func (t *Test) AnswerFrom(c *trace.Choice, origins []trace.Origin) {
	if t.w.cfg.Model.Property {
		c.Kind = trace.Pick
		t.Answer(c)
		return
	}
	t.w.Origins = origins
	t.Answer(c)
	c.Origin = origins[c.Num]
}

// An OpenValue is a value whose parts are being drawn.
type OpenValue struct {
	// Len is the number of parts that the driver has chosen for a list, a map or an optional value.
	Len   int
	index int // on the tape
	depth uint16
}

// BeginValue draws a value that has parts. The choices up to EndValue are those parts. generator
// identifies the code that makes the value, so that a search can see when it calls itself.
func (t *Test) BeginValue(name string, kind trace.Kind, lo, hi int, generator uintptr) OpenValue {
	if t.depth == trace.MaxDepth {
		t.Abort(tb.Misuse, "%q is nested %d levels deep; its generator must have a way to end", name, trace.MaxDepth)
	}
	c := t.Ask(name, kind, uint64(lo), uint64(hi))
	w := t.w
	w.Generator = generator
	w.driver.Draw(w, c)
	v := OpenValue{Len: int(c.Num), index: len(w.Tape.Choices) - 1, depth: c.Depth}
	t.depth = c.Depth + 1
	w.publish()
	t.endDraw()
	return v
}

// EndValue ends a value. The caller must defer it, since a panic that is recovered may leave the
// value unfinished.
func (t *Test) EndValue(v OpenValue) {
	if t.depth != v.depth+1 && t.alive() {
		t.ReportHere(tb.Misuse, concurrentDraws)
	}
	t.depth = v.depth
}

// NextValue returns what BeginValue will return for the next value, but for its length.
func (t *Test) NextValue() OpenValue {
	t.exitIfEnded()
	return OpenValue{index: len(t.w.Tape.Choices), depth: t.depth}
}

// Outermost returns the choice of a value that is no part of another, or nil.
func (t *Test) Outermost(v OpenValue) *trace.Choice {
	t.exitIfEnded()
	if v.depth > 0 {
		return nil
	}
	return &t.w.Tape.Choices[v.index]
}

// A Viewer is a driver that wants to know how the element that it last picked is shown.
type Viewer interface{ Shown(text string) }

// Show describes a picked element, or the result of a Shuffle.
func (t *Test) Show(c *trace.Choice, text string, snapshot any) {
	c.Element = &trace.Element{Among: c.Among(), Snapshot: snapshot}
	if c.Kind == trace.Permutation {
		c.Element.Shown = text
	} else {
		c.Text = text
		if v, ok := t.w.driver.(Viewer); ok {
			v.Shown(text)
		}
	}
	t.w.publish()
}

// Label numbers the distinct elements that picks have met in this test, in order
// of appearance. The key must be comparable.
func (t *Test) Label(key any) int32 {
	if t.w.labels == nil {
		t.w.labels = map[any]int32{}
	}
	label, known := t.w.labels[key]
	if !known {
		label = int32(len(t.w.labels))
		t.w.labels[key] = label
	}
	return label
}

// AdviceOnEmptyRange says how to avoid a draw that has nothing to choose from.
func (t *Test) AdviceOnEmptyRange() string {
	if t.w.cfg.Model.Property {
		return "call Require first"
	}
	return "guard the transition with When"
}
