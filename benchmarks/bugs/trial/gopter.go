package trial

import (
	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"
)

func searchWithGopter(b Bug, seed uint64, m *Meter) error {
	params := gopter.DefaultTestParametersWithSeed(int64(seed))
	params.MinSuccessfulTests = m.budget.Tests
	params.MinSize, params.MaxSize = TestSteps, TestSteps
	property := commands.Prop(b.Machine.gopterCommands(m))
	result := gopter.Prop(func(p *gopter.GenParameters) *gopter.PropResult {
		if m.spent() {
			return &gopter.PropResult{Status: gopter.PropProof} // ends the run as passed
		}
		return property(p)
	}).Check(params)
	if result.Error != nil {
		return result.Error
	}
	return m.confirm(!result.Passed(), result.Status)
}

// gopter makes a whole test before it runs any of it, so it needs a state on which to
// evaluate guards. That is a second copy of the subject, which no meter sees.
func (spec *Spec[S]) gopterCommands(m *Meter) commands.Commands {
	return &commands.ProtoCommands{
		InitialStateGen: func(*gopter.GenParameters) *gopter.GenResult {
			return gopter.NewGenResult(spec.newWalk(), gopter.NoShrinker)
		},
		GenCommandFunc: func(state commands.State) gopter.Gen { return spec.genCommand(state.(*walk[S])) },
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest {
			m.Setup()
			return &execution[S]{walk: spec.newWalk(), meter: m}
		},
	}
}

// genCommand draws uniformly, as gen.OneGenOf and gen.IntRange do, without the cost of
// their reflection.
func (spec *Spec[S]) genCommand(w *walk[S]) gopter.Gen {
	return func(p *gopter.GenParameters) *gopter.GenResult {
		var enabled []*Action[S]
		for i := range spec.Actions {
			if w.enabled(&spec.Actions[i]) {
				enabled = append(enabled, &spec.Actions[i])
			}
		}
		c := command[S]{action: enabled[p.Rng.Intn(len(enabled))]}
		for i, arg := range c.action.Args {
			if arg.Among != nil {
				among := arg.Among(w.subject)
				c.values[i] = among[p.Rng.Intn(len(among))]
			} else {
				c.values[i] = arg.Lo + p.Rng.Intn(arg.Hi-arg.Lo+1)
			}
		}
		return gopter.NewGenResult(c, shrinkCommand[S])
	}
}

// shrinkCommand shrinks each argument in turn. PreCondition rejects those out of range.
func shrinkCommand[S any](value any) gopter.Shrink {
	c := value.(command[S])
	var shrinks []gopter.Shrink
	for i := range c.action.Args {
		shrinks = append(shrinks, gen.IntShrinker(c.values[i]).Map(func(v int) command[S] {
			smaller := c
			smaller.values[i] = v
			return smaller
		}))
	}
	return gopter.ConcatShrinks(shrinks...)
}

// An execution is the copy of the subject that is tested. gopter goes on after a
// failure; the execution does not, so that steps count as under the other tools.
type execution[S any] struct {
	*walk[S]
	meter *Meter
	err   error
}

type command[S any] struct {
	action *Action[S]
	values Values
}

func (c command[S]) String() string { return c.action.Name }

func (c command[S]) PreCondition(state commands.State) bool {
	w := state.(*walk[S])
	if !w.enabled(c.action) {
		return false
	}
	for i := range c.action.Args {
		if !c.action.Args[i].allows(w.subject, c.values[i]) {
			return false
		}
	}
	return true
}

func (c command[S]) NextState(state commands.State) commands.State {
	_ = state.(*walk[S]).take(c.action, c.values) // only the execution's verdict counts
	return state
}

func (c command[S]) Run(sut commands.SystemUnderTest) commands.Result {
	e := sut.(*execution[S])
	if e.err == nil {
		e.err = e.meter.Step(e.take(c.action, c.values))
	}
	return e.err
}

func (command[S]) PostCondition(_ commands.State, result commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(result == nil, "")
}
