package once

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestOnce(t *testing.T) { mbt.Check(t, func(*mbt.T) { prepare() }) }
