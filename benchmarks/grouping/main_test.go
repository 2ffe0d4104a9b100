package main

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestThreeBugsAtOneCheckGetAnEntryEach(t *testing.T) {
	got, err := measure(subjects[0], 0b10110, mbt.Seed(1), mbt.Tests(5000))
	if want := (score{planted: 3, entries: 3}); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
