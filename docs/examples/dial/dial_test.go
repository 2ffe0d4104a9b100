package dial

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestDial(t *testing.T) {
	m := mbt.New[*Dial]("dial")
	m.Setup(func(*mbt.T) *Dial { return &Dial{} })
	m.Transition("turn").Do(func(d *Dial, _ *mbt.T) { d.Turn() })
	mbt.Run(t, m)
}
