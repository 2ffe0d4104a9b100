package speed

import (
	"fmt"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// measure runs about b.N steps, so that ns/op is the cost of a step.
func measure(b *testing.B, m mbt.Runnable, steps int) {
	b.ReportAllocs()
	b.ResetTimer()
	r, err := mbt.Explore(b.Context(), m, mbt.Seed(1), mbt.Tests(b.N/steps+1), mbt.Steps(steps))
	if err != nil || len(r.Failures) > 0 {
		b.Fatal(err, r)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(r.Steps), "ns/op")
}

func BenchmarkQueue(b *testing.B) { measure(b, queueModel(), stepsPerTest) }

func BenchmarkLength(b *testing.B) {
	for _, steps := range []int{100, 10_000, 1_000_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) { measure(b, queueModel(), steps) })
	}
}

func BenchmarkStates(b *testing.B) {
	for _, states := range []int{5, 5000} {
		m := mbt.New[int]("ring")
		m.Setup(func(*mbt.T) int { return 0 })
		m.Initial("0")
		for i := range states {
			m.Transition("next").From(fmt.Sprint(i)).To(fmt.Sprint((i + 1) % states))
			m.Transition("leap").From(fmt.Sprint(i)).To(fmt.Sprint((i*7 + 3) % states))
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) { measure(b, m, stepsPerTest) })
	}
}

func BenchmarkChildren(b *testing.B) {
	for _, children := range []int{2, 2000} {
		child := queueModel()
		m := mbt.New[int]("parent")
		m.Setup(func(t *mbt.T) int {
			for range children {
				child.Launch(t, &queue{})
			}
			return 0
		})
		m.Transition("idle")
		b.Run(fmt.Sprint(children), func(b *testing.B) { measure(b, m, 100_000) })
	}
}

func BenchmarkScalarVariable(b *testing.B) {
	m := queueModel()
	mbt.Observe(m, "length", (*queue).length)
	measure(b, m, stepsPerTest)
}
