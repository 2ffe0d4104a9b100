//go:build demo

package observe

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

// These are for mbtrun observe. Under go test they fail, since the subjects panic.

func TestTree(t *testing.T) { mbt.Run(t, TreeModel()) }
func TestMap(t *testing.T)  { mbt.Run(t, MapModel()) }
