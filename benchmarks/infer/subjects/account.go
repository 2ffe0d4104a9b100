package subjects

import (
	"errors"

	"github.com/gombat/gombat/mbt"
)

const (
	negativeDeposit fault = iota // a deposit is checked only against zero
	feeNotCovered                // the check for funds leaves out the fee
	undoRepeats                  // undo does not note that it has been used
)

const withdrawalFee = 2

var (
	errAmount = errors.New("the amount must be positive")
	errFunds  = errors.New("insufficient funds")
	errNoUndo = errors.New("nothing to undo")
)

// An account may not be overdrawn. Its latest booking can be undone, once.
type account struct {
	fixes
	balance int
	ledger  []int
	last    int // the booking that undo takes back, or 0
}

func (a *account) book(amount int) {
	a.balance += amount
	a.ledger = append(a.ledger, amount)
	a.last = amount
}

func (a *account) deposit(amount int) error {
	if amount == 0 || a.mends(negativeDeposit) && amount < 0 {
		return errAmount
	}
	a.book(amount)
	return nil
}

func (a *account) withdraw(amount int) error {
	if amount <= 0 {
		return errAmount
	}
	if amount > a.balance || a.mends(feeNotCovered) && amount+withdrawalFee > a.balance {
		return errFunds
	}
	a.book(-amount - withdrawalFee)
	return nil
}

func (a *account) undo() error {
	if a.last == 0 {
		return errNoUndo
	}
	a.balance -= a.last
	a.ledger = append(a.ledger, -a.last)
	if a.mends(undoRepeats) {
		a.last = 0
	}
	return nil
}

func accountModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("account", log, func(*mbt.T) *account { return &account{fixes: fixed} })
	observe(m, "balance", func(a *account) int { return a.balance })
	observe(m, "ledger", func(a *account) []int { return a.ledger })
	amount := func(t *mbt.T) int { return t.Int("amount", -1000, 1000) }
	m.Transition("deposit").Catch(errAmount, "").
		Try(func(a *account, t *mbt.T) error { return m.returned(a.deposit(amount(t))) })
	m.Transition("withdraw").Catch(errAmount, "").Catch(errFunds, "").
		Try(func(a *account, t *mbt.T) error { return m.returned(a.withdraw(amount(t))) })
	m.Transition("undo").Catch(errNoUndo, "").
		Try(func(a *account, _ *mbt.T) error { return m.returned(a.undo()) })
	return m.Model
}
