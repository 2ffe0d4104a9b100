package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"
)

// matchesOf returns the different strings of many that a pattern generates.
func matchesOf(t *testing.T, expression string) (*Pattern, []string) {
	t.Helper()
	p, err := Compile(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	pick := rand.New(rand.NewPCG(1, 2)).IntN
	var matches []string
	for range 300 {
		matches = append(matches, p.Generate(pick))
	}
	slices.Sort(matches)
	return p, slices.Compact(matches)
}

func TestWhatIsGeneratedMatchesAsAWhole(t *testing.T) {
	t.Parallel()
	for _, expression := range []string{
		`[a-z]+@[a-z]+\.(com|org)`, `a|ab|abc`, `(?i)straße`, `\pL\p{Greek}*`, `[^\x00-\x7f]{2,5}`, `(?s).*`, `.+?`, `^a*$`, `(?m)^a+$\n^b$`,
		`\w*\b.\b\w+`, `[\x{d000}-\x{e100}]`, `((a*)*)*b?`, `(((.*,)*;)*:)*`, `\Qa.\E+`, `(a^|b)+`, `x{0,1000}`,
	} {
		whole := regexp.MustCompile(`\A(?:` + expression + `)\z`)
		p, matches := matchesOf(t, expression)
		for _, s := range append(matches, p.Simplest) {
			if !whole.MatchString(s) || !utf8.ValidString(s) || len(s) > 2*longEnough {
				t.Errorf("%s generated %q", expression, s)
			}
		}
		if len(matches) < 3 {
			t.Errorf("%s generated only %q", expression, matches)
		}
	}
}

func TestEveryMatchOfASmallPatternIsGenerated(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string][]string{
		`a?[xé]`: {"ax", "aé", "x", "é"}, `(?i)k`: {"K", "k", "\u212a"}, `b{2,4}|`: {"", "bb", "bbb", "bbbb"},
	} {
		if _, got := matchesOf(t, expression); !slices.Equal(got, want) {
			t.Errorf("%s generated %q, want %q", expression, got, want)
		}
	}
}

func TestTheSimplestMatchIsShortAndPlain(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{``: "", `.+`: "a", `long|no`: "no", `\d{3}-x*`: "000-", `[α-ω]`: "α", `(?i)ab`: "AB"} {
		if p, _ := matchesOf(t, expression); p.Simplest != want {
			t.Errorf("%s: got %q, want %q", expression, p.Simplest, want)
		}
	}
}

func TestAPatternWithoutAMatchIsRefused(t *testing.T) {
	t.Parallel()
	for _, expression := range []string{`(`, `a)|(b`, `a^b`, `a\bb`, `[^\x00-\x{10ffff}]`, "\xff"} {
		if p, err := Compile(expression); err == nil {
			t.Errorf("%s is accepted, with the match %q", expression, p.Simplest)
		}
	}
}

func TestMatchesWantsAllOfAValidString(t *testing.T) {
	t.Parallel()
	p, _ := matchesOf(t, `a|a.`)
	for s, want := range map[string]bool{"a": true, "ab": true, "abc": false, "ba": false, "a\n": false, "a\xff": false} {
		if p.Matches(s) != want {
			t.Errorf("%q: want %v", s, want)
		}
	}
}

func TestRanksNumberEveryValidRune(t *testing.T) {
	t.Parallel()
	for rank := range int(Runes) {
		if r := OfRank(rank); !utf8.ValidRune(r) || Rank(r) != rank {
			t.Fatalf("rank %d is %U, whose rank is %d", rank, r, Rank(r))
		}
	}
	if OfRank(0) != 'a' || OfRank(Runes-1) != utf8.MaxRune {
		t.Errorf("the ranks go from %U to %U", OfRank(0), OfRank(Runes-1))
	}
}
