package mbt_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// exactly spells a value so that nil and empty, 0 and -0, and two zones of a time all differ.
func exactly(v any) string { return spellExactly(reflect.ValueOf(v)) }

func spellExactly(v reflect.Value) string {
	var parts []string
	switch kind := v.Kind(); {
	case !v.IsValid(), (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return "nil"
	case kind == reflect.Pointer, kind == reflect.Interface:
		return "&" + spellExactly(v.Elem())
	case kind == reflect.Struct && v.CanConvert(reflect.TypeFor[time.Time]()):
		return v.Convert(reflect.TypeFor[time.Time]()).Interface().(time.Time).Format(time.RFC3339Nano)
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			parts = append(parts, spellExactly(field))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, spellExactly(element))
		}
	case kind == reflect.Map:
		for key, element := range v.Seq2() {
			parts = append(parts, spellExactly(key)+": "+spellExactly(element))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// traceIn reads a trace from the text of a file.
func traceIn(t *testing.T, text string) (mbt.Trace, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return mbt.ReadTrace(path)
}

// checkRoundTrip fails a property in its nth test only, so that nothing is shrunk. That test's value
// must come back from the failure's Trace and from its file, and again from those of the replay.
func checkRoundTrip(t *testing.T, seed uint64, nth int, generate func(*mbt.T) any) {
	t.Helper()
	var want, got any
	found := soleFailure(t, mbt.Property("p", func(t *mbt.T) {
		if nth--; nth >= 0 {
			want = generate(t)
		}
		if nth == 0 {
			t.Fatal("found")
		}
	}), mbt.Seed(seed))
	property := mbt.Property("p", func(t *mbt.T) {
		got = generate(t)
		t.Fatal("found")
	})
	for _, f := range []mbt.Failure{found, soleFailure(t, property, mbt.Replay(found.Trace))} {
		file, err := mbt.FileOf(f)
		if err != nil {
			t.Fatalf("seed %d: %v\n%.2000s", seed, err, exactly(want))
		}
		read, err := traceIn(t, string(file))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, file)
		}
		for source, trace := range map[string]mbt.Trace{"Trace": f.Trace, "file": read} {
			got = nil
			if again := soleFailure(t, property, mbt.Replay(trace)); again.Message != "found" || exactly(got) != exactly(want) {
				t.Fatalf("seed %d: the %s gave\n%.600s\nwant\n%.600s\n%.900s\n%.900s", seed, source, exactly(got), exactly(want), again.Message, file)
			}
		}
	}
}

