// Package host groups the packages that fit a run into a test binary: under go test, or as a
// worker process of mbtrun. They may import analysis, engine and base.
package host
