package mbt_test

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gombat/gombat/mbt"
)

func digit(t *mbt.T) int { return t.Int("digit", 0, 9) }

// drawOneOfEach uses every function that draws a value, and checks what it gets.
func drawOneOfEach(t *mbt.T) {
	check := func(what string, ok bool) {
		if !ok {
			t.Fatalf("%s broke its promise", what)
		}
	}
	list := mbt.Slice(t, "list", 1, 3, digit)
	check("Slice", 1 <= len(list) && len(list) <= 3)
	entries := mbt.Map(t, "map", 2, 3, func(t *mbt.T) (int, bool) { return t.Int("k", 0, 2), t.Bool("v") })
	check("Map", 2 <= len(entries) && len(entries) <= 3)
	check("Draw", binaryTree(t) > 0)
	check("Shuffle", slices.Equal(slices.Sorted(slices.Values(mbt.Shuffle(t, "order", []int{1, 2, 3}))), []int{1, 2, 3}))
	check("Any", mbt.Any[record](t, "record").hidden == 0)
	text := t.Text("text", 1, 4)
	check("Text", utf8.ValidString(text) && text != "" && utf8.RuneCountInString(text) <= 4)
	check("Matching", identifier.MatchString(t.Matching("id", `[a-c]+\d`)))
	wait := t.Duration("wait", time.Second, time.Minute)
	check("Duration", time.Second <= wait && wait <= time.Minute)
	var pool mbt.Pool[int]
	pool.Add(t, 1)
	pool.Add(t, 2)
	check("PickIf", pool.PickIf(t, "even", func(n int) bool { return n%2 == 0 }) == 2)
}

var identifier = regexp.MustCompile(`^[a-c]+\d$`)

// binaryTree draws a tree, and returns the number of its nodes.
func binaryTree(t *mbt.T) int {
	return mbt.Draw(t, "node", func(t *mbt.T) int {
		if t.Bool("leaf") {
			return 1
		}
		return 1 + binaryTree(t) + binaryTree(t)
	})
}

// placesToDraw returns models that call a function in each place where it may draw.
func placesToDraw(f func(*mbt.T)) map[string]mbt.Runnable {
	inSetup := mbt.New[*gauge]("setup")
	inSetup.Setup(func(t *mbt.T) *gauge { f(t); return &gauge{} })
	inSetup.Transition("raise").Do((*gauge).raise)
	atEnd := actionModel((*gauge).raise)
	atEnd.AtEnd("last", func(_ *gauge, t *mbt.T) { f(t) })
	return map[string]mbt.Runnable{
		"Setup": inSetup, "action": actionModel(func(_ *gauge, t *mbt.T) { f(t) }), "AtEnd": atEnd, "property": mbt.Property("p", f),
	}
}

var everySearch = map[string]mbt.Option{
	"default": mbt.Seed(1), "RandomWalk": mbt.RandomWalk(), "Exhaustive": mbt.Exhaustive(), "Workers": mbt.Workers(2),
}

func TestValuesCanBeDrawnAnywhereUnderEverySearch(t *testing.T) {
	t.Parallel()
	for search, option := range everySearch {
		for place, m := range placesToDraw(drawOneOfEach) {
			t.Run(search+"/"+place, func(t *testing.T) {
				mustBe(t, "tests", passingRun(t, m, option, mbt.Tests(260), mbt.Steps(1)).Tests, 260)
			})
		}
		for place, m := range placesToDraw(func(t *mbt.T) {
			if len(mbt.Slice(t, "list", 0, 3, func(t *mbt.T) bool { return t.Bool("b") })) > 1 {
				t.Fatal("long")
			}
		}) {
			t.Run(search+"/"+place+"/failing", func(t *testing.T) {
				f := soleFailure(t, m, option, mbt.Steps(2))
				mustMention(t, f.String(), "[false, false]")
				mustBe(t, "replayed", soleFailure(t, m, mbt.Replay(f.Trace)).Message, f.Message)
			})
		}
	}
}

func TestValuesCanBeDrawnAnywhereUnderSynctest(t *testing.T) {
	t.Parallel()
	for _, m := range placesToDraw(drawOneOfEach) {
		mustBe(t, "tests", mbt.Run(t, m, mbt.Synctest(), mbt.Seed(1), mbt.Tests(100), mbt.Steps(2)).Tests > 0, true)
	}
}

