package comingfrom

import (
	"container/list"
	"fmt"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"
	"pgregory.net/rapid"

	"github.com/gombat/gombat/mbt"
)

func TestGombat(t *testing.T) {
	type queue struct {
		sut  list.List
		want []int
	}
	m := mbt.New[*queue]("queue")
	m.Setup(func(*mbt.T) *queue { return &queue{} })
	m.Transition("push").Do(func(q *queue, t *mbt.T) {
		v := t.Int("v", 0, 99)
		q.sut.PushBack(v)
		q.want = append(q.want, v)
	})
	m.Transition("pop").When("not empty", func(q *queue) bool { return len(q.want) > 0 }).Do(func(q *queue, t *mbt.T) {
		mbt.Equal(t, "front", q.sut.Remove(q.sut.Front()).(int), q.want[0])
		q.want = q.want[1:]
	})
	mbt.Run(t, m)
}

func TestRapid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sut list.List
		var want []int
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				v := rapid.IntRange(0, 99).Draw(t, "v")
				sut.PushBack(v)
				want = append(want, v)
			},
			"pop": func(t *rapid.T) {
				if len(want) == 0 {
					t.Skip("empty")
				}
				if got := sut.Remove(sut.Front()); got != want[0] {
					t.Fatalf("front: got %v, want %v", got, want[0])
				}
				want = want[1:]
			},
		})
	})
}

func TestGopter(t *testing.T) {
	type state struct {
		want   []int
		popped int // a postcondition sees only the state after its command
	}
	push := gen.IntRange(0, 99).Map(func(v int) commands.Command {
		return &commands.ProtoCommand{
			Name:    fmt.Sprint("push ", v),
			RunFunc: func(sut commands.SystemUnderTest) commands.Result { return sut.(*list.List).PushBack(v) },
			NextStateFunc: func(s commands.State) commands.State {
				return state{want: append(slices.Clone(s.(state).want), v)}
			},
		}
	})
	pop := gen.Const(&commands.ProtoCommand{
		Name:             "pop",
		PreConditionFunc: func(s commands.State) bool { return len(s.(state).want) > 0 },
		RunFunc: func(sut commands.SystemUnderTest) commands.Result {
			return sut.(*list.List).Remove(sut.(*list.List).Front())
		},
		NextStateFunc: func(s commands.State) commands.State { return state{s.(state).want[1:], s.(state).want[0]} },
		PostConditionFunc: func(s commands.State, got commands.Result) *gopter.PropResult {
			return gopter.NewPropResult(got == s.(state).popped, "front")
		},
	})
	properties := gopter.NewProperties(nil)
	properties.Property("queue", commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return list.New() },
		InitialStateGen:        gen.Const(state{}),
		GenCommandFunc:         func(commands.State) gopter.Gen { return gen.OneGenOf(push, pop) },
	}))
	properties.TestingRun(t)
}
