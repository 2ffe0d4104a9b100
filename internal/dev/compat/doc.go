// Package compat has only tests. They check that Gombat keeps the promises of
// docs/install.md, and that its imports follow docs/architecture.md.
package compat
