package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Host is what a run takes from its surroundings.
type Host struct {
	Env *tb.Env
	// Bubble calls a function in a synctest bubble. It is nil outside go test.
	Bubble func(func())
	// Failed, if not nil, reports that something other than the run has failed the Go test.
	// The search then ends, since that would happen again in most of its tests.
	Failed func() bool
	// FailOnRace makes a report of the race detector a failure of the running test.
	FailOnRace bool
}

// A Plan is a checked model with its settings, in which all defaults are filled in.
type Plan struct {
	Settings
	Walk walk.Config
	// Models is the model and its declared children.
	Models []*graph.Model

	hostFailed func() bool
}

// ErrInBubble refuses a run inside synctest.Test, where its budget and its StepTimeout would pass
// in fake time.
var ErrInBubble = errors.New("a model cannot be run inside synctest.Test; call mbt.Run outside it, with the option mbt.Synctest(), which gives each test a bubble of its own")

// NewPlan checks a model and its settings.
func NewPlan(b *graph.Builder, s Settings, host Host) (*Plan, error) {
	if source.InBubble() {
		return nil, ErrInBubble
	}
	m, err := b.Freeze()
	if err != nil {
		return nil, err
	}
	if m.Setup == nil {
		return nil, fmt.Errorf("%s: model %q: it has no Setup; call its Setup with a function that makes the state of a test", m.Pos.Short(), m.Name)
	}
	p := &Plan{Settings: s}
	p.Models, err = m.WithChildren()
	if err != nil {
		return nil, err
	}
	if err := checkDisable(p.Disable, p.Models, false); err != nil {
		return nil, err
	}
	if p.Synctest && host.Bubble == nil {
		return nil, errors.New("the Synctest option needs a *testing.T: use Run or Fuzz")
	}
	p.fillDefaults()
	p.Walk = walk.Config{Model: m, Steps: p.Steps, LoopLimit: p.LoopLimit, StepTimeout: *p.StepTimeout, Disabled: p.disabled}
	p.Walk.CallTimeout, p.Walk.CallTimes = *p.StepTimeout, &walk.CallTimes{}
	if p.Synctest {
		var ignored []string
		p.Walk.Instrumented, ignored = schedule.Packages()
		if ignored != nil {
			return nil, fmt.Errorf("the overlay of mbtrun instrument was ignored for %s, as it is under go test -cover; leave out one of the two", text.List(ignored, 4))
		}
		// A package that -coverpkg names has lost its overlay too, but only its own tests could tell.
		if p.Walk.Instrumented != nil && testing.CoverMode() != "" {
			return nil, errors.New("go test -cover ignores the overlay of mbtrun instrument in each package that it covers; leave out one of the two")
		}
	}
	p.Walk.NewCompleter = func() walk.Completer { return &search.Simplest{} }
	if m.Property {
		p.Walk.Steps, p.Walk.LoopLimit = 1, 0
	}
	return p.WithHost(host), nil
}

// WithHost returns the same plan for other surroundings.
func (p *Plan) WithHost(host Host) *Plan {
	moved := *p
	moved.Walk.Env, moved.Walk.FailOnRace, moved.hostFailed = host.Env, host.FailOnRace, host.Failed
	if p.Synctest {
		moved.Walk.Bubble = host.Bubble
	}
	if p.Workers > 1 {
		host.Env.CheckSerial = func() error { return fmt.Errorf("it cannot be used with Workers(%d)", p.Workers) }
	}
	return &moved
}

func (p *Plan) hostHasFailed() bool { return p.hostFailed != nil && p.hostFailed() }

func (p *Plan) fillDefaults() {
	if p.Seed == nil {
		p.Seed = new(rand.Uint64())
	}
	p.FillBudget()
	p.FillLimits()
	p.Tests, p.MaxFailures = cmp.Or(p.Tests, math.MaxInt64), max(p.MaxFailures, 1)
	// A search that may end at any test cannot run batches in parallel.
	if p.Workers == 0 || p.Exhaustive || p.Until != nil {
		p.Workers = 1
	}
}

// ZeroCounts returns counts that are all zero, for the model and its declared children.
func (p *Plan) ZeroCounts() *tally.Counts {
	var counts tally.Counts
	for i, m := range p.Models {
		counts.Add(&tally.Model{Graph: m, Root: i == 0, Declared: true, Slots: make([]int64, m.Slots), Disabled: p.disabled(m)})
	}
	return &counts
}

// Graphs returns the models that have counts.
func Graphs(counts *tally.Counts) []*graph.Model {
	var graphs []*graph.Model
	for _, m := range counts.Models() {
		graphs = append(graphs, m.Graph)
	}
	return graphs
}
