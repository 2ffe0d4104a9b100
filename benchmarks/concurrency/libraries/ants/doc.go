// Package ants has models of the goroutine pool github.com/panjf2000/ants/v2.
package ants
