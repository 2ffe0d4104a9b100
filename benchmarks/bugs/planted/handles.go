package planted

import (
	"slices"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
	"github.com/gombat/gombat/mbt"
)

const maxHandleValue = 1000

// A handleTest has a number behind each handle. Handles count up from 0.
type handleTest struct {
	buggy    bool
	sut, ref []int // by handle
	handles  []int // those that are open, oldest first
	pool     mbt.Pool[int]
}

func (h *handleTest) anyOpen() bool { return len(h.handles) > 0 }

func (h *handleTest) open() int {
	handle := len(h.ref)
	h.sut, h.ref, h.handles = append(h.sut, 0), append(h.ref, 0), append(h.handles, handle)
	return handle
}

func (h *handleTest) write(handle, v int) { h.sut[handle], h.ref[handle] = v, v }

func (h *handleTest) read(handle int) error {
	return trial.Expect("read", h.sut[handle], h.ref[handle])
}

func (h *handleTest) close(handle int) {
	if newest := h.handles[len(h.handles)-1]; h.buggy && len(h.handles) >= 3 && handle != newest {
		h.sut[newest] = 0
	}
	i := slices.Index(h.handles, handle)
	h.handles = slices.Delete(h.handles, i, i+1)
}

// handlesBug: with three or more handles open, closing an older one loses the newest
// one's data. Removing an open from a trace shifts every later handle.
//
// Shortest, 6: three opens, a write so that there is data, the close, and a read.
func handlesBug(buggy bool) trial.Bug {
	anyOpen := (*handleTest).anyOpen
	handle := []trial.Arg[*handleTest]{{Name: "handle", Among: func(h *handleTest) []int { return h.handles }}}
	handleAndValue := []trial.Arg[*handleTest]{handle[0], {Name: "v", Lo: 1, Hi: maxHandleValue}}
	spec := &trial.Spec[*handleTest]{
		Name:  "handles",
		Setup: func(trial.Values) *handleTest { return &handleTest{buggy: buggy} },
		Actions: []trial.Action[*handleTest]{
			{Name: "open", Do: func(h *handleTest, _ trial.Values) error {
				h.open()
				return nil
			}},
			{Name: "write", When: anyOpen, Args: handleAndValue, Do: func(h *handleTest, v trial.Values) error {
				h.write(v[0], v[1])
				return nil
			}},
			{Name: "read", When: anyOpen, Args: handle, Do: func(h *handleTest, v trial.Values) error {
				return h.read(v[0])
			}},
			{Name: "close", When: anyOpen, Args: handle, Do: func(h *handleTest, v trial.Values) error {
				h.close(v[0])
				return nil
			}},
		},
	}
	return spec.Bug(6)
}

// pooledHandlesBug is handlesBug with a Pool in place of Pick. For the other tools
// it would be handlesBug again.
func pooledHandlesBug(buggy bool) trial.Bug {
	const name = "handles-pool"
	return trial.Bug{Name: name, Shortest: 6, Model: func(meter *trial.Meter) mbt.Runnable {
		anyOpen := (*handleTest).anyOpen
		m := mbt.New[*handleTest](name)
		m.Setup(func(*mbt.T) *handleTest {
			meter.Setup()
			return &handleTest{buggy: buggy}
		})
		m.Transition("open").Try(func(h *handleTest, t *mbt.T) error {
			h.pool.Add(t, h.open())
			return meter.Step(nil)
		})
		m.Transition("write").When("any open", anyOpen).Try(func(h *handleTest, t *mbt.T) error {
			h.write(h.pool.Pick(t, "handle"), t.Int("v", 1, maxHandleValue))
			return meter.Step(nil)
		})
		m.Transition("read").When("any open", anyOpen).Try(func(h *handleTest, t *mbt.T) error {
			return meter.Step(h.read(h.pool.Pick(t, "handle")))
		})
		m.Transition("close").When("any open", anyOpen).Try(func(h *handleTest, t *mbt.T) error {
			h.close(h.pool.Take(t, "handle"))
			return meter.Step(nil)
		})
		return m
	}}
}
