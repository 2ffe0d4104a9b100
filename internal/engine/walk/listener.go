package walk

import (
	"fmt"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A Listener is shown the values that pass through a test, as they are. It must take what it
// needs of one at once: user code may change it afterwards.
type Listener interface {
	// Picked is given the element that a choice has picked, or the value that it has built from parts.
	// It is not called for a choice that is a part of another.
	Picked(c *trace.Choice, element any)
	// Recorded is given what Record or Equal is. Any goroutine may call it, at any time.
	Recorded(name string, v any)
	// Returned is called when Setup or an action, that of a monitor too, has ended
	// without failing the test so far. An expected panic is given as a Panic.
	Returned(err error)
}

// A Panic is a panic as an error.
type Panic struct{ Value any }

func (p Panic) Error() string { return fmt.Sprintf("panic: %v", p.Value) }

// Listener returns the test's listener, or nil.
func (t *Test) Listener() Listener { return t.listener }

// WantsValues reports whether results and picked elements are wanted, as text or by a listener.
func (t *Test) WantsValues() bool { return t.wantsValues }

func (w *Walker) returned(err error) {
	if listener := w.test.listener; listener != nil {
		listener.Returned(err)
	}
}
