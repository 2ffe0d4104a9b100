package planted

import "github.com/gombat/gombat/benchmarks/bugs/trial"

// A register holds a number, beside the one that it should hold.
type register struct{ sut, ref int }

func newRegister(trial.Values) *register { return &register{} }

func (r *register) read(trial.Values) error { return trial.Expect("value", r.sut, r.ref) }

// powerOfTwoBug: of five million values, only 2^21 is stored wrongly, as by an
// encoder that is off by one where it needs another byte.
//
// Shortest, 2: store it and load it.
func powerOfTwoBug(buggy bool) trial.Bug {
	value := []trial.Arg[*register]{{Name: "v", Hi: 5_000_000}}
	spec := &trial.Spec[*register]{
		Name:  "power-of-two",
		Setup: newRegister,
		Actions: []trial.Action[*register]{
			{Name: "store", Args: value, Do: func(r *register, v trial.Values) error {
				r.sut, r.ref = v[0], v[0]
				if buggy && v[0] == 1<<21 {
					r.sut = 0
				}
				return nil
			}},
			{Name: "load", Do: (*register).read},
		},
	}
	return spec.Bug(2)
}

// sumBug: a total of amounts from 1 to 100 wraps around at 512.
//
// Shortest, 7: five amounts make at most 500, so six are needed, and then the total
// must be asked for. Dropping steps does not get there: amounts must grow.
func sumBug(buggy bool) trial.Bug {
	amount := []trial.Arg[*register]{{Name: "amount", Lo: 1, Hi: 100}}
	spec := &trial.Spec[*register]{
		Name:  "sum",
		Setup: newRegister,
		Actions: []trial.Action[*register]{
			{Name: "add", Args: amount, Do: func(r *register, v trial.Values) error {
				r.sut, r.ref = r.sut+v[0], r.ref+v[0]
				if buggy {
					r.sut %= 512
				}
				return nil
			}},
			{Name: "total", Do: (*register).read},
			{Name: "clear", Do: func(r *register, _ trial.Values) error {
				*r = register{}
				return nil
			}},
		},
	}
	return spec.Bug(7)
}
