package worker

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/host/wire"
)

// memoryInterval is how often the memory is checked. A SUT can take some tens of
// megabytes in that time.
const memoryInterval = 20 * time.Millisecond

// A memoryLimit ends the process if its heap and stacks need more than some bytes.
type memoryLimit struct {
	bytes   uint64 // 0: no limit
	mu      sync.Mutex
	samples []metrics.Sample
}

// maxStack ends an endless recursion quickly. Go's own limit of 1 GB takes seconds to reach, and by
// then the step would have been reported as hung or out of memory.
const maxStack = 128 << 20

func newMemoryLimit(bytes uint64) *memoryLimit {
	debug.SetMaxStack(int(min(maxStack, cmp.Or(bytes/4, maxStack))))
	return &memoryLimit{bytes: bytes, samples: []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
	}}
}

func (l *memoryLimit) exceeded() bool {
	metrics.Read(l.samples)
	return l.samples[0].Value.Uint64()+l.samples[1].Value.Uint64() > l.bytes
}

func (l *memoryLimit) check() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bytes == 0 || !l.exceeded() {
		return
	}
	stacks := make([]byte, 1<<18)
	stacks = stacks[:runtime.Stack(stacks, true)]
	debug.FreeOSMemory()
	if l.exceeded() { // garbage is not the SUT's fault
		fmt.Fprintf(os.Stderr, "\n%s\n\n%s\n", wire.OverLimit, stacks)
		os.Exit(2)
	}
}
