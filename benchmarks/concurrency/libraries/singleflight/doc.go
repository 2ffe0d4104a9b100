// Package singleflight has a model of golang.org/x/sync/singleflight.
package singleflight
