// Package depot is a program as a user of the first release wrote it. Its failures left the
// files around it.
package depot

import (
	"errors"
	"fmt"
	"math"
	"os"
	"testing"
	"unicode/utf8"

	"github.com/gombat/gombat/mbt"
)

type depot struct {
	bays, couriers int
	parcels        mbt.Pool[string]
	knocked        bool
	label          string
}

// TestDepot fails only after every kind of step and of choice. The message repeats the
// values, so it comes again only if a file is read as it was meant.
func TestDepot(t *testing.T) {
	type courier struct {
		*depot
		number int
	}
	child := mbt.New[courier]("courier")
	child.Transition("deliver").When("labelled", func(c courier) bool { return c.label != "" }).Do(func(c courier, t *mbt.T) {
		if parcel := c.parcels.Pick(t, "parcel"); c.number == 2 && c.knocked && parcel == "second" {
			t.Fatalf("courier %d lost the %s parcel of %d bays, %s", c.number, parcel, c.bays, c.label)
		}
	})

	m := mbt.New[*depot]("depot")
	m.Children(child)
	m.Setup(func(t *mbt.T) *depot {
		d := &depot{bays: t.Int("bays", 3, 9)}
		d.parcels.Add(t, "old")
		return d
	})
	m.Transition("hire").When("short of staff", func(d *depot) bool { return d.couriers < 2 }).Do(func(d *depot, t *mbt.T) {
		d.couriers++
		child.Launch(t, courier{d, d.couriers})
	})
	m.Transition("knock").Do(func(d *depot, t *mbt.T) {
		times := t.Int("times", 0, 1)
		d.knocked = d.knocked || times == 1
		t.Require("quiet", times == 0)
	})
	m.Transition("receive").Do(func(d *depot, t *mbt.T) {
		d.parcels.Add(t, "first")
		d.parcels.Add(t, "second")
	})
	m.Transition("label").Do(func(d *depot, t *mbt.T) {
		size := []int{t.Int("size", -9, -7), t.Int("size", 4, 6)}
		serial, kilos := t.Uint64("serial", math.MaxUint64-1, math.MaxUint64), t.Float64("kilos", 0.25, 0.75)
		fragile, insured := t.Bool("fragile"), t.Maybe("insured", 0.5)
		to, note, code := t.String("to", "é:", 2, 2), t.String("note", "\n", 1, 1), t.Bytes("code", 1, 2)
		speed := mbt.Pick(t, "speed", []string{"slow", "fast"})
		if fragile && !utf8.Valid(code) && speed == "fast" {
			d.label = fmt.Sprintf("%v %d %v %v %q %q %x", size, serial, kilos, insured, to, note, code)
		}
	})
	mbt.Run(t, m)
}

func TestGate(t *testing.T) {
	m := mbt.New[*int]("gate")
	m.Setup(func(*mbt.T) *int { return new(0) })
	m.Initial("shut")
	m.Transition("open").From("shut").To("open")
	m.Transition("shut").From("open").To("shut").Do(func(cycles *int, _ *mbt.T) { *cycles++ })
	m.Transition("oil").When("worn", func(cycles *int) bool { return *cycles == 3 }).Try(func(*int, *mbt.T) error {
		return errors.New("the can is empty")
	})
	m.Transition("force").From("shut").When("worn", func(cycles *int) bool { return *cycles == 4 }).Do(func(*int, *mbt.T) {
		panic("the hinge broke")
	})
	mbt.Run(t, m)
}

func TestAlarm(t *testing.T) {
	m := mbt.New[int]("alarm")
	m.Setup(func(*mbt.T) int { return 0 })
	m.Transition("set").Do(func(_ int, t *mbt.T) {
		if t.Int("hour", 22, 25) == 25 {
			fmt.Println("there is no such hour")
			os.Exit(3)
		}
	})
	mbt.Run(t, m, mbt.Steps(1))
}

func TestLamp(t *testing.T) {
	m := mbt.New[int]("lamp")
	m.Setup(func(*mbt.T) int { return 0 })
	m.Initial("dark")
	m.Transition("switch on").From("dark").To("lit").When("has power", func(int) bool { return true })
	m.Transition("blow").From("lit").To("blown")
	mbt.Run(t, m)
}
