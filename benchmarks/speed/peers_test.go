package speed

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"
	"pgregory.net/rapid"

	"github.com/gombat/gombat/mbt"
)

var compare = flag.Bool("compare", false, "print the cost of a step and of a value under each tool")

// A tool runs some tests of the queue, and returns the number of steps.
type tool func(t *testing.T, tests int) int64

// TestCompare is a benchmark in the shape of a test, because rapid is to be measured
// with a real *testing.T. The tools take turns, so that they share any noise.
func TestCompare(t *testing.T) {
	tools := []struct {
		name  string
		run   tool
		tests int
	}{
		{"bare loop", bareLoop, 20_000},
		{"Gombat", gombat(), 20_000},
		{"Gombat, RandomWalk", gombat(mbt.RandomWalk()), 20_000},
		{"rapid", withRapid, 2_000},
		{"gopter", withGopter, 100},
	}
	rounds := 15
	if !*compare {
		rounds = 1
	}
	costs, allocations := map[string][]float64{}, map[string]float64{}
	for range rounds {
		for _, tool := range tools {
			if !*compare {
				tool.tests = 10
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			start := time.Now()
			steps := float64(tool.run(t, tool.tests))
			costs[tool.name] = append(costs[tool.name], float64(time.Since(start))/steps)
			runtime.ReadMemStats(&after)
			allocations[tool.name] = float64(after.Mallocs-before.Mallocs) / steps
			if steps < float64(tool.tests) {
				t.Fatalf("%s made %v steps in %d tests", tool.name, steps, tool.tests)
			}
		}
	}
	if *compare {
		fmt.Println("| | ns a step | allocations a step | steps a second, rapid = 1 | time, bare loop = 1 |\n|---|---|---|---|---|")
		for _, tool := range tools {
			cost := median(costs[tool.name])
			fmt.Printf("| %s | %.1f | %.2f | %.2f | %.2f |\n", tool.name, cost, allocations[tool.name],
				median(costs["rapid"])/cost, cost/median(costs["bare loop"]))
		}
	}
}

func median(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }

func bareLoop(t *testing.T, tests int) (steps int64) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range tests {
		q := &queue{}
		for made := 0; made < stepsPerTest; {
			var got, want int
			switch op := rng.IntN(4); {
			case op == 0 && q.hasRoom():
				q.push(rng.IntN(maxValue + 1))
			case op == 1 && q.notEmpty():
				got, want = q.pop()
			case op == 2 && q.notEmpty():
				got, want = q.peek()
			case op == 3:
				got, want = q.size()
			default:
				continue
			}
			made++
			if got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
		steps += stepsPerTest
	}
	return steps
}

func queueModel() *mbt.Model[*queue] {
	m := mbt.New[*queue]("queue")
	m.Setup(func(*mbt.T) *queue { return &queue{} })
	m.Transition("push").When("has room", (*queue).hasRoom).Do(func(q *queue, t *mbt.T) {
		q.push(t.Int("v", 0, maxValue))
	})
	m.Transition("pop").When("not empty", (*queue).notEmpty).Do(func(q *queue, t *mbt.T) {
		got, want := q.pop()
		mbt.Equal(t, "result", got, want)
	})
	m.Transition("peek").When("not empty", (*queue).notEmpty).Do(func(q *queue, t *mbt.T) {
		got, want := q.peek()
		mbt.Equal(t, "result", got, want)
	})
	m.Transition("len").Do(func(q *queue, t *mbt.T) {
		got, want := q.size()
		mbt.Equal(t, "result", got, want)
	})
	return m
}

func gombat(opts ...mbt.Option) tool {
	return func(t *testing.T, tests int) int64 {
		return mbt.Run(t, queueModel(), append(opts, mbt.Tests(tests), mbt.Steps(stepsPerTest))...).Steps
	}
}

func withRapid(t *testing.T, tests int) (steps int64) {
	for name, n := range map[string]int{"rapid.checks": tests, "rapid.steps": stepsPerTest} {
		if err := flag.Set(name, strconv.Itoa(n)); err != nil {
			t.Fatal(err)
		}
	}
	values := rapid.IntRange(0, maxValue)
	rapid.Check(t, func(t *rapid.T) {
		q := &queue{}
		checked := func(guarded bool, op func(*queue) (int, int)) func(*rapid.T) {
			return func(t *rapid.T) {
				if guarded && !q.notEmpty() {
					t.SkipNow()
				}
				steps++
				if got, want := op(q); got != want {
					t.Fatalf("got %d, want %d", got, want)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				if !q.hasRoom() {
					t.SkipNow()
				}
				steps++
				q.push(values.Draw(t, "v"))
			},
			"pop":  checked(true, (*queue).pop),
			"peek": checked(true, (*queue).peek),
			"len":  checked(false, (*queue).size),
		})
	})
	return steps
}

// withGopter keeps the queue's length as gopter's state, for its preconditions.
func withGopter(t *testing.T, tests int) (steps int64) {
	command := func(name string, growth int, enabled func(length int) bool, op func(*queue) (int, int)) commands.Command {
		return &commands.ProtoCommand{
			Name:             name,
			PreConditionFunc: func(s commands.State) bool { return enabled(s.(int)) },
			NextStateFunc:    func(s commands.State) commands.State { return s.(int) + growth },
			RunFunc: func(sut commands.SystemUnderTest) commands.Result {
				steps++
				got, want := op(sut.(*queue))
				return got == want
			},
			PostConditionFunc: func(_ commands.State, ok commands.Result) *gopter.PropResult {
				return gopter.NewPropResult(ok.(bool), name)
			},
		}
	}
	notEmpty := func(length int) bool { return length > 0 }
	next := gen.OneGenOf(
		gen.IntRange(0, maxValue).Map(func(v int) commands.Command {
			return command("push", 1, func(length int) bool { return length < capacity }, func(q *queue) (int, int) {
				q.push(v)
				return 0, 0
			})
		}),
		gen.Const(command("pop", -1, notEmpty, (*queue).pop)),
		gen.Const(command("peek", 0, notEmpty, (*queue).peek)),
		gen.Const(command("len", 0, func(int) bool { return true }, (*queue).size)),
	)
	parameters := gopter.DefaultTestParameters()
	parameters.MinSuccessfulTests, parameters.MinSize, parameters.MaxSize = tests, stepsPerTest, stepsPerTest+1
	result := commands.Prop(&commands.ProtoCommands{
		NewSystemUnderTestFunc: func(commands.State) commands.SystemUnderTest { return &queue{} },
		InitialStateGen:        gen.Const(0),
		GenCommandFunc:         func(commands.State) gopter.Gen { return next },
	}).Check(parameters)
	if !result.Passed() {
		t.Fatalf("gopter: %v", result.Status)
	}
	return steps
}
