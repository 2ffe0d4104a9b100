// Package collections holds models of Go's containers. They are written to be read
// and copied, one model a file, and each shows a different part of package mbt:
//
//   - heap.go: a variable as the oracle, and an invariant that depends on the state.
//   - ring.go: a Pool of things that one step makes and another uses up.
//   - list.go: children, here cursors that edit one container/list.
//   - mapiter.go: a SUT whose behaviour is not decided by the seed.
//   - failfast.go: expected errors, and children that read their parent's variable.
//   - cache.go: timers, tested on a fake clock.
//   - contract.go: one model for every implementation of an interface.
//   - map.go: clients whose calls overlap, and must be linearizable.
//   - queue.go: calls that block, and must return when they can.
//
// Each model takes its SUT as an argument, so that the tests can hand it faulty ones.
// Only the last three can be reused unchanged, so only they are exported: see
// [ListModel], [MapModel] and [QueueModel].
package collections
