// Package planted has small concurrent systems, each with a bug that can be switched on, and general
// models of them. Only one, whose name says so, calls Yield to widen its race.
package planted

import "github.com/gombat/gombat/benchmarks/concurrency/trial"

// Bugs lists the planted bugs.
var Bugs = []trial.Bug{
	{Name: "check-then-act", Package: "./planted", Test: "TestCheckThenAct", Calls: 2, Preemptions: 1},
	{Name: "lost wake-up", Package: "./planted", Test: "TestLostWakeUp", Calls: 4},
	{Name: "Close wakes one waiter", Package: "./planted", Test: "TestCloseWakesOne", Calls: 3},
	{Name: "stale read in a cache", Package: "./planted", Test: "TestStaleRead", Calls: 3, Preemptions: 1},
	{Name: "stale read, with a Yield in the store", Package: "./planted", Test: "TestStaleReadWithYield", Calls: 3, Preemptions: 1},
	{Name: "missing rollback", Package: "./planted", Test: "TestMissingRollback", Calls: 2},
}
