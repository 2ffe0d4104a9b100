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
	if m.budget.NoShrinking {
		params.MaxShrinkCount = 0
	}
	property := commands.Prop(b.Machine.gopterCommands(m, b.Disabled))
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

// A shadow is a second copy of the subject, which no meter sees. gopter makes a whole
// test before it runs any of it, so it needs one on which to evaluate guards.
type shadow[S any] struct {
	walk[S]
	setup Values
}

func (spec *Spec[S]) gopterCommands(m *Meter, disabled []string) commands.Commands {
	actions, setup := spec.actionsExcept(disabled), spec.Setup
	if spec.Shadow != nil {
		setup = spec.Shadow
	}
	return &commands.ProtoCommands{
		InitialStateGen: func(p *gopter.GenParameters) *gopter.GenResult {
			var none S
			v := drawUniformly(p, spec.SetupArgs, none)
			return gopter.NewGenResult(&shadow[S]{walk[S]{setup(v), spec.Initial}, v}, gopter.NoShrinker)
		},
		GenCommandFunc: func(state commands.State) gopter.Gen { return genCommand(actions, state.(*shadow[S])) },
		NewSystemUnderTestFunc: func(state commands.State) commands.SystemUnderTest {
			return &execution[S]{spec: spec, subject: spec.begin(m, state.(*shadow[S]).setup).subject, meter: m}
		},
		DestroySystemUnderTestFunc: func(sut commands.SystemUnderTest) { spec.end(sut.(*execution[S]).subject) },
	}
}

// genCommand draws uniformly, as gen.OneGenOf and gen.IntRange do, without the cost of
// their reflection.
func genCommand[S any](actions []Action[S], s *shadow[S]) gopter.Gen {
	return func(p *gopter.GenParameters) *gopter.GenResult {
		var enabled []*Action[S]
		for i := range actions {
			if s.enabled(&actions[i]) {
				enabled = append(enabled, &actions[i])
			}
		}
		a := enabled[p.Rng.Intn(len(enabled))]
		return gopter.NewGenResult(command[S]{a, drawUniformly(p, a.Args, s.subject)}, shrinkCommand[S])
	}
}

func drawUniformly[S any](p *gopter.GenParameters, args []Arg[S], s S) Values {
	var v Values
	for i, arg := range args {
		if arg.Among != nil {
			among := arg.Among(s)
			v[i] = among[p.Rng.Intn(len(among))]
		} else {
			v[i] = arg.Lo + p.Rng.Intn(arg.hi(s)-arg.Lo+1)
		}
	}
	return v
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
	spec    *Spec[S]
	subject S
	meter   *Meter
	err     error
}

type command[S any] struct {
	action *Action[S]
	values Values
}

func (c command[S]) String() string { return c.action.Name }

func (c command[S]) PreCondition(state commands.State) bool {
	w := state.(*shadow[S])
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
	s := state.(*shadow[S])
	s.follow(c.action)
	_ = c.action.run(s.subject, c.values, nil) // only the execution's verdict counts
	return state
}

func (c command[S]) Run(sut commands.SystemUnderTest) commands.Result {
	e := sut.(*execution[S])
	if e.err == nil {
		e.err = e.spec.step(e.meter, e.subject, c.action, c.values)
	}
	return e.err
}

func (command[S]) PostCondition(_ commands.State, result commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(result == nil, "")
}
