// Package scripts has only tests: those of what go test prints for a model. They stand apart
// because go mod tidy adds to a user's go.sum whatever the tests of an imported package need.
package scripts
