package fsmmodel

import (
	"maps"
	"slices"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/mbt"
)

// A Table is the part of a model that was made from an [fsm.Events]. Make one
// with [Import] or [Conform].
//
// As everywhere in a model, a mistake in a declaration is reported, with its file
// and line, when the model is first used.
type Table[S any] struct {
	model   *mbt.Model[S]
	pos     source.Pos
	events  map[string]*Event[S]
	allowed map[string][]string // by state: the events that leave it
	machine func(S) *fsm.FSM    // nil under Import
}

// Import gives m its initial state, and a transition for each event and
// destination in the table, named after the event. The transitions only change
// the state until [Table.Event] adds to them.
//
// Two entries for one event and source are a mistake, although [fsm.NewFSM] lets
// the last one win. So is an entry that lacks a name, a source or a destination.
// A state that no event leaves is a dead end unless [mbt.Model.Final] names it.
func Import[S any](m *mbt.Model[S], initial string, events fsm.Events) *Table[S] {
	table := newTable(m, initial)
	table.declare(events)
	return table
}

func newTable[S any](m *mbt.Model[S], initial string) *Table[S] {
	m.Initial(initial)
	return &Table[S]{model: m, pos: source.Caller(), events: map[string]*Event[S]{}, allowed: map[string][]string{}}
}

// Event returns the event of that name, which stands for all its entries. A name
// that is not in the table is a mistake.
func (table *Table[S]) Event(name string) *Event[S] {
	pos := table.edit()
	e := table.events[name]
	if e == nil {
		table.refuse(pos, "the table has no event %q%s", name, text.Hint(name, slices.Sorted(maps.Keys(table.events))))
		return &Event[S]{table: table, name: name} // it has no routes, so chained calls have no effect
	}
	if e.pos == table.pos {
		e.pos = pos
	}
	return e
}

func (table *Table[S]) declare(events fsm.Events) {
	for _, entry := range merge(table.validEntries(events)) {
		e := table.events[entry.Name]
		if e == nil {
			e = &Event[S]{table: table, name: entry.Name, pos: table.pos}
			table.events[entry.Name] = e
		}
		tr := table.model.Transition(entry.Name).From(entry.Src...).To(entry.Dst)
		tr.Try(func(s S, t *mbt.T) error { return e.step(s, t, entry.Dst) })
		e.routes = append(e.routes, route[S]{tr, entry.Dst})
		for _, src := range entry.Src {
			table.allowed[src] = append(table.allowed[src], entry.Name)
		}
	}
}

// validEntries reports the invalid entries of a table, and returns the others, split
// so that each has one source.
func (table *Table[S]) validEntries(events fsm.Events) fsm.Events {
	if len(events) == 0 {
		table.refuse(table.pos, "the table is empty")
	}
	type departure struct{ event, src string }
	entryOf := map[departure]int{}
	var valid fsm.Events
	for i, entry := range events {
		if missing := missingField(entry); missing != "" {
			table.refuse(table.pos, "entry %d of the table (event %q) has %s", i, entry.Name, missing)
			continue
		}
		for _, src := range entry.Src {
			first, taken := entryOf[departure{entry.Name, src}]
			if !taken {
				entryOf[departure{entry.Name, src}] = i
				valid = append(valid, fsm.EventDesc{Name: entry.Name, Src: []string{src}, Dst: entry.Dst})
			} else if first != i {
				table.refuse(table.pos, "the table has two entries for event %q in state %q: entry %d leads to %q, entry %d to %q; looplab/fsm would ignore the first",
					entry.Name, src, first, events[first].Dst, i, entry.Dst)
			}
		}
	}
	return valid
}

// missingField describes the field that an entry lacks, or returns "".
func missingField(entry fsm.EventDesc) string {
	switch {
	case entry.Name == "":
		return "no Name"
	case len(entry.Src) == 0:
		return "no Src"
	case slices.Contains(entry.Src, ""):
		return "an empty name in Src"
	case entry.Dst == "":
		return "no Dst"
	}
	return ""
}

// merge joins the entries that share an event and a destination. Guard coverage is
// counted for each transition, so fewer transitions mean fewer needless warnings.
func merge(events fsm.Events) fsm.Events {
	type arrival struct{ event, dst string }
	index := map[arrival]int{}
	var merged fsm.Events
	for _, entry := range events {
		i, known := index[arrival{entry.Name, entry.Dst}]
		if !known {
			i = len(merged)
			index[arrival{entry.Name, entry.Dst}] = i
			merged = append(merged, fsm.EventDesc{Name: entry.Name, Dst: entry.Dst})
		}
		merged[i].Src = append(merged[i].Src, entry.Src...)
	}
	return merged
}

// edit returns the line of user code that changes the table. Like every
// declaration, it panics if the model is frozen.
func (table *Table[S]) edit() source.Pos { return (*graph.Builder)(table.model).Edit() }

// refuse records a mistake in a declaration, to be reported when the model is first used.
func (table *Table[S]) refuse(pos source.Pos, format string, args ...any) {
	(*graph.Builder)(table.model).Refuse(pos, format, args...)
}
