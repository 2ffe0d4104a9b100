package mbt_test

import (
	"context"
	"fmt"
	"time"

	"github.com/gombat/gombat/mbt"
)

// One call of this SUT takes longer than shrinking may, so the failure is reported as far as it has got.
func ExampleShrinkTime() {
	property := mbt.Property("upload", func(t *mbt.T) {
		size := t.Int("size", 0, 1000)
		time.Sleep(20 * time.Millisecond)
		if size > 100 {
			t.Error("the upload was cut off")
		}
	})
	result, _ := mbt.Explore(context.Background(), property, mbt.Seed(1), mbt.ShrinkTime(10*time.Millisecond))
	fmt.Println("partly shrunk:", result.Failures[0].PartlyShrunk)
	// Output: partly shrunk: true
}

// Tests that a false Require discards do not count.
func ExampleMinTests() {
	property := mbt.Property("even", func(t *mbt.T) { t.Require("even", t.Int("n", 0, 99)%2 == 0) })
	for _, least := range []int{10, 100} {
		result, _ := mbt.Explore(context.Background(), property, mbt.Seed(1), mbt.Tests(100), mbt.MinTests(least))
		fmt.Println(least, "is met:", len(result.Unmet) == 0)
	}
	// Output:
	// 10 is met: true
	// 100 is met: false
}
