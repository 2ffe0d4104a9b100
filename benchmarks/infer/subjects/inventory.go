package subjects

import (
	"errors"

	"github.com/gombat/gombat/mbt"
)

const (
	writeOffReserved fault = iota // a write-off is checked against the shelf, reserved goods included
	cancelShipped                 // cancel refuses only an order that is already cancelled
)

var (
	errShortage = errors.New("not enough in stock")
	errSettled  = errors.New("the order is no longer open")
)

// An inventory holds goods back for orders until those are shipped or cancelled.
type inventory struct {
	fixes
	onHand, reserved map[string]int
	orders           []order
}

type order struct {
	ID       int
	Item     string
	Quantity int
	Status   string
}

func (inv *inventory) available(item string) int { return inv.onHand[item] - inv.reserved[item] }

func (inv *inventory) reserve(item string, quantity int) (order, error) {
	if quantity > inv.available(item) {
		return order{}, errShortage
	}
	inv.reserved[item] += quantity
	o := order{len(inv.orders) + 1, item, quantity, "open"}
	inv.orders = append(inv.orders, o)
	return o, nil
}

func (inv *inventory) ship(id int) error {
	o := &inv.orders[id-1]
	if o.Status != "open" {
		return errSettled
	}
	o.Status = "shipped"
	inv.reserved[o.Item] -= o.Quantity
	inv.onHand[o.Item] -= o.Quantity
	return nil
}

func (inv *inventory) cancel(id int) error {
	o := &inv.orders[id-1]
	if o.Status == "cancelled" || inv.mends(cancelShipped) && o.Status == "shipped" {
		return errSettled
	}
	o.Status = "cancelled"
	inv.reserved[o.Item] -= o.Quantity
	return nil
}

func (inv *inventory) writeOff(item string, quantity int) error {
	if quantity > inv.onHand[item] || inv.mends(writeOffReserved) && quantity > inv.available(item) {
		return errShortage
	}
	inv.onHand[item] -= quantity
	return nil
}

// A shop is an inventory with the IDs that it has given out.
type shop struct {
	inventory
	ids mbt.Pool[int]
}

func inventoryModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("inventory", log, func(*mbt.T) *shop {
		return &shop{inventory: inventory{fixes: fixed, onHand: map[string]int{}, reserved: map[string]int{}}}
	})
	observe(m, "onHand", func(s *shop) map[string]int { return s.onHand })
	observe(m, "reserved", func(s *shop) map[string]int { return s.reserved })
	observe(m, "orders", func(s *shop) []order { return s.orders })
	item := func(t *mbt.T) string { return mbt.Pick(t, "item", []string{"bolt", "nut", "washer"}) }
	quantity := func(t *mbt.T) int { return t.Int("quantity", 1, 50) }
	ordered := func(s *shop) bool { return s.ids.Len() > 0 }
	m.Transition("restock").Do(func(s *shop, t *mbt.T) { s.onHand[item(t)] += quantity(t) })
	m.Transition("available").Do(func(s *shop, t *mbt.T) { record(m, t, s.available(item(t))) })
	m.Transition("reserve").Catch(errShortage, "").Try(func(s *shop, t *mbt.T) error {
		o, err := s.reserve(item(t), quantity(t))
		if err == nil {
			s.ids.Add(t, o.ID)
			record(m, t, o)
		}
		return m.returned(err)
	})
	m.Transition("ship").When("has an order", ordered).Catch(errSettled, "").
		Try(func(s *shop, t *mbt.T) error { return m.returned(s.ship(s.ids.Pick(t, "order"))) })
	m.Transition("cancel").When("has an order", ordered).Catch(errSettled, "").
		Try(func(s *shop, t *mbt.T) error { return m.returned(s.cancel(s.ids.Pick(t, "order"))) })
	m.Transition("writeOff").Catch(errShortage, "").
		Try(func(s *shop, t *mbt.T) error { return m.returned(s.writeOff(item(t), quantity(t))) })
	return m.Model
}
