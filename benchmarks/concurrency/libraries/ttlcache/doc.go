// Package ttlcache has a model of the cache github.com/jellydator/ttlcache/v3.
package ttlcache