func FuzzValuesCanBeDrawnAnywhere(f *testing.F) {
	m := mbt.New[*gauge]("values")
	m.Setup(func(t *mbt.T) *gauge { drawOneOfEach(t); return &gauge{} })
	m.Transition("draw").Do(func(_ *gauge, t *mbt.T) { drawOneOfEach(t) })
	m.AtEnd("last", func(_ *gauge, t *mbt.T) { drawOneOfEach(t) })
	mbt.Fuzz(f, m)
}

func FuzzValuesInAProperty(f *testing.F) { mbt.Fuzz(f, mbt.Property("values", drawOneOfEach)) }

// sample returns what a generator draws in the default number of tests.
func sample[V any](t *testing.T, generate func(*mbt.T) V, opts ...mbt.Option) (values []V) {
	t.Helper()
	passingRun(t, mbt.Property("p", func(t *mbt.T) { values = append(values, generate(t)) }), opts...)
	return values
}

func TestNestedValuesAreFiniteAndMostlySmall(t *testing.T) {
	t.Parallel()
	sum := func(sizes []int) (total int) {
		for _, n := range sizes {
			total += n
		}
		return total + 1
	}
	var bush, wide, unlikelyLeaf, expression, ping, pong, directory func(*mbt.T) int
	bush = func(t *mbt.T) int { return sum(mbt.Slice(t, "children", 0, math.MaxInt, bush)) }
	wide = func(t *mbt.T) int {
		if t.Bool("leaf") {
			return 1
		}
		return sum(mbt.Slice(t, "children", 5, 9, wide))
	}
	unlikelyLeaf = func(t *mbt.T) int {
		if t.Maybe("leaf", 0.01) {
			return 1
		}
		return 1 + mbt.Draw(t, "left", unlikelyLeaf) + mbt.Draw(t, "right", unlikelyLeaf)
	}
	expression = func(t *mbt.T) int {
		if t.Int("operator", 0, 9) == 4 {
			return 1
		}
		return 1 + mbt.Draw(t, "left", expression) + mbt.Draw(t, "right", expression)
	}
	ping = func(t *mbt.T) int { return 1 + mbt.Draw(t, "left", pong) + mbt.Draw(t, "right", pong) }
	pong = func(t *mbt.T) int {
		if mbt.Pick(t, "kind", []string{"pair", "triple", "leaf"}) == "leaf" {
			return 1
		}
		return mbt.Draw(t, "a", ping) + mbt.Draw(t, "b", ping)
	}
	directory = func(t *mbt.T) (size int) {
		for _, n := range mbt.Map(t, "entries", 0, 1000, func(t *mbt.T) (string, int) { return t.Text("name", 0, 9), directory(t) }) {
			size += n
		}
		return size + 1
	}
	nested := func(inner func(*mbt.T) int) func(*mbt.T) int {
		return func(t *mbt.T) int { return sum(mbt.Slice(t, "list", 0, 1000, inner)) }
	}
	for name, generate := range map[string]func(*mbt.T) int{
		"binary": binaryTree, "bush": bush, "wide": wide, "unlikely leaf": unlikelyLeaf, "expression": expression, "mutual": ping, "directory": directory,
		"four lists": nested(nested(nested(nested(func(*mbt.T) int { return 1 })))),
		"Any":        func(t *mbt.T) int { return strings.Count(exactly(mbt.Any[forest](t, "forest")), "{") },
	} {
		for _, search := range []string{"default", "RandomWalk", "Exhaustive"} {
			t.Run(name+"/"+search, func(t *testing.T) {
				sizes := sample(t, generate, everySearch[search], mbt.Tests(200))
				slices.Sort(sizes)
				if median, most := sizes[len(sizes)/2], sizes[len(sizes)-1]; median > 200 && search != "Exhaustive" || most > 5000 || most < 3 {
					t.Errorf("the median size is %d, and the greatest %d", median, most)
				}
			})
		}
	}
}

// mustDraw checks that a default run draws a value of each sort, on each of a few seeds.
func mustDraw[V any](t *testing.T, generate func(*mbt.T) V, sorts map[string]func(V) bool) {
	t.Helper()
	for seed := range uint64(3) {
		values := sample(t, generate, mbt.Seed(seed))
		for name, is := range sorts {
			if !slices.ContainsFunc(values, is) {
				t.Errorf("seed %d drew no %T that is %s", seed, values[0], name)
			}
		}
	}
}

func oneOf[V comparable](values ...V) map[string]func(V) bool {
	sorts := map[string]func(V) bool{}
	for _, v := range values {
		sorts[fmt.Sprint(v)] = func(drawn V) bool { return drawn == v }
	}
	return sorts
}

// inList draws a value as the field of an element.
func inList[V any](t *mbt.T) V {
	return mbt.Slice(t, "list", 2, 2, func(t *mbt.T) V { return mbt.Any[struct{ F V }](t, "s").F })[1]
}

