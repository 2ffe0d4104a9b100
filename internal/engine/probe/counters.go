package probe

import "github.com/gombat/gombat/internal/base/source"

// Count is called at the beginning of a block. Its usual case is repeated in Enter, since a call costs as much.
//
//go:norace
func (p *Probe) Count(counter uint32) {
	if *p.listens {
		if count := &p.counts[counter]; isPlain[*count] {
			*count++
			return
		}
	}
	p.countSlowly(counter)
}

// Enter is Current, and then Count for the first block of a function.
//
//go:norace
func Enter(counter uint32) *Probe {
	key := source.GoroutineKey()
	p := probes.Of(key).Find(key)
	if p == nil {
		p = &detached
	} else if *p.listens {
		if count := &p.counts[counter]; isPlain[*count] {
			*count++
			return p
		}
	}
	p.countSlowly(counter)
	return p
}

// isPlain says of each count that nothing but adding one is needed when it is passed again.
var isPlain = func() (plain [256]bool) {
	for count := range len(plain) - 1 {
		plain[count] = buckets[count+1] == 0
	}
	return plain
}()

//go:norace
func (p *Probe) countSlowly(counter uint32) {
	if reached[counter] == unreached { // processors can share memory that is only read
		reached[counter] = newlyReached
	}
	if !*p.listens {
		return
	}
	count := &p.counts[counter]
	*count++
	if *count == 0 { // it goes round above the last bucket
		*count = maxCount
	} else if bucket := buckets[*count]; bucket != 0 {
		p.recorder.addFeature(counter, bucket-1)
	}
}

// Operand is Count within an expression. It returns 0.
func (p *Probe) Operand(counter uint32) int {
	p.Count(counter)
	return 0
}
