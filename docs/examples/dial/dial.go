// Package dial has a method that its model forgets.
package dial

// A Dial counts up to ten.
type Dial struct{ n int }

// Turn returns the next number.
func (d *Dial) Turn() int {
	if d.n < 10 {
		d.n++
	}
	return d.n
}

// Reset is not in the model.
func (d *Dial) Reset() { d.n = 0 }
