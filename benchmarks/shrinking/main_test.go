package main

import (
	"io"
	"slices"
	"testing"
)

func TestEveryToolFindsAndShrinksFailures(t *testing.T) {
	for _, tool := range tools {
		var total score
		for _, p := range slices.Concat(challenge[:2], others[:1]) {
			s, err := measure(io.Discard, p, tool, 1)
			if err != nil {
				t.Fatalf("%s under %s: %v", p.name, tool.name, err)
			}
			total.add(s)
		}
		if total.found != total.runs || total.evaluations == 0 {
			t.Errorf("%s: %+v", tool.name, total)
		}
	}
}

func TestGombatReachesTheMinimaOfTheChallenge(t *testing.T) {
	for _, p := range challenge {
		if s, err := measure(io.Discard, p, tools[0], 2); err != nil || s.minimal != s.runs {
			t.Errorf("%s: %v, %v", p.name, s, err)
		}
	}
}
