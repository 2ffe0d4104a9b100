package main

import "github.com/gombat/gombat/mbt"

// An oracle makes a model of the lists that create returns. The three of them declare
// the same transitions and draw the same choices, with the functions below.
type oracle func(create func() *list) *mbt.Model[*list]

func notEmpty(l *list) bool { return l.last >= 0 }

func drawValue(t *mbt.T) int          { return t.Int("v", 0, 99) }
func drawIndex(l *list, t *mbt.T) int { return t.Int("i", 0, l.last) }
func drawGap(l *list, t *mbt.T) int   { return t.Int("i", 0, l.last+1) }

// ensure states one clause of a postcondition in one line, at the cost of an if.
func ensure(t *mbt.T, clause string, holds bool) {
	if !holds {
		t.Helper()
		t.Fatal("violated: ", clause)
	}
}
