// Package puddle has models of the resource pool github.com/jackc/puddle.
package puddle
