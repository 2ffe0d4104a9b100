// Package examples holds, in its tests, the code and the output that the manual shows.
// CONTRIBUTING.md says how the two are kept alike.
package examples
