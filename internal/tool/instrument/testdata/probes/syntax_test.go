package probes

import (
	"fmt"
	"testing"
)

func TestSyntax(t *testing.T) {
	for want, f := range Cases {
		if got := fmt.Sprint(f()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
