// Package libraries lists real concurrency bugs. Each folder has general models of one public library,
// written from its documentation.
package libraries

import "github.com/gombat/gombat/benchmarks/concurrency/trial"

// Bugs lists the real bugs.
var Bugs = []trial.Bug{}
