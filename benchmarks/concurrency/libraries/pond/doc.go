// Package pond has a model of the worker pool github.com/alitto/pond/v2.
package pond
