package walk

import (
	"fmt"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
)

// A variableState holds the snapshots of an instance's model variables.
type variableState struct {
	cells            []graph.Cell // the values before the step that stamp identifies
	stamp            int
	observedAncestor *Instance    // the nearest ancestor with variables
	shown            []graph.Cell // the values as the trace last showed them
}

// stamp identifies the last step on the tape. It is never 0, which stands for no snapshot.
func (w *Walker) stamp() int { return len(w.Tape.Steps) }

// A Reading summarises the value that a variable had before a step. The readings of one instance's
// variables follow each other, in the order of their declarations.
type Reading struct {
	Hash uint64
	Size float64
	// Step is the index of the step on the tape, and Owner that of the instance which has the variable.
	Step, Owner int32
}

// manyReadings is the number of readings at which the driver is asked to take them.
const manyReadings = 1024

func newCells(m *graph.Model) []graph.Cell {
	cells := make([]graph.Cell, len(m.Variables))
	for i, v := range m.Variables {
		cells[i] = v.NewCell()
	}
	return cells
}

// initVariables prepares a new instance's variables.
func (w *Walker) initVariables(in *Instance) {
	in.observedAncestor = in.parent.withVariables()
	if in.observedAncestor != nil && in.observedAncestor.cells == nil {
		in.observedAncestor = in.observedAncestor.observedAncestor
	}
	if len(in.model.Variables) == 0 {
		return
	}
	w.numWithVariables++
	if in.parent != nil {
		in.cells = newCells(in.model)
		return
	}
	if w.rootCells == nil {
		w.rootCells = newCells(in.model)
	}
	in.cells = w.rootCells
}

// snapshot is called before a step, and saves every value that Old may be asked for. These are the
// variables of the instance that moves, of monitors, of instances with invariants, and of the
// ancestors of all those.
func (w *Walker) snapshot(mover *Instance) {
	if w.KeepsReadings && len(w.instances) == 1 && w.calls == nil && !w.checksPurity && !w.cfg.Tolerant {
		// This is the rest of the function, for the common case.
		step := w.stamp()
		for _, c := range mover.cells {
			hash, size := c.Read(mover.value)
			w.addReading(hash, size, step, 0)
		}
		mover.stamp = step + 1
		return
	}
	if w.callsMayRun() {
		// The checks that wait for the calls will compare with the values from before them.
		for _, in := range w.instances {
			if in.stamp == w.stamp() {
				in.stamp++
			}
		}
		return
	}
	w.snapshotWithAncestors(mover)
	for _, in := range w.withInvariants {
		w.snapshotWithAncestors(in)
	}
	for _, in := range w.monitors {
		w.snapshotWithAncestors(in)
	}
	for in := mover; in != nil && w.KeepsReadings; in = in.observedAncestor {
		if owner := in.withVariables(); owner.stamp == w.stamp()+1 {
			for _, c := range owner.cells {
				hash, size := c.Summary()
				w.addReading(hash, size, w.stamp(), owner.id)
			}
		}
	}
}

func (w *Walker) addReading(hash uint64, size float64, step int, owner int32) {
	w.Readings = append(w.Readings, Reading{hash, size, int32(step), owner})
	if len(w.Readings) >= manyReadings {
		w.Events |= Observed
	}
}

func (w *Walker) snapshotWithAncestors(in *Instance) {
	in = in.withVariables()
	for next := w.stamp() + 1; in != nil && in.stamp != next; in = in.observedAncestor {
		// The SUT of an instance that has ended may be unusable. That is a failure
		// only if someone asks for its variables.
		if w.cfg.Tolerant {
			in.snapshotIgnoringPanics()
		} else if w.inUse(in) && w.checksPurity {
			w.snapshotWatched(in)
		} else if w.inUse(in) {
			in.snapshotCells()
		} else if !returnsNormally(in.snapshotCells) {
			continue
		}
		in.stamp = next
	}
}

// snapshotOne saves the current values of one instance's variables, for Old to return.
func (w *Walker) snapshotOne(in *Instance) {
	if w.cfg.Tolerant {
		in.snapshotIgnoringPanics()
	} else {
		in.snapshotCells()
	}
	in.stamp = w.stamp()
}

func (in *Instance) snapshotCells() {
	for _, c := range in.cells {
		c.Snapshot(in.value)
	}
}

