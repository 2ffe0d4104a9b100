package values_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// failure runs a property that must fail.
func failure(property func(*mbt.T)) mbt.Failure {
	result, err := mbt.Explore(context.Background(), mbt.Property("property", property), mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	return result.Failures[0]
}

// printValues prints the end of a failure's text, which has the values that were drawn.
func printValues(property func(*mbt.T)) {
	_, values, _ := strings.Cut(fmt.Sprint(failure(property)), "):\n")
	fmt.Println(values)
}

// printFailedCheck prints the name of the Equal that fails.
func printFailedCheck(property func(*mbt.T)) {
	name, _, _ := strings.Cut(failure(property).Message, ":")
	fmt.Println(name)
}

type Address struct {
	Lines []string
	Floor *int8
}

type Order struct {
	SKU     string
	Counts  map[string]int
	Address Address
}

func order(t *mbt.T) Order {
	return Order{
		SKU: t.Matching("sku", `[A-Z]{2}-\d{1,4}`),
		Counts: mbt.Map(t, "counts", 0, 5, func(t *mbt.T) (string, int) {
			return t.Text("size", 1, 10), t.Int("count", 1, 99)
		}),
		Address: mbt.Any[Address](t, "address"),
	}
}

func TestOrders(t *testing.T) {
	mbt.Check(t, func(t *mbt.T) {
		orders := mbt.Slice(t, "orders", 0, 20, order)
		mbt.Equal(t, "decoded", throughJSON(t, orders), orders)
	})
}

func throughJSON[V any](t *mbt.T, v V) (decoded V) {
	data, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func Example_nested() {
	printValues(func(t *mbt.T) {
		orders := mbt.Slice(t, "orders", 0, 20, order)
		if len(orders) > 1 && len(orders[1].Counts) > 0 {
			t.Fatal("the second order has counts")
		}
	})
	// Output:
	// orders = [
	//     {sku: "AA-0", counts: {}, address: {Lines: nil, Floor: nil}},
	//     {sku: "AA-0", counts: {"a": 1}, address: {Lines: nil, Floor: nil}},
	//   ]
}

type Expr struct {
	Value       int
	Left, Right *Expr
}

func expr(t *mbt.T) *Expr {
	if !t.Bool("sum") {
		return &Expr{Value: t.Int("value", 0, 9)}
	}
	return &Expr{Left: mbt.Draw(t, "left", expr), Right: mbt.Draw(t, "right", expr)}
}

func Example_recursion() {
	printValues(func(t *mbt.T) {
		if e := mbt.Draw(t, "e", expr); e.Right != nil && e.Right.Value > 4 {
			t.Fatal("a large right operand")
		}
	})
	// Output:
	// e = {sum: true, left: {sum: false, value: 0}, right: {sum: false, value: 5}}
}

func nilOrTags(t *mbt.T) []string {
	if !t.Maybe("present", 0.8) {
		return nil
	}
	return mbt.Slice(t, "tags", 0, 5, func(t *mbt.T) string { return t.Text("tag", 1, 8) })
}

// Example_strict has three round trips that Equal accepts, and a stricter comparison does not.
func Example_strict() {
	type message struct {
		Tags []string `json:",omitempty"`
	}
	printFailedCheck(func(t *mbt.T) {
		want := nilOrTags(t)
		got := throughJSON(t, message{Tags: want}).Tags
		mbt.Equal(t, "tags", got, want)
		mbt.Equal(t, "is nil", got == nil, want == nil)
	})
	printFailedCheck(func(t *mbt.T) {
		want := mbt.Any[float64](t, "level")
		t.Require("whole", want == float64(int(want)))
		got := float64(int(want))
		mbt.Equal(t, "level", got, want)
		mbt.Equal(t, "bits", math.Float64bits(got), math.Float64bits(want))
	})
	printFailedCheck(func(t *mbt.T) {
		want := mbt.Any[time.Time](t, "at")
		got := want.UTC()
		mbt.Equal(t, "at", got, want)
		mbt.Equal(t, "zone", got.Format("Z07:00"), want.Format("Z07:00"))
	})
	// Output:
	// is nil
	// bits
	// zone
}
