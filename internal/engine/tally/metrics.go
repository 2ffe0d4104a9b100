package tally

// Metrics lists the values of coverage.Metric, in the order of reports. The list is here so
// that package coverage need not export it.
func Metrics[M ~string]() []M { return []M{"states", "transitions", "outcomes", "pairs", "guards"} }
