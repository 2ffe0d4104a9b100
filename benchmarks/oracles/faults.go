package main

// A fault is one mutation of the list.
type fault int

const (
	noFault fault = iota
	emptyAtOne
	doubleSkipsFirst
	appendGrowsEarly
	insertShiftsTooFew
	sizeSubtracts
	appendStoresIndex
	getReadsLast
	removeCopiesOneElement
	insertNeverGrows
	removeKeepsLast
)

// A mutant is a fault with its description. The paper gives the four kinds, but of
// its own ten faults only the equivalent one, which no caller can observe.
type mutant struct {
	fault        fault
	kind, change string
	equivalent   bool
}

var mutants = []mutant{
	{emptyAtOne, "value", "isEmpty: last == -1 → 0", false},
	{doubleSkipsFirst, "value", "double: j := 0 → 1", false},
	{appendGrowsEarly, "value", "append: last+1 → 2, grows early", true},
	{insertShiftsTooFew, "operator", "insert: j >= i → >", false},
	{sizeSubtracts, "operator", "size: last+1 → last-1", false},
	{appendStoresIndex, "variable", "append: v → last", false},
	{getReadsLast, "variable", "get: i → last", false},
	{removeCopiesOneElement, "variable", "remove: elems[j+1] → elems[i+1]", false},
	{insertNeverGrows, "statement", "insert: double() → nothing", false},
	{removeKeepsLast, "statement", "remove: last-- → nothing", false},
}
