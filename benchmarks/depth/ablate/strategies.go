package main

// A strategy is switched off by a statement, which is put before some text in a file of the search.
type strategy struct {
	name               string
	file, before, undo string
	// suites are those on which it can have an effect.
	suites []*suite
}

var (
	shallow = []*suite{realBugs, planted}
	guided  = []*suite{planted, deep}
	mutated = []*suite{deep}
	code    = []*suite{stages}
)

var strategies = []strategy{
	{"the plain start", "random.go", "switch {\n\tcase r.style == swarm:", "r.style, r.started = styleMix[r.rng.intN(len(styleMix))], false", shallow},
	{"muting", "random.go", "switch {\n\tcase r.style == swarm:", "if r.style == swarm || r.style == phased { r.style = weighted }", shallow},
	style("swarm"), style("phased"), style("varied"), style("boosted"),
	{"stickiness", "random.go", "if r.number >= singleTests", "r.stickiness = 0", guided},
	{"bursts", "random.go", "if r.number >= singleTests", "r.bursts = false", guided},
	{"the guards' signal", "guide.go", "if w.Events&walk.NewGuard", "w.Events &^= walk.NewGuard", guided},
	{"the states' signal", "guide.go", "if w.Events&walk.Moved", "w.Events &^= walk.Moved", []*suite{planted}},
	{"joint values", "guide.go", "if parts > 1", "parts = 0", mutated},
	{"probing", "restart.go", "if r.probes || s.isOfOperands()", "r.probes = false", []*suite{planted, deep, stages}},
	{"wider probing at extremes", "restart.go", "// A Bool keeps its odds", "widest = maxEnumerated", mutated},
	{"shortcuts", "signal.go", "const mostEntries", "return 0", guided},
	{"preferring extremes", "restart.go", "const candidates", "s = &signal{Entries: s.Entries}", mutated},
	{"repeating the winner", "restart.go", "// Half of the restarts", "s.Winner = 0", mutated},
	{"extend", "mutate.go", "stepMutations[r.mutation-1](", "for r.mutation <= 3 { r.mutation = 1 + r.rng.intN(len(stepMutations)) }", mutated},
	mutation("splice", "s := r.chooseSignal()"),
	mutation("repeatSpan", "const mostDoublings"),
	mutation("changeChoice", "at := cut - 1"),
	signal("branchCounts"),
	{"substitution", "operands.go", "const most = 8", "return false", code},
	{"guessed substitutions", "operands.go", "if added < 2", "return added > 0", code},
	{"constants", "constants.go", "n, before := len(r.Constants)", "return false", code},
	signal("comparedValues"), signal("equalOperands"),
}

func style(name string) strategy {
	return strategy{name, "random.go", "switch {\n\tcase r.style == swarm:", "if r.style == " + name + " { r.style = weighted }", shallow}
}

// mutation leaves all after the entry to chance instead.
func mutation(name, before string) strategy {
	return strategy{name, "mutate.go", before, "r.extend(cut); return", mutated}
}

// signal keeps restarts from a signal of an instrumented build.
func signal(kind string) strategy {
	return strategy{kind, "restart.go", "weight := s.share()", "if s.Kind == " + kind + " { continue }", code}
}
