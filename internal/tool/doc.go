// Package tool groups the packages that run only in mbtrun. None of them is linked into a
// user's test, so they may use heavy dependencies. They may import every group but dev.
package tool
