package mbt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/mbt"
)

func TestTestifyAssertReturnsAndRequireDoesNot(t *testing.T) {
	pos := lineBelow()
	check := func(t *mbt.T) { assert.Fail(t, "first") }
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		check(t)
		require.Fail(t, "second")
		t.Error("third")
	}))
	assert.Equal(t, pos, f.Pos)
	assert.Regexp(t, `^first\nthen, at \S+: second$`, f.Message)
}