// awkwardTexts look like something else in YAML, or in a trace file.
var awkwardTexts = []string{
	"", "null", "~", "Null", "1e3", "010", "true", "no", ".nan", "<<", "=", "- a", "a: b", "#", " a ", "a\n", "\n", "\t", "[]", "{}", "*a", "&a", "!a",
	"2001-01-01", "step 1", "a#2", "key", "value", "a", "\xff", "a\xc3", "\x00", "\ufeff", "\u2028", "\u0085", "'", `"`, `\`, "?", "e\u0301",
}

type (
	level   int8
	label   string
	octet   byte
	stamp   time.Time
	forest  []forest
	links   *links
	indexes map[label]indexes
	inner   struct{ A, Shadowed int8 }
	Outer   struct{ B bool }
	record  struct {
		inner
		*Outer
		time.Time
		Shadowed []level
		hidden   int
	}
	tree struct {
		Left, Right *tree
		V           uint8
	}
)

var leafTypes = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[level](), reflect.TypeFor[uint64](), reflect.TypeFor[uintptr](),
	reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[complex64](), reflect.TypeFor[label](), reflect.TypeFor[string](),
	reflect.TypeFor[time.Time](), reflect.TypeFor[stamp](), reflect.TypeFor[time.Duration](), reflect.TypeFor[struct{}](),
	reflect.TypeFor[[]byte](), reflect.TypeFor[[]octet](), reflect.TypeFor[forest](), reflect.TypeFor[links](), reflect.TypeFor[indexes](),
	reflect.TypeFor[record](), reflect.TypeFor[tree](),
}

func randomType(r *rand.Rand, depth int) reflect.Type {
	if depth == 0 {
		return leafTypes[r.IntN(len(leafTypes))]
	}
	part := func() reflect.Type { return randomType(r, r.IntN(depth)) }
	switch r.IntN(5) {
	case 0:
		return reflect.PointerTo(part())
	case 1:
		return reflect.SliceOf(part())
	case 2:
		return reflect.ArrayOf(r.IntN(3), part())
	case 3:
		if key := part(); key.Comparable() {
			return reflect.MapOf(key, part())
		}
	}
	var fields []reflect.StructField
	for _, name := range []string{"A", "B", "C"}[:1+r.IntN(3)] {
		fields = append(fields, reflect.StructField{Name: name, Type: part()})
	}
	return reflect.StructOf(fields)
}

// randomGenerator returns a generator of a random shape. Its few names are often drawn twice.
func randomGenerator(r *rand.Rand, depth int) func(*mbt.T) any {
	name := []string{"a", "a", "b", "A", "key", "target"}[r.IntN(6)]
	if depth == 0 {
		typ, n := randomType(r, r.IntN(2)), r.IntN(4)
		leaves := []func(*mbt.T) any{
			func(t *mbt.T) any { return t.Int(name, -2, 2) },
			func(t *mbt.T) any { return t.Bytes(name, 0, 3) },
			func(t *mbt.T) any { return t.Text(name, 0, 3) },
			func(t *mbt.T) any { return t.Matching(name, `|null|~|1e3|<<|010|no|a|key|a#2|\[\]|\n| `) },
			func(t *mbt.T) any { return t.Duration(name, -time.Hour, time.Hour) },
			func(t *mbt.T) any { return mbt.Pick(t, name, awkwardTexts) },
			func(t *mbt.T) any { return mbt.Shuffle(t, name, []int{5, 6, 7}[:n]) },
			func(t *mbt.T) any { return mbt.AnyOfType(t, name, typ) },
			func(t *mbt.T) any { return mbt.AnyOfType(t, name, typ) },
			func(t *mbt.T) any {
				var pool mbt.Pool[string]
				pool.Add(t, "x")
				pool.Add(t, "y")
				return pool.Pick(t, name)
			},
		}
		return leaves[r.IntN(len(leaves))]
	}
	var parts []func(*mbt.T) any
	for range []int{0, 1, 1, 1, 2, 2, 3}[r.IntN(7)] {
		parts = append(parts, randomGenerator(r, r.IntN(depth)))
	}
	all := func(t *mbt.T) any {
		var values []any
		for _, part := range parts {
			values = append(values, part(t))
		}
		return values
	}
	shapes := []func(*mbt.T) any{
		all,
		func(t *mbt.T) any { return mbt.Draw(t, name, all) },
		func(t *mbt.T) any { return mbt.Slice(t, name, 0, 3, all) },
		func(t *mbt.T) any {
			return mbt.Map(t, name, 0, 3, func(t *mbt.T) (string, bool) { return exactly(all(t)), true })
		},
	}
	return shapes[r.IntN(len(shapes))]
}

func TestValuesOfRandomTypesComeBackFromTracesAndFiles(t *testing.T) {
	t.Parallel()
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		typ := randomType(r, r.IntN(4))
		checkRoundTrip(t, seed, 1+r.IntN(5), func(t *mbt.T) any { return mbt.AnyOfType(t, "v", typ) })
	}
}

func TestValuesOfRandomGeneratorsComeBackFromTracesAndFiles(t *testing.T) {
	t.Parallel()
	// Among these are an empty Shuffle, and a recursive type beside another use of the same closure.
	for seed := uint64(700); seed < 850; seed++ {
		r := rand.New(rand.NewPCG(seed, 0))
		checkRoundTrip(t, seed, 1+r.IntN(5), randomGenerator(r, 1+r.IntN(3)))
	}
}

func TestAwkwardTextsComeBackFromFiles(t *testing.T) {
	t.Parallel()
	for _, text := range awkwardTexts {
		var got string
		property := mbt.Property("p", func(t *mbt.T) {
			draw := func(t *mbt.T) string { return string(t.Bytes("b", 0, 20)) }
			got = exactly([]any{
				draw(t), mbt.Slice(t, "list", 1, 1, draw), mbt.Any[*[]byte](t, "optional"),
				mbt.Map(t, "map", 1, 1, func(t *mbt.T) (string, string) { return draw(t), draw(t) }),
			})
			t.Fatal("found")
		})
		pair := []mbt.Choice{{Name: "b", Value: text}, {Name: "b", Value: text}}
		f := soleFailure(t, property, mbt.Replay(mbt.Trace{Steps: []mbt.Step{{Transition: "check", Choices: []mbt.Choice{
			{Name: "b", Value: text}, {Name: "list", Value: []string{text}}, {Name: "optional", Value: text}, {Name: "map", Value: []any{pair}},
		}}}}))
		want := exactly([]any{text, []string{text}, new([]byte(text)), map[string]string{text: text}})
		mustBe(t, "given by hand", got, want)
		file, _ := mbt.FileOf(f)
		read, err := traceIn(t, string(file))
		if err != nil {
			t.Fatalf("%v\n%s", err, file)
		}
		got = ""
		soleFailure(t, property, mbt.Replay(read))
		mustBe(t, string(file), got, want)
	}
}
