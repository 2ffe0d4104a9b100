package cart

import (
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

type item struct {
	Name   string
	Weight *float32
	Due    time.Time
	Tags   map[string]bool
}

func TestItem(t *testing.T) {
	mbt.Check(t, func(t *mbt.T) {
		t.Require("heads", t.Bool("coin"))
		order := mbt.Shuffle(t, "order", []int{1, 2})
		code, wait := t.Matching("code", `x\d`), t.Duration("wait", time.Second, time.Hour)
		if i := mbt.Any[item](t, "item"); i.Weight != nil && len(i.Tags) > 0 && order[0] == 2 {
			t.Errorf("%s after %v: %v", code, wait, i.Tags)
		}
	}, mbt.Tests(50))
}

func TestCart(t *testing.T) {
	m := mbt.New[*int]("cart")
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Transition("add").Do(func(size *int, t *mbt.T) {
		*size += len(mbt.Slice(t, "names", 0, 2, func(t *mbt.T) string { return t.Text("name", 1, 3) }))
	})
	m.AtEnd("checkout", func(size *int, t *mbt.T) {
		if t.Bool("coupon") && *size > 1 {
			t.Error("the coupon was refused")
		}
	})
	mbt.Run(t, m, mbt.Tests(20), mbt.Steps(3))
}
