package hooks

import (
	"cmp"

	"github.com/gombat/gombat/internal/engine/probe"
)

// True is what a rewritten comparison is compared with, which makes its result an untyped bool again.
const True = true

// Counters notes a rewritten file, whose counters are below end. Its description is for code coverage.
func Counters(end int, description string) bool {
	probe.AddFile(end, description)
	return true
}

// Enter counts the first block of a function. The result counts the others, and is passed to the hooks of its comparisons.
func Enter(counter uint32) *probe.Probe { return probe.Enter(counter) }

// Equal is a == b.
func Equal[T comparable](p *probe.Probe, s probe.Site, a, b T) bool {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a == b
}

// Less is a < b.
func Less[T cmp.Ordered](p *probe.Probe, s probe.Site, a, b T) bool {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a < b
}

// AtMost is a <= b.
func AtMost[T cmp.Ordered](p *probe.Probe, s probe.Site, a, b T) bool {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a <= b
}

// Greater is a > b.
func Greater[T cmp.Ordered](p *probe.Probe, s probe.Site, a, b T) bool {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a > b
}

// AtLeast is a >= b.
func AtLeast[T cmp.Ordered](p *probe.Probe, s probe.Site, a, b T) bool {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a >= b
}

// Operands returns the arguments of a function that compares them.
func Operands[T any](p *probe.Probe, s probe.Site, a, b T) (T, T) {
	if p.Comparing() {
		probe.Compare(p, s, a, b)
	}
	return a, b
}

// Bytes is Operands for arguments that are assignable to []byte, and may differ in their types.
func Bytes(p *probe.Probe, s probe.Site, a, b []byte) ([]byte, []byte) { return Operands(p, s, a, b) }

// Switch returns the tag of a switch statement, whose constant cases are encoded in a string.
func Switch[T any](p *probe.Probe, s probe.Site, cases string, tag T) T {
	if p.Comparing() {
		probe.Switch(p, s, tag, cases)
	}
	return tag
}

// Case returns the value of a case that is no constant.
func Case[T any](p *probe.Probe, s, ofSwitch probe.Site, value T) T {
	if p.Comparing() {
		probe.Case(p, s, ofSwitch, value)
	}
	return value
}
