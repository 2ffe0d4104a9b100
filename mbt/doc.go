// Package mbt tests stateful code against a model: an extended finite state
// machine, written in plain Go.
//
//	m := mbt.New[*list.List]("list")
//	m.Setup(func(*mbt.T) *list.List { return list.New() })
//	m.Transition("push").Do(func(l *list.List, t *mbt.T) { l.PushBack(t.Int("v", 0, 9)) })
//	m.Transition("pop").When("not empty", notEmpty).Do(pop)
//	mbt.Run(t, m)
//
// [Run] walks the model at random against the real code. It shrinks a failure to
// a few steps and keeps it as a file, and it warns when the model itself is flawed;
// see package [github.com/gombat/gombat/coverage].
//
// # Values and properties
//
// A generator is a plain function of [T], whose methods draw single values. [Slice],
// [Map], [Draw], [Shuffle] and [Any] draw values that have parts. [Check] tests a
// property, which needs no model:
//
//	mbt.Check(t, func(t *mbt.T) {
//		words := mbt.Slice(t, "words", 0, 20, func(t *mbt.T) string { return t.Text("word", 0, 9) })
//		mbt.Equal(t, "decoded", decode(encode(words)), words)
//	})
//
// # Concurrency and faults
//
// With [Model.Clients], the functions that actions give to [T.Call] overlap. A [Reference] checks
// that they are linearizable, and that none stays blocked. [T.Fault] makes a fake's operations fail.
// In a build made by "mbtrun instrument", Gombat schedules the goroutines of a run with [Synctest].
//
// # Words
//
// A transition is declared; a step is one execution of it; a test is one walk; a
// run is the tests of one model. A guard is a precondition. An instance is a model
// in a state: each test has one of the model that is run, and one for each child
// that it launches. SUT stands for the system under test.
//
// # A test
//
// A test is Setup, steps, the checks of [Model.AtEnd] unless it has failed, and
// then cleanups: once each, last in first out, however the test ended.
//
// A step picks one of the instances that can move, evaluates the guards of every
// transition that leaves its state, and picks an enabled one. Only calls overlap;
// the rest of a model runs one piece at a time. After each step the monitors move, and then the invariants of
// every live instance are checked.
//
// A test runs until [Steps], or until no instance can move and none is resting;
// each instance outside a final state is then a dead end. It may also stop once
// every instance has moved into a final state that only self-loops leave.
//
// # Failing
//
// A test fails when [T] is told so, when an action returns an error that is not
// declared, when a step hangs, and when any of the model's functions panics or
// calls [runtime.Goexit]. Two failures are the same if they are of one kind at one
// line of user code, helpers skipped, whatever their messages. A run that goes on after a
// failure also tells bugs apart by their shrunk traces; see [MaxFailures].
//
// # Repeatability
//
// Tests come in batches of up to 256. For one version of this package, one model and one
// set of options, a batch is a function of the seed, the model's name and the
// batch's number. So [Workers] changes no result, and Tests(10) is a prefix of
// Tests(40). For that to hold, take every random decision from [T], and keep guards
// and variables pure. Across versions, only trace files are stable.
package mbt
