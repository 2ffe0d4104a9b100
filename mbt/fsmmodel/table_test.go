package fsmmodel_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

func counter() *mbt.Model[*int] {
	m := mbt.New[*int]("door")
	m.Setup(func(*mbt.T) *int { return new(int) })
	return m
}

func imported() (*mbt.Model[*int], *fsmmodel.Table[*int]) {
	m := counter()
	m.Final("broken")
	return m, fsmmodel.Import(m, "shut", door())
}

func nothing(*int, *mbt.T) {}

func TestAnActionServesEveryEntryOfItsEvent(t *testing.T) {
	m, table := imported()
	from := map[string]bool{}
	table.Event("kick").Do(func(_ *int, t *mbt.T) { from[t.State()] = true })
	wantWarnings(t, wantPass(t, m, mbt.MinCoverage(coverage.Transitions, 100)))
	if got := slices.Sorted(maps.Keys(from)); !slices.Equal(got, []string{"ajar", "shut"}) {
		t.Errorf("kick ran in %q", got)
	}
}

func TestGuardsAndWeightsServeEveryEntryOfTheirEvent(t *testing.T) {
	for name, bar := range map[string]func(*fsmmodel.Event[*int]){
		"When":       func(e *fsmmodel.Event[*int]) { e.When("never", func(*int) bool { return false }) },
		"Weight":     func(e *fsmmodel.Event[*int]) { e.Weight(0) },
		"WeightFunc": func(e *fsmmodel.Event[*int]) { e.WeightFunc(func(*int) float64 { return 0 }) },
	} {
		t.Run(name, func(t *testing.T) {
			m, table := imported()
			bar(table.Event("kick").Do(func(_ *int, t *mbt.T) { t.Error("kicked") }))
			wantPass(t, m)
		})
	}
}

func TestAGuardIsJudgedOverEntriesWithOneDestination(t *testing.T) {
	m := counter()
	table := fsmmodel.Import(m, "a", fsm.Events{entry("go", "b", "a"), entry("reset", "a", "a"), entry("reset", "a", "b")})
	table.Event("go").Do(func(n *int, _ *mbt.T) { *n = 1 })
	table.Event("reset").When("used", func(n *int) bool { return *n > 0 }).Do(func(n *int, _ *mbt.T) { *n = 0 })
	wantWarnings(t, wantPass(t, m))
}

func TestAssignsFramesAnEvent(t *testing.T) {
	m, table := imported()
	mbt.Observe(m, "n", func(n *int) int { return *n })
	table.Event("knock").Assigns().Do(func(n *int, _ *mbt.T) { *n++ })
	wantFailure(t, m, `knock changed variable "n"`, "knock")
}

func TestErrorsWithoutAMachine(t *testing.T) {
	jam := func(*int, *mbt.T) error { return fmt.Errorf("hinge: %w", errJammed) }
	closed := func(_ *int, t *mbt.T) { t.Error("reached ajar") }
	t.Run("undeclared", func(t *testing.T) {
		m, table := imported()
		table.Event("open").Try(jam).MayCancel(errOther)
		wantFailure(t, m, `event "open" in state "shut" returned an error: hinge: jammed`, "open")
	})
	t.Run("MayCancel stays", func(t *testing.T) {
		m, table := imported()
		table.Event("open").Try(jam).MayCancel(errJammed).MayFail(nil)
		table.Event("close").Do(closed)
		wantPass(t, m)
	})
	t.Run("MayFail moves", func(t *testing.T) {
		m, table := imported()
		table.Event("open").Try(jam).MayFail(errJammed).MayCancel(nil)
		table.Event("close").Do(closed)
		wantFailure(t, m, "reached ajar", "open", "close")
	})
}

func TestMistakesNameTheCulpritAndTheLine(t *testing.T) {
	type model = *mbt.Model[*int]
	events := func(m model) *fsmmodel.Table[*int] { return fsmmodel.Import(m, "shut", door()) }
	with := func(e fsm.EventDesc) fsm.Events { return append(door(), e) }
	at := func(_ any, pos string) string { return pos }
	for want, declare := range map[string]func(model) string{
		`no event "opne"; did you mean "open"?`: func(m model) string { return at(events(m).Event("opne").Weight(2).Do(nothing), here()) },
		`two entries for event "open" in state "shut": entry 0 leads to "ajar", entry 5 to "broken"`: func(m model) string {
			return at(fsmmodel.Import(m, "shut", with(entry("open", "broken", "ajar", "shut"))), here())
		},
		`entry 0 leads to "ajar", entry 5 to "ajar"`:  func(m model) string { return at(fsmmodel.Import(m, "shut", with(door()[0])), here()) },
		`entry 5 of the table (event "") has no Name`: func(m model) string { return at(fsmmodel.Import(m, "shut", with(entry("", "a", "b"))), here()) },
		`(event "x") has no Src`:                      func(m model) string { return at(fsmmodel.Import(m, "shut", with(entry("x", "a"))), here()) },
		`(event "x") has an empty name in Src`:        func(m model) string { return at(fsmmodel.Import(m, "shut", with(entry("x", "a", ""))), here()) },
		`(event "x") has no Dst`:                      func(m model) string { return at(fsmmodel.Import(m, "shut", with(entry("x", "", "a"))), here()) },
		`the table is empty`:                          func(m model) string { return at(fsmmodel.Import(m, "shut", nil), here()) },
		`leaves the Initial state "shot"`:             func(m model) string { return at(fsmmodel.Import(m, "shot", door()), here()) },
		`Conform is given a nil function`:             func(m model) string { return at(fsmmodel.Conform(m, "shut", door(), nil), here()) },
		`event "open": Do is given twice`:             func(m model) string { return at(events(m).Event("open").Do(nothing).Do(nothing), here()) },
		`event "open": Try is given a nil function`:   func(m model) string { return at(events(m).Event("open").Try(nil), here()) },
		`"open": weight -1`:                           func(m model) string { return at(events(m).Event("open").Weight(-1), here()) },
		`"cancel: jammed"`: func(m model) string {
			return at(events(m).Event("open").MayCancel(errJammed).MayCancel(errJammed), here())
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := counter()
			pos := declare(m)
			_, err := mbt.Explore(t.Context(), m, mbt.Seed(1))
			if err == nil || !strings.HasPrefix(err.Error(), pos+": ") || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want it at %s", err, pos)
			}
		})
	}
}

func TestASourceMayRepeatWithinAnEntry(t *testing.T) {
	m := counter()
	fsmmodel.Import(m, "a", fsm.Events{entry("tick", "a", "a", "a")})
	wantPass(t, m)
}

func TestAnEventOfAFrozenModelCannotChange(t *testing.T) {
	m, table := imported()
	open := table.Event("open")
	wantPass(t, m)
	defer func() {
		if r := recover(); !strings.Contains(fmt.Sprint(r), "frozen") {
			t.Errorf("recovered %v", r)
		}
	}()
	open.Do(nothing)
}
