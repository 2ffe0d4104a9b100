// Package libraries lists real concurrency bugs. Each folder has general models of one public library,
// written from its documentation.
package libraries

import "github.com/gombat/gombat/benchmarks/concurrency/trial"

// Bugs lists the real bugs. Fixed is a version without the bug, though not always the first. The numbers
// of preemptions are reasoned from the libraries' source.
var Bugs = []trial.Bug{
	// Submit waits for the only worker. After Release, that worker ends and wakes nobody. Later versions wake
	// the waiters, but have the next bug, which this model finds too, so none is listed as fixed.
	{
		Name: "ants: Release leaves a Submit waiting", Package: "./libraries/ants", Test: "TestRelease",
		Module: "github.com/panjf2000/ants/v2", Buggy: "v2.4.2",
		Report: "https://github.com/panjf2000/ants/issues/141", Calls: 3,
	},
	// Submit finds the pool open, and later full. Release and the last worker both send their wake-ups before
	// it waits.
	{
		Name: "ants: Submit waits after Release", Package: "./libraries/ants", Test: "TestRelease",
		Module: "github.com/panjf2000/ants/v2", Buggy: "v2.12.1",
		Report: "no report found; what remains of https://github.com/panjf2000/ants/issues/141", Calls: 3, Preemptions: 2,
	},
	// Two Submits find room for a worker before either has counted its own.
	{
		Name: "ants: more workers than the capacity", Package: "./libraries/ants", Test: "TestCapacity",
		Module: "github.com/panjf2000/ants/v2", Buggy: "v2.11.3", Fixed: "v2.11.4",
		Report: "https://github.com/panjf2000/ants/issues/374", Calls: 2, Preemptions: 1,
	},
	// A batch that begins while the last one still works replaces the channel that both then close.
	{
		Name: "batcher: overlapping batches panic", Package: "./libraries/batcher", Test: "TestBatcher",
		Module: "github.com/eapache/go-resiliency", Buggy: "v1.4.0", Fixed: "v1.6.0",
		Report: "CHANGELOG.md of the module, at 1.6.0", Calls: 2,
	},
	// The ticker's goroutine reads the time, and an Advance comes before it has set its next alarm.
	{
		Name: "clockwork: a tick comes late", Package: "./libraries/clockwork", Test: "TestTicker",
		Module: "github.com/jonboulle/clockwork", Buggy: "v0.3.0", Fixed: "v0.4.0",
		Report: "no report found; akin to https://github.com/jonboulle/clockwork/issues/17", Calls: 5, Preemptions: 1,
	},
	// Both find the key absent, and the second then overwrites the first.
	{
		Name: "haxmap: two GetOrSets both insert", Package: "./libraries/haxmap", Test: "TestUpdates",
		Module: "github.com/alphadose/haxmap", Buggy: "v1.4.1",
		Report: "https://github.com/alphadose/haxmap/issues/54", Calls: 2, Preemptions: 1,
	},
	// Both read the entry as present, before either marks it as deleted.
	{
		Name: "haxmap: two GetAndDels both get the value", Package: "./libraries/haxmap", Test: "TestDeletes",
		Module: "github.com/alphadose/haxmap", Buggy: "v1.4.1",
		Report: "no report found", Calls: 3, Preemptions: 1,
	},
	// A Set comes while a value is being created. The creation fails, and deletes whatever the key has by
	// then.
	{
		Name: "lazycache: a failed creation deletes a newer value", Package: "./libraries/lazycache", Test: "TestCache",
		Module: "github.com/bep/lazycache", Buggy: "v0.8.0", Fixed: "v0.8.1",
		Report: "the comment on deleteIfSame in v0.8.1", Calls: 3, Preemptions: 1,
	},
	// A submit finds the queue full, and the worker empties it before the submit has begun to wait.
	{
		Name: "pond: a submit to a full queue is never woken", Package: "./libraries/pond", Test: "TestBoundedQueue",
		Module: "github.com/alitto/pond/v2", Buggy: "v2.3.1", Fixed: "v2.5.0",
		Report: "https://github.com/alitto/pond/issues/108", Calls: 3, Preemptions: 1,
	},
	// A cancelled Acquire needs the lock, which a Release has made its own helper goroutine take and keep.
	{
		Name: "puddle: a cancelled Acquire deadlocks", Package: "./libraries/puddle", Test: "TestPool",
		Module: "github.com/jackc/puddle", Buggy: "v1.0.0", Fixed: "v1.1.0",
		Report: "https://github.com/jackc/puddle/issues/2", Calls: 4, Preemptions: 1,
	},
	// An Acquire waits because another is constructing the last resource. That fails, and wakes nobody.
	{
		Name: "puddle: a failed constructor wakes no waiter", Package: "./libraries/puddle", Test: "TestFailingConstructor",
		Module: "github.com/jackc/puddle", Buggy: "v1.1.1", Fixed: "v1.1.3",
		Report: "CHANGELOG.md of the module, at 1.1.3", Calls: 2, Preemptions: 1,
	},
	// The pool is closed while CreateResource constructs, which then returns without unlocking. The cleanup
	// hangs.
	{
		Name: "puddle: CreateResource keeps the lock after Close", Package: "./libraries/puddle", Test: "TestCreateResource",
		Module: "github.com/jackc/puddle", Buggy: "v1.1.3", Fixed: "v1.2.0",
		Report: "CHANGELOG.md of the module, at 1.1.4", Calls: 2, Preemptions: 1,
	},
	// An Allow reads the time before it locks, and so sets the limiter back. The same ticks then count twice.
	{
		Name: "rate: Allows exceed the rate", Package: "./libraries/rate", Test: "TestLimiter",
		Module: "golang.org/x/time", Buggy: "v0.9.0",
		Report: "https://github.com/golang/go/issues/71360", Calls: 5, Preemptions: 1,
	},
	// An Offer that loses a slot to another gives up, where it should try the next.
	{
		Name: "ring buffer: Offer refuses although there is room", Package: "./libraries/ringbuffer", Test: "TestRingBuffer",
		Module: "github.com/Workiva/go-datastructures", Buggy: "v1.1.7",
		Report: "https://github.com/Workiva/go-datastructures/issues/213", Calls: 2, Preemptions: 1,
	},
	// A heavy waiter is cancelled, and the light one behind it sleeps on although it fits.
	{
		Name: "semaphore: a cancelled waiter does not wake the next", Package: "./libraries/semaphore", Test: "TestWeighted",
		Module: "golang.org/x/sync", Buggy: "v0.0.0-20190227155943-e225da77a7e6", Fixed: "v0.1.0",
		Report: "https://github.com/golang/go/issues/37852", Calls: 4,
	},
	// A forgotten function ends and removes the entry of its successor, beside which a third then starts.
	{
		Name: "singleflight: two functions run after Forget", Package: "./libraries/singleflight", Test: "TestGroup",
		Module: "golang.org/x/sync", Buggy: "v0.0.0-20190227155943-e225da77a7e6", Fixed: "v0.1.0",
		Report: "https://github.com/golang/go/issues/31420", Calls: 4,
	},
	// The cache becomes empty while Range visits an item, and Range then follows a nil pointer.
	{
		Name: "ttlcache: Range panics beside a delete", Package: "./libraries/ttlcache", Test: "TestCache",
		Module: "github.com/jellydator/ttlcache/v3", Buggy: "v3.2.0", Fixed: "v3.4.1",
		Report: "https://github.com/jellydator/ttlcache/issues/174", Calls: 3, Preemptions: 1,
	},
	// A Store finds its table current. A resize then ends, so it also finds none in progress, and writes to
	// the old table.
	{
		Name: "xsync: a Store during a resize is lost", Package: "./libraries/xsync", Test: "TestMap",
		Module: "github.com/puzpuzpuz/xsync/v3", Buggy: "v3.0.0", Fixed: "v3.0.2",
		Report: "https://github.com/puzpuzpuz/xsync/issues/109", Calls: 3, Preemptions: 2,
	},
	// Clear finds a resize in progress, waits for it, and returns as if that had been its own.
	{
		Name: "xsync: a Clear during a resize does nothing", Package: "./libraries/xsync", Test: "TestClear",
		Module: "github.com/puzpuzpuz/xsync/v3", Buggy: "v3.5.1",
		Report: "no report found", Calls: 3, Preemptions: 1,
	},
}
