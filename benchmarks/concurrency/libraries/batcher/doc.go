// Package batcher has a model of github.com/eapache/go-resiliency/batcher.
package batcher
