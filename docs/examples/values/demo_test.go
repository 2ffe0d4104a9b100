//go:build demo

package values_test

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestUpper(t *testing.T) {
	mbt.Check(t, func(t *mbt.T) {
		s := t.Text("s", 0, 20)
		mbt.Equal(t, "bytes", len(strings.ToUpper(s)), len(s))
	})
}

func TestDiscards(t *testing.T) {
	mbt.Check(t, func(t *mbt.T) {
		n := t.Int("n", 0, 1_000_000)
		t.Require("ends in 777", n%1000 == 777)
	})
}
