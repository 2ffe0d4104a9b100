package puddle

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/jackc/puddle"

	"github.com/gombat/gombat/benchmarks/concurrency/libraries/internal/contexts"
	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

func TestPool(t *testing.T) { trial.Run(t, poolModel(features{})) }

func TestFailingConstructor(t *testing.T) { trial.Run(t, poolModel(features{faults: true})) }

func TestCreateResource(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release, CreateResource adds to a WaitGroup while Close waits on it, which -race reports")
	}
	trial.Run(t, poolModel(features{create: true}))
}

// features are switched on one at a time, so that one bug of an old version does not hide another.
type features struct {
	faults bool // the constructor may fail
	create bool // CreateResource is called, which may take the pool above its size
}

// A creator is a pool of v1.1.0 or later. The interface lets this file compile with v1.0.0.
type creator interface {
	CreateResource(context.Context) error
}

const clients = 3

var errConstructor = errors.New("the constructor has failed")

type spec struct {
	Size      int
	Held      map[int64]bool // by the value of the resource
	Cancelled map[int]bool   // by the ID of the context
	Closed    bool
}

type state struct {
	pool     *puddle.Pool
	ref      *mbt.Reference[*spec]
	contexts *contexts.Set
	held     mbt.Pool[*puddle.Resource]
}

func (f features) setup(t *mbt.T) *state {
	size := t.Int("size", 1, 2)
	var made atomic.Int64
	construct := func(context.Context) (any, error) {
		t.Yield("construct")
		if f.faults && t.Fault("construct") {
			return nil, errConstructor
		}
		return made.Add(1), nil
	}
	s := &state{
		pool:     puddle.NewPool(construct, func(any) {}, int32(size)),
		ref:      mbt.NewReference(t, "pool", &spec{Size: size, Held: map[int64]bool{}, Cancelled: map[int]bool{}}),
		contexts: contexts.NewSet(t.Context()),
	}
	t.Cleanup(func() {
		for resource := range s.held.All() {
			resource.Release()
		}
		s.pool.Close()
	})
	return s
}

func (f features) acquire(s *state, t *mbt.T) {
	ctx := s.contexts.Of(t.Client())
	ready := func(p *spec) bool { return len(p.Held) < p.Size || p.Closed || p.Cancelled[ctx.ID] }
	var (
		resource *puddle.Resource
		value    int64
		err      error
	)
	s.ref.CallWhen(t, ready, func() {
		resource, err = s.pool.Acquire(ctx)
		if err == nil {
			value = resource.Value().(int64)
		}
	}, func(p *spec, t *mbt.T) {
		switch {
		case err == nil:
			mbt.Equal(t, "acquired from a closed pool", p.Closed, false)
			mbt.Equal(t, "already held", p.Held[value], false)
			p.Held[value] = true
			if len(p.Held) > p.Size && !f.create {
				t.Errorf("%d resources are held", len(p.Held))
			}
		case errors.Is(err, puddle.ErrClosedPool):
			mbt.Equal(t, "refused as closed", true, p.Closed)
		case errors.Is(err, context.Canceled):
			mbt.Equal(t, "cancelled", true, p.Cancelled[ctx.ID])
		default:
			mbt.Equal(t, "error", err, errConstructor)
		}
	})
	if err == nil {
		s.held.Add(t, resource)
	}
}

// giveUp returns an action that ends the use of a held resource in one of the ways that there are.
func giveUp(how func(*puddle.Resource)) func(*state, *mbt.T) {
	return func(s *state, t *mbt.T) {
		resource := s.held.Take(t, "resource")
		value := resource.Value().(int64)
		s.ref.Call(t, func() { how(resource) }, func(p *spec, _ *mbt.T) { delete(p.Held, value) })
	}
}

func poolModel(f features) *mbt.Model[*state] {
	holding := func(s *state) bool { return s.held.Len() > 0 }

	m := mbt.New[*state]("puddle")
	m.Clients(clients)
	m.Setup(f.setup)
	m.Transition("acquire").Weight(3).Do(f.acquire)
	m.Transition("release").Weight(2).When("holding", holding).Do(giveUp((*puddle.Resource).Release))
	m.Transition("destroy").When("holding", holding).Do(giveUp((*puddle.Resource).Destroy))
	m.Transition("hijack").When("holding", holding).Do(giveUp((*puddle.Resource).Hijack))
	m.Transition("cancel").Do(func(s *state, t *mbt.T) {
		ctx := s.contexts.Take(t.Int("client", 0, clients-1))
		s.ref.Call(t, ctx.Cancel, func(p *spec, _ *mbt.T) { p.Cancelled[ctx.ID] = true })
	})
	m.Transition("close").Weight(0.1).Do(func(s *state, t *mbt.T) {
		drained := func(p *spec) bool { return len(p.Held) == 0 }
		s.ref.CallWhen(t, drained, s.pool.Close, func(p *spec, _ *mbt.T) { p.Closed = true })
	})
	if f.create {
		m.Transition("create").Do(func(s *state, t *mbt.T) {
			var err error
			s.ref.Call(t, func() { err = any(s.pool).(creator).CreateResource(t.Context()) }, func(p *spec, t *mbt.T) {
				mbt.Equal(t, "refused", err != nil, p.Closed)
			})
		})
	}
	return m
}