func (in *Instance) snapshotIgnoringPanics() {
	for i, c := range in.cells {
		if !returnsNormally(func() { c.Snapshot(in.value) }) {
			in.cells[i] = in.model.Variables[i].NewCell()
		}
	}
}

func returnsNormally(f func()) (ok bool) {
	defer func() { _ = recover() }()
	f()
	return true
}

// Subject returns the user's state from which a variable is computed. call names the caller in errors.
func (t *Test) Subject(v *graph.Variable, call string) graph.Subject { return t.owner(v, call).value }

const overlapAdvice = "%s is used in a step that overlaps another, which may change the variable too; check the call against a Reference"

// RefuseOverlap fails the test if the running step overlaps another. call names the caller in errors.
func (t *Test) RefuseOverlap(call string) {
	if t.w.stepOverlaps() {
		t.Abort(tb.Misuse, overlapAdvice, call)
	}
}

// checkOverlapAllowed fails a step that has turned out to overlap another, if it relies on variables.
func (w *Walker) checkOverlapAllowed(t *graph.Transition) {
	if t.Frame != nil {
		w.failStep(tb.Misuse, t, t.Frame.Pos, overlapAdvice, "Assigns")
	} else if k := w.calls.resumed; k != nil && k.readOld {
		w.failStep(tb.Misuse, t, t.ActionPos, overlapAdvice, "Old")
	}
}

// Old returns the cell that holds a variable's value from before the step. For an instance
// that was launched during the step, it holds the value at the first call.
func (t *Test) Old(v *graph.Variable) graph.Cell {
	in := t.owner(v, "Old")
	t.RefuseOverlap("Old")
	t.w.oldReadAt = t.w.stamp()
	if in.stamp != t.w.stamp() {
		t.w.snapshotOne(in)
	}
	return in.cells[v.Index]
}

// owner returns the running instance, or its nearest ancestor, that has the variable.
func (t *Test) owner(v *graph.Variable, call string) *Instance {
	w := t.inCallback(call)
	if w.phase == settingUp {
		t.Abort(tb.Misuse, "%s of variable %q is called in Setup, before the model has a state; check the first value in an Invariant", call, v.Name)
	}
	for in := w.current.withVariables(); in != nil; in = in.observedAncestor {
		if vars := in.model.Variables; v.Index < len(vars) && vars[v.Index] == v {
			return in
		}
	}
	t.Abort(tb.Misuse, "variable %q, declared at %s, belongs neither to this %q model nor to one that launched it", v.Name, v.Pos.Short(), w.current.model.Name)
	return nil
}

func (w *Walker) checkFrame(in *Instance, t *graph.Transition) {
	for _, v := range t.Frame.Fixed {
		if w.cfg.Tolerant && !returnsNormally(func() { v.Read(in.value) }) {
			continue
		}
		if cell := in.cells[v.Index]; cell.Changed(in.value) {
			w.failStep(tb.Assertion, t, t.Frame.Pos, "%s changed variable %q, which its Assigns does not list\n%s", t.Name, v.Name, cell.Diff(in.value).Describe(v.Name, "now", "was"))
		}
	}
}

// explain adds the last step's results and changed variables to the tape. It
// must not alter the verdict, so a variable that panics here is left out.
func (w *Walker) explain() {
	w.Tape.annotate(annotation{results: w.test.takeResults()})
	w.noteLogs()
	for i := 0; i < len(w.instances) && w.numWithVariables > 0 && !w.callsMayRun(); i++ {
		if in := w.instances[i]; in.cells != nil && in.ready && in.first == nil && (w.inUse(in) || in == w.Last.withVariables()) {
			w.noteChanges(in)
		}
	}
}

func (w *Walker) noteChanges(in *Instance) {
	if in.shown == nil {
		in.shown = make([]graph.Cell, len(in.cells))
	}
	for i, v := range in.model.Variables {
		name := v.Name
		if in.parent != nil {
			name = in.ref.String() + " " + name
		}
		returnsNormally(func() {
			cell := v.NewCell()
			cell.Snapshot(in.value)
			if in.shown[i] == nil {
				w.note(fmt.Sprintf("%s = %s", name, cell))
			} else if in.shown[i].Changed(in.value) {
				d := in.shown[i].Diff(in.value)
				w.note(fmt.Sprintf("%s%s: %s → %s", name, d.Path, d.B, d.A))
			}
			in.shown[i] = cell
		})
	}
}
