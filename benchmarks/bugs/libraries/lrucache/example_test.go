package lrucache_test

import (
	"context"
	"fmt"

	"github.com/gombat/gombat/benchmarks/bugs/libraries/lrucache"
	"github.com/gombat/gombat/mbt"
)

// The README shows this failure.
func ExampleModel() {
	result, err := mbt.Explore(context.Background(), lrucache.Model(), mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Failures[0])
	// Output:
	// model.go:31: callback: got [{Key: "a", Value: 1}], want [{Key: "a", Value: 2}]
	//
	// lru failed in invariant "the callback is told what was evicted", after step 3 (test 2, shrunk from 28 steps):
	//      setup(size=1)
	//   1  add(key="a") ⇒ value=1, evicted=false
	//   2  add(key="a") ⇒ value=2, evicted=false
	//   3  remove oldest ⇒ removed={Key: "a", Value: 2}, callback=[{Key: "a", Value: 1}]
}
