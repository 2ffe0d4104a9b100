// Package clockwork has a model of the fake clock github.com/jonboulle/clockwork.
package clockwork
