package probe

import (
	"github.com/gombat/gombat/internal/base/registry"
	"github.com/gombat/gombat/internal/base/source"
)

// A Probe connects one goroutine to a recorder. An instrumented function looks it up once, when it is called.
type Probe struct {
	recorder *Recorder
	key      uintptr
	// hasTurn is false while the goroutine runs beside the one that the scheduler has chosen.
	hasTurn *bool
	// muted has the reasons for which what runs now may not run in the same way when the test is repeated.
	muted uint8
	// listens is hasTurn unless the probe is muted, and counts are the recorder's. They save a counter some loads.
	listens *bool
	counts  []uint8
}

var (
	probes registry.Table[Probe]
	// detached serves all goroutines that have no recorder, and is never written.
	detached      = Probe{recorder: &Recorder{}, muted: inFunction | inMapLoop, listens: &never}
	always, never = true, false
)

// Attach makes the recorder see the calling goroutine, which must be detached before it exits. If hasTurn is not
// nil, it sees the goroutine only while that is true. A nil recorder returns nil.
func (r *Recorder) Attach(hasTurn *bool) *Probe {
	if r == nil {
		return nil
	}
	if hasTurn == nil {
		hasTurn = &always
	}
	p := &Probe{recorder: r, key: source.GoroutineKey(), hasTurn: hasTurn, listens: hasTurn, counts: r.counts}
	probes.Of(p.key).Push(p.key, p)
	return p
}

// Detach undoes Attach, on any goroutine. p may be nil.
//
//go:norace
func (p *Probe) Detach() {
	if p != nil {
		probes.Of(p.key).Remove(p.key, p)
	}
}

// Current returns the probe of the calling goroutine, which is never nil.
func Current() *Probe {
	key := source.GoroutineKey()
	if p := probes.Of(key).Find(key); p != nil {
		return p
	}
	return &detached
}

// A Muting is a time in which a goroutine is not recorded, for one reason. The zero value does nothing.
type Muting struct {
	probe  *Probe
	reason uint8
}

// The bits of Probe.muted.
const (
	inFunction = 1 << iota
	inMapLoop
)

// Mute stops recording the calling goroutine.
func Mute() (m Muting) {
	if Enabled() {
		m = Current().muting(inFunction)
		m.Begin()
	}
	return m
}

// MapLoops is called at the beginning of a function that ranges over a map. Such a loop can be left in many
// ways, so the function ends the result when it returns, and at each block outside those loops.
func (p *Probe) MapLoops() Muting { return p.muting(inMapLoop) }

//go:norace
func (p *Probe) muting(reason uint8) Muting {
	if p.muted&reason != 0 {
		return Muting{}
	}
	return Muting{p, reason}
}

// Begin stops the recording.
//
//go:norace
func (m Muting) Begin() {
	if p := m.probe; p != nil {
		p.muted, p.listens = p.muted|m.reason, &never
	}
}

// End lets the recording go on, unless there is another reason against it.
//
//go:norace
func (m Muting) End() {
	if p := m.probe; p != nil {
		p.muted &^= m.reason
		if p.muted == 0 {
			p.listens = p.hasTurn
		}
	}
}
