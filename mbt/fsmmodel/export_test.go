package fsmmodel_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

func wantExport[S any](t *testing.T, m *mbt.Model[S], initial string, events fsm.Events) {
	t.Helper()
	gotInitial, got, err := fsmmodel.Export(m)
	if err != nil || gotInitial != initial || !reflect.DeepEqual(got, events) {
		t.Errorf("got %q, %v, %v\nwant %q, %v", gotInitial, got, err, initial, events)
	}
}

func TestExportGivesBackTheTable(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("kick").MayCancel(errJammed).MayFail(errOther).Weight(0)
	wantExport(t, m, "shut", door())
}

func TestExportSpellsOutOmittedStates(t *testing.T) {
	m := counter()
	m.Initial("a")
	m.Final("end")
	m.Transition("go").From("a").To("b")
	m.Transition("ping")
	m.Transition("stop").To("end")
	wantExport(t, m, "a", fsm.Events{entry("go", "b", "a"), entry("ping", "a", "a"), entry("ping", "b", "b"), entry("stop", "end", "a", "b")})

	m = counter()
	m.Transition("tick")
	wantExport(t, m, "main", fsm.Events{entry("tick", "main", "main")})
}

func TestExportNamesEachBranchItCannotExpress(t *testing.T) {
	m := counter()
	m.Initial("a")
	tr := m.Transition("go").From("a", "b").To("b").Try(func(*int, *mbt.T) error { return nil })
	_, atNextIf := tr.NextIf("full", func(*int) bool { return true }, "c"), here()
	_, atCatch := tr.Catch(errJammed, "d"), here()

	_, events, err := fsmmodel.Export(m)
	if err == nil || events != nil {
		t.Fatalf("got %v, %v", events, err)
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != 2 ||
		!strings.HasPrefix(lines[0], atNextIf) || !strings.Contains(lines[0], `"go" leads from "a" to "b", or else to "c" (if full)`) ||
		!strings.HasPrefix(lines[1], atCatch) || !strings.Contains(lines[1], `to "d" (caught jammed)`) {
		t.Error(err)
	}
}

func TestExportRefusesAMalformedModel(t *testing.T) {
	if _, _, err := fsmmodel.Export(counter()); err == nil || !strings.Contains(err.Error(), "no transitions") {
		t.Errorf("got %v", err)
	}
	if _, _, err := fsmmodel.Export[int](nil); err == nil || !strings.Contains(err.Error(), "nil model") {
		t.Errorf("got %v", err)
	}
}
