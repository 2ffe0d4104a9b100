package runner

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/engine/trace"
)

func TestSamplesDoNotDependOnHowTestsAreAddedUp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var tests []Sample
		for n := range int64(600) {
			tests = append(tests, Sample{Transitions: rng.Uint64N(1<<9) | rng.Uint64N(1<<9), Suspect: uint8(rng.IntN(3)), Test: n, Steps: rng.IntN(5)})
		}
		sumIn := func(shards int) []Sample {
			rng.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
			parts := make([][]Sample, shards)
			for i, s := range tests {
				parts[i%shards] = withSample(parts[i%shards], s, func() *trace.Trace { return &trace.Trace{ModelLine: int(s.Test)} })
			}
			var sum Tally
			for _, part := range parts {
				sum.Add(&Tally{Findings: []*Finding{{Samples: part}}})
			}
			return sum.Findings[0].Samples
		}
		whole := sumIn(1)
		require.Len(t, whole, maxSamples)
		require.Equal(t, whole, sumIn(1+rng.IntN(9)))
	}
}
