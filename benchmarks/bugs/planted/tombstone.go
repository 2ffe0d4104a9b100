package planted

import "github.com/gombat/gombat/benchmarks/bugs/trial"

const tableKeys = 32

// A table deletes an entry by marking it. A value of 0 means that there is none.
type table struct {
	buggy   bool
	values  [tableKeys]int
	deleted [tableKeys]bool
}

func (t *table) put(key, value int) {
	t.values[key] = value
	if !t.buggy {
		t.deleted[key] = false
	}
}

func (t *table) delete(key int) { t.deleted[key] = t.values[key] != 0 }

func (t *table) get(key int) int {
	if t.deleted[key] {
		return 0
	}
	return t.values[key]
}

type tableTest struct {
	sut table
	ref [tableKeys]int
}

// tombstoneBug: a key that is put again after its deletion stays deleted.
//
// Shortest, 4: put, delete, put and get of one key. Only a key that was put gets a
// mark, the mark is wrong only after another put, and only get shows it.
func tombstoneBug(buggy bool) trial.Bug {
	key := []trial.Arg[*tableTest]{{Name: "key", Hi: tableKeys - 1}}
	keyAndValue := []trial.Arg[*tableTest]{key[0], {Name: "value", Lo: 1, Hi: 1000}}
	spec := &trial.Spec[*tableTest]{
		Name:  "tombstone",
		Setup: func(trial.Values) *tableTest { return &tableTest{sut: table{buggy: buggy}} },
		Actions: []trial.Action[*tableTest]{
			{Name: "put", Args: keyAndValue, Do: func(t *tableTest, v trial.Values) error {
				t.sut.put(v[0], v[1])
				t.ref[v[0]] = v[1]
				return nil
			}},
			{Name: "delete", Args: key, Do: func(t *tableTest, v trial.Values) error {
				t.sut.delete(v[0])
				t.ref[v[0]] = 0
				return nil
			}},
			{Name: "get", Args: key, Do: func(t *tableTest, v trial.Values) error {
				return trial.Expect("get", t.sut.get(v[0]), t.ref[v[0]])
			}},
		},
	}
	return spec.Bug(4)
}
