// Package xsync has models of the map in github.com/puzpuzpuz/xsync/v3.
package xsync
