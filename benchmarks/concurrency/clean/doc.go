// Package clean has models of correct concurrent systems, on which any failure is a false alarm. Each
// behaves in a way that a simpler rule for blocked calls would take for a bug.
package clean
