package planted

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

func TestCheckThenAct(t *testing.T)       { trial.Run(t, checkThenAct(trial.Planted())) }
func TestStaleRead(t *testing.T)          { trial.Run(t, staleRead(trial.Planted(), false)) }
func TestStaleReadWithYield(t *testing.T) { trial.Run(t, staleRead(trial.Planted(), true)) }
func TestMissingRollback(t *testing.T)    { trial.Run(t, missingRollback(trial.Planted())) }
func TestLostWakeUp(t *testing.T)         { trial.Run(t, blockingQueue(ifPlanted(lostWakeUp))) }
func TestCloseWakesOne(t *testing.T)      { trial.Run(t, blockingQueue(ifPlanted(closeWakesOne))) }

func ifPlanted(bug queueBug) queueBug {
	if trial.Planted() {
		return bug
	}
	return noBug
}
