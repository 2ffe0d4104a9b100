package coverage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMisspelledStates(t *testing.T) {
	door := func(to, from string) model {
		m := newModel("door")
		m.Transition("enter").From("a").To("closed")
		m.Transition("open").From("closed").To("opened")
		m.Transition("close").From(from).To(to)
		return m
	}
	knocked := func(m model) model {
		m.Transition("knock")
		return m
	}
	for _, slip := range []string{"clsoed", "closd", "Closed", "clased", "closedd"} {
		if warnings := cover(t, knocked(door(slip, "opened"))).Warnings(); assert.Len(t, warnings, 1, slip) {
			assert.Contains(t, warnings[0].Message, `state "`+slip+`", which nothing else mentions; did you mean "closed"?`)
		}
	}
	for _, sound := range []string{"closed", "ajar", "closes"} {
		assert.Empty(t, cover(t, knocked(door(sound, "opened"))).Warnings(), sound)
	}

	warnings := cover(t, door("closed", "opend")).Warnings()
	if assert.Len(t, warnings, 2) {
		assert.Contains(t, warnings[0].Message, `the same state as "opend"?`)
		assert.Contains(t, warnings[1].Message, `the same state as "opened"?`)
	}
}
