package godslist

import (
	"slices"

	"github.com/emirpasic/gods/utils"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// Peers returns [Model] of the doubly linked list, for rapid and gopter.
func Peers() trial.Machine {
	type args = []trial.Arg[*List]
	index := trial.Arg[*List]{Name: "index", Lo: -1, Max: func(l *List) int { return len(l.ref) + 1 }}
	count := trial.Arg[*List]{Name: "count", Lo: 1, Hi: maxValues}
	value := trial.Arg[*List]{Name: "value", Max: func(l *List) int { return l.last }}
	i, j := index, index
	i.Name, j.Name = "i", "j"
	return &trial.Spec[*List]{
		Name:      "list",
		Setup:     func(trial.Values) *List { return &List{sut: DoublyLinked()} },
		Invariant: func(l *List) error { return trial.ExpectAll("values", l.sut.Values(), l.ref) },
		Actions: []trial.Action[*List]{
			{Name: "add", Args: args{count}, Do: func(l *List, v trial.Values) error {
				values := l.fresh(v[0])
				l.sut.Add(values...)
				l.ref.insert(len(l.ref), values...)
				return nil
			}},
			{Name: "insert", Args: args{index, count}, Do: func(l *List, v trial.Values) error {
				values := l.fresh(v[1])
				l.sut.Insert(v[0], values...)
				l.ref.insert(v[0], values...)
				return nil
			}},
			{Name: "set", Args: args{index}, Do: func(l *List, v trial.Values) error {
				value := l.fresh(1)[0]
				l.sut.Set(v[0], value)
				l.ref.set(v[0], value)
				return nil
			}},
			{Name: "remove", Args: args{index}, Do: func(l *List, v trial.Values) error {
				l.sut.Remove(v[0])
				l.ref.remove(v[0])
				return nil
			}},
			{Name: "swap", Args: args{i, j}, Do: func(l *List, v trial.Values) error {
				l.sut.Swap(v[0], v[1])
				l.ref.swap(v[0], v[1])
				return nil
			}},
			{Name: "sort", Do: func(l *List, _ trial.Values) error {
				l.sut.Sort(utils.IntComparator)
				l.ref.sort()
				return nil
			}},
			{Name: "clear", Do: func(l *List, _ trial.Values) error {
				l.sut.Clear()
				l.ref = nil
				return nil
			}},
			{Name: "get", Args: args{index}, Do: func(l *List, v trial.Values) error {
				return trial.Expect("element", elementOf(l.sut.Get(v[0])), elementOf(l.ref.get(v[0])))
			}},
			{Name: "contains", Args: args{value}, Do: func(l *List, v trial.Values) error {
				return trial.Expect("found", l.sut.Contains(v[0]), slices.Contains(l.ref, any(v[0])))
			}},
		},
	}
}
