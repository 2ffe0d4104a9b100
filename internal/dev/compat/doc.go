// Package compat is tests alone. They hold Gombat to the promises of docs/compatibility.md,
// and its imports to docs/architecture.md.
package compat
