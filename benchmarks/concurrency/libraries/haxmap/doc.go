// Package haxmap has models of the lock-free map github.com/alphadose/haxmap.
package haxmap
