//go:build demo

package sleepy_test

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/campaign/sleepy"
	"github.com/gombat/gombat/mbt"
)

func TestPassing(t *testing.T) { mbt.Run(t, sleepy.Passing(), mbt.Steps(10)) }

func TestThreeBugs(t *testing.T) { mbt.Run(t, sleepy.ThreeBugs()) }