func TestEachBoundOfALengthIsReached(t *testing.T) {
	t.Parallel()
	for _, most := range []int{5, 100, 1000} {
		ends := oneOf(2, 3, most)
		mustDraw(t, func(t *mbt.T) int { return len(mbt.Slice(t, "list", 2, most, digit)) }, ends)
		mustDraw(t, func(t *mbt.T) int { return utf8.RuneCountInString(t.Text("text", 2, most)) }, ends)
		mustDraw(t, func(t *mbt.T) int {
			return len(mbt.Map(t, "map", 2, most, func(t *mbt.T) (int, bool) { return t.Int("k", 0, 1e9), true }))
		}, ends)
	}
	mustDraw(t, func(t *mbt.T) [][]int {
		return mbt.Slice(t, "rows", 0, 20, func(t *mbt.T) []int { return mbt.Slice(t, "row", 0, 20, digit) })
	}, map[string]func([][]int) bool{
		"full": func(rows [][]int) bool { return len(rows) == 20 },
		"with a full row": func(rows [][]int) bool {
			return slices.ContainsFunc(rows, func(row []int) bool { return len(row) == 20 })
		},
	})
}

func TestListsHaveTheShapesThatBugsLike(t *testing.T) {
	t.Parallel()
	distinct := func(s []int) int { return len(slices.Compact(slices.Sorted(slices.Values(s)))) }
	shapes := map[string]func([]int) bool{
		"empty":      func(s []int) bool { return s != nil && len(s) == 0 },
		"single":     func(s []int) bool { return len(s) == 1 },
		"long":       func(s []int) bool { return len(s) >= 50 },
		"all equal":  func(s []int) bool { return len(s) > 5 && distinct(s) == 1 },
		"repetitive": func(s []int) bool { return 3 < distinct(s) && distinct(s) < len(s) },
		"ascending":  func(s []int) bool { return distinct(s) > 8 && slices.IsSorted(s) },
		"descending": func(s []int) bool {
			return distinct(s) > 8 && slices.IsSortedFunc(s, func(a, b int) int { return b - a })
		},
	}
	mustDraw(t, func(t *mbt.T) []int {
		return mbt.Slice(t, "list", 0, 100, func(t *mbt.T) int { return t.Int("n", -1e9, 1e9) })
	}, shapes)
	shapes["nil"] = func(s []int) bool { return s == nil }
	mustDraw(t, func(t *mbt.T) []int { return mbt.Any[[]int](t, "list") }, shapes)
	mustDraw(t, func(t *mbt.T) bool {
		drawn := 0
		return len(mbt.Map(t, "map", 0, 9, func(t *mbt.T) (string, int) { drawn++; return t.Text("k", 5, 9), 0 })) < drawn
	}, oneOf(true))
}

func TestNumbersIncludeThoseThatBugsLike(t *testing.T) {
	t.Parallel()
	mustDraw(t, inList[int8], oneOf[int8](math.MinInt8, -1, 0, math.MaxInt8))
	mustDraw(t, inList[int16], oneOf[int16](math.MinInt16, -1, 0, math.MaxInt16))
	mustDraw(t, inList[int32], oneOf[int32](math.MinInt32, -1, 0, math.MaxInt32))
	mustDraw(t, inList[int64], oneOf[int64](math.MinInt64, -1, 0, math.MaxInt64))
	mustDraw(t, inList[uint8], oneOf[uint8](0, math.MaxUint8))
	mustDraw(t, inList[uint16], oneOf[uint16](0, math.MaxUint16))
	mustDraw(t, inList[uint32], oneOf[uint32](0, math.MaxUint32))
	mustDraw(t, inList[uint64], oneOf[uint64](0, math.MaxUint64))
	mustDraw(t, func(t *mbt.T) string { return fmt.Sprint(inList[float64](t)) }, oneOf("NaN", "+Inf", "-Inf", "0", "-0", "1.7976931348623157e+308", "5e-324"))
	mustDraw(t, func(t *mbt.T) string { return fmt.Sprint(inList[float32](t)) }, oneOf("NaN", "+Inf", "-Inf", "0", "-0", "3.4028235e+38", "1e-45"))
	mustDraw(t, func(t *mbt.T) time.Duration { return t.Duration("d", 0, time.Hour) }, oneOf(0, time.Second, time.Minute, time.Hour))
	mustDraw(t, inList[time.Time], map[string]func(time.Time) bool{
		"zero": time.Time.IsZero, "before 1970": func(v time.Time) bool { return v.Unix() < 0 }, "not in UTC": func(v time.Time) bool { return v.Location() != time.UTC },
	})
}

