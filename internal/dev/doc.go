// Package dev groups the packages that serve Gombat's own tests and releases. Nothing but tests
// may import them.
package dev
