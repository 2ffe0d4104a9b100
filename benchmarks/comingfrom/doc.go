// Package comingfrom holds, in its tests, the models that docs/coming-from.md shows: one under
// Gombat, rapid and gopter, and one that checks what a library's own rapid test does.
package comingfrom
