// Package engine groups the packages that make one run: they freeze a model, choose and execute
// its tests, count coverage and shrink failures. They know nothing of go test's flags or of
// mbtrun, and may import only base.
package engine
