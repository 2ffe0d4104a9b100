package coverage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMisspeltStates(t *testing.T) {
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
	report := cover(t, knocked(door("clsoed", "opened")))
	assert.Empty(t, report.Warnings())
	assert.Contains(t, strings.Join(report.Notes(), "\n"), `no From names state "clsoed". Is it meant to be the same state as "closed"?`)
	assert.Empty(t, cover(t, knocked(door("closed", "opened"))).Notes())

	warnings := cover(t, door("closed", "opend")).Warnings()
	if assert.Len(t, warnings, 2) {
		assert.Contains(t, warnings[0].Message, `the same state as "opend"?`)
		assert.Contains(t, warnings[1].Message, `the same state as "opened"?`)
	}
}
