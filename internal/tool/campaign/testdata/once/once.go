// Package once has a function that runs only in the first test of a process.
package once

import "sync"

var prepare = sync.OnceFunc(load)

func load() {}