func TestTextIncludesTheRunesThatBugsLike(t *testing.T) {
	t.Parallel()
	sorts := map[string]func(string) bool{
		"with a combining mark": func(s string) bool { return strings.ContainsFunc(s, unicode.IsMark) },
		"longer in lower case":  func(s string) bool { return len(strings.ToLower(s)) > len(s) },
		"shorter in upper case": func(s string) bool { return len(strings.ToUpper(s)) < len(s) },
	}
	for _, r := range "\x00\n,/\u2028\ufffd\uffff\U0010ffff" {
		sorts[fmt.Sprintf("with %q", r)] = func(s string) bool { return strings.ContainsRune(s, r) }
	}
	mustDraw(t, func(t *mbt.T) string { return t.Text("s", 0, 20) }, sorts)
	mustDraw(t, inList[string], sorts)
}

func TestWhatCannotBeDrawnIsRefusedByName(t *testing.T) {
	t.Parallel()
	type job struct{ Done chan int }
	type queue struct{ Jobs map[string][]*job }
	type endless struct{ Next func() }
	for want, property := range map[string]func(*mbt.T){
		"queue.Jobs[][].Done is of type chan int":      func(t *mbt.T) { mbt.Any[queue](t, "v") },
		"endless.Next is of type func()":               func(t *mbt.T) { mbt.Any[endless](t, "v") },
		".Err is of type error":                        func(t *mbt.T) { mbt.Any[struct{ Err error }](t, "v") },
		"N is of type big.Int, which has no exported":  func(t *mbt.T) { mbt.Any[struct{ N *big.Int }](t, "v") },
		"the pattern `a^b` cannot be used":             func(t *mbt.T) { t.Matching("v", "a^b") },
		"the pattern `(a` cannot be used":              func(t *mbt.T) { t.Matching("v", "(a") },
		`Slice("v"): the lengths 3 to 2`:               func(t *mbt.T) { mbt.Slice(t, "v", 3, 2, digit) },
		`Slice("v") is given a nil function`:           func(t *mbt.T) { mbt.Slice[int](t, "v", 0, 2, nil) },
		`Duration("v", 2ns, 1ns): the range is empty`:  func(t *mbt.T) { t.Duration("v", 2, 1) },
		`Map("v") needs 3 different keys, and its gen`: func(t *mbt.T) { mbt.Map(t, "v", 3, 3, func(t *mbt.T) (bool, int) { return t.Bool("k"), 0 }) },
	} {
		f := soleFailure(t, mbt.Property("p", property))
		mustBe(t, want, f.Kind+f.Pos[strings.LastIndex(f.Pos, "/"):strings.LastIndex(f.Pos, ":")], "misuse/values_test.go")
		mustMention(t, f.Message, want)
		mustBe(t, want+": flaky", f.Flaky, false)
	}
}

func TestAnEndlessGeneratorIsRefusedInFewLines(t *testing.T) {
	t.Parallel()
	var forever func(*mbt.T) int
	forever = func(t *mbt.T) int { return mbt.Draw(t, "again", forever) }
	m := actionModel((*gauge).raise)
	m.AtEnd("last", func(_ *gauge, t *mbt.T) { forever(t) })
	printed := soleFailure(t, m, mbt.Replay(mbt.Trace{})).String() // a replay is not shrunk, which would take long
	mustMention(t, printed, `"again" is nested 1000 levels deep`)
	mustBe(t, "short", strings.Count(printed, "\n") < 300, true)
}

func TestAGoroutineMayDrawWhileTheActionWaits(t *testing.T) {
	t.Parallel()
	passingRun(t, mbt.Property("p", func(t *mbt.T) {
		var wg sync.WaitGroup
		wg.Go(func() { drawOneOfEach(t) })
		wg.Wait()
	}), mbt.Tests(50))
}

func TestDrawsFromTwoGoroutinesAtOnceFailTheTest(t *testing.T) {
	t.Parallel()
	f := soleFailure(t, mbt.Property("p", func(t *mbt.T) {
		begun, release := make(chan bool), make(chan bool)
		var wg sync.WaitGroup
		defer wg.Wait()
		defer close(release)
		mbt.Draw(t, "mine", func(t *mbt.T) bool {
			wg.Go(func() { mbt.Draw(t, "other", func(*mbt.T) bool { close(begun); return <-release }) })
			return <-begun
		})
	}))
	mustBe(t, "kind", f.Kind, "misuse")
	mustMention(t, f.Message, "two goroutines draw at the same time")
}
