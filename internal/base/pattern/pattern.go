// Package pattern generates strings that match a regular expression.
package pattern

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// A Pattern is a regular expression that must match a whole string.
type Pattern struct {
	// Simplest is a match that is as short and plain as could be found.
	Simplest string

	tree  *syntax.Regexp
	whole *regexp.Regexp
}

const (
	// maxCached bounds the cache, in case a model computes its patterns.
	maxCached = 1000
	// The generator does not look at assertions such as \b, so what it makes may not match. These
	// are how often it tries for a pattern's first match, and for each later one.
	firstTries, laterTries = 2000, 20
	// longEnough is the number of bytes from which every repetition takes its least count.
	longEnough = 1024
)

var (
	cache     sync.Map
	cacheSize atomic.Int32
)

// Compile parses a pattern in the syntax of package regexp. It refuses one for which it finds no match.
func Compile(expression string) (*Pattern, error) {
	if p, known := cache.Load(expression); known {
		return p.(*Pattern), nil
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &Pattern{tree: tree}
	p.whole, err = regexp.Compile(`\A(?:` + tree.String() + `)\z`)
	if err != nil {
		return nil, err
	}
	sortAlternatives(tree)
	simplest, found := p.try(func(int) int { return 0 }, 1)
	if !found {
		simplest, found = p.try(rand.New(rand.NewPCG(1, 1)).IntN, firstTries)
	}
	if !found {
		return nil, errors.New("no string was found that it matches")
	}
	p.Simplest = simplest
	if cacheSize.Add(1)%maxCached == 0 {
		cache.Clear()
	}
	cache.Store(expression, p)
	return p, nil
}

// Matches reports whether the pattern matches the whole of a string.
func (p *Pattern) Matches(s string) bool { return utf8.ValidString(s) && p.whole.MatchString(s) }

// Generate returns a match. pick makes each decision, by returning a number below n; 0 is the
// simplest answer.
func (p *Pattern) Generate(pick func(n int) int) string {
	if s, found := p.try(pick, laterTries); found {
		return s
	}
	return p.Simplest
}

func (p *Pattern) try(pick func(int) int, tries int) (s string, found bool) {
	for range tries {
		g := generator{pick: pick}
		g.add(p.tree)
		s = string(g.out)
		if p.Matches(s) {
			return s, true
		}
	}
	return "", false
}

// sortAlternatives puts the shortest branch of each alternation first, and returns the length of
// the shortest match.
func sortAlternatives(re *syntax.Regexp) float64 {
	lengths := map[*syntax.Regexp]float64{}
	sum := 0.0
	for _, sub := range re.Sub {
		lengths[sub] = sortAlternatives(sub)
		sum += lengths[sub]
	}
	switch re.Op {
	case syntax.OpNoMatch:
		return math.Inf(1)
	case syntax.OpLiteral:
		return float64(len(re.Rune))
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpStar, syntax.OpQuest:
		return 0
	case syntax.OpRepeat:
		return float64(re.Min) * min(sum, math.MaxInt32)
	case syntax.OpAlternate:
		slices.SortStableFunc(re.Sub, func(a, b *syntax.Regexp) int { return cmp.Compare(lengths[a], lengths[b]) })
		return lengths[re.Sub[0]]
	}
	return sum
}

type generator struct {
	pick func(int) int
	out  []byte
}

func (g *generator) add(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				for range g.pick(3) {
					r = unicode.SimpleFold(r)
				}
			}
			g.out = utf8.AppendRune(g.out, r)
		}
	case syntax.OpCharClass:
		g.addOneOf(re.Rune)
	case syntax.OpAnyChar:
		g.addOneOf([]rune{0, unicode.MaxRune})
	case syntax.OpAnyCharNotNL:
		g.addOneOf([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case syntax.OpAlternate:
		g.add(re.Sub[g.pick(len(re.Sub))])
	case syntax.OpStar:
		g.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		g.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		g.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		g.repeat(re.Sub[0], re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			g.add(sub)
		}
	}
}

// repeat adds from least to most matches, where -1 is no limit. Most counts are small.
func (g *generator) repeat(re *syntax.Regexp, least, most int) {
	const usual, unlimited = 6, 64
	room := most - least
	if most < 0 {
		room = unlimited
	}
	count := least
	switch way := g.pick(16); {
	case len(g.out) >= longEnough:
	case way == 15:
		count += room
	case way == 14:
		count += g.pick(room + 1)
	default:
		count += g.pick(min(room, usual) + 1)
	}
	for i := 0; i < count && (i < least || len(g.out) < longEnough); i++ {
		before := len(g.out)
		g.add(re)
		if len(g.out) == before && i >= least { // nested repetitions of nothing would multiply
			break
		}
	}
}

// addOneOf adds a rune of some ranges, which are given as pairs of first and last. It takes ASCII
// and awkward runes far more often than their share of a large class.
func (g *generator) addOneOf(ranges []rune) {
	if len(ranges) == 0 {
		return
	}
	var pool []rune
	switch way := g.pick(8); {
	case way < 5:
		pool = ascii
	case way == 5:
		pool = Awkward
	case way == 6:
		pool = ranges
	}
	var buffer [128]rune
	members := buffer[:0]
	for _, r := range pool {
		// A rune is in the class if it is a bound, or comes after an odd number of bounds.
		if i, isBound := slices.BinarySearch(ranges, r); (isBound || i%2 == 1) && utf8.ValidRune(r) {
			members = append(members, r)
		}
	}
	if len(members) > 0 {
		g.out = utf8.AppendRune(g.out, members[g.pick(len(members))])
		return
	}
	i := 2 * g.pick(len(ranges)/2)
	g.out = utf8.AppendRune(g.out, ranges[i]+rune(g.pick(int(ranges[i+1]-ranges[i])+1)))
}
