// Package analysis groups the packages that study what tests did, for "mbtrun infer" and
// "mbtrun observe". They may import engine and base.
package analysis
