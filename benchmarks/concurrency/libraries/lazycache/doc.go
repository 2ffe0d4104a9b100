// Package lazycache has a model of the cache github.com/bep/lazycache.
package lazycache
