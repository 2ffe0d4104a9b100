// Package comingfrom holds, in its tests, the model that docs/coming-from.md shows under
// Gombat, rapid and gopter.
package comingfrom
