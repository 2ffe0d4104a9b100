// Package schedule decides the order of the goroutines of one test, in an instrumented build.
//
// The test runs in a synctest bubble, and one goroutine at a time has the turn. Rewritten code calls
// package hooks before each synchronisation, where the goroutine may have to give the turn up. One that
// blocks in a real operation loses it, which the scheduler learns from synctest.Wait, and asks for it
// again when it wakes. So a test is a function of the scheduler's decisions.
//
// Without a plan, a goroutine keeps running until it blocks, and then the one that has waited longest
// goes on. A schedule is the list of departures from that.
//
// The scheduler's state belongs to whoever has the turn. The race detector must not see the turn being
// passed, or it would take all the goroutines of a test for synchronised. So under -race only the
// scheduler's own goroutine touches that state, on the others' behalf; see race.go.
package schedule
