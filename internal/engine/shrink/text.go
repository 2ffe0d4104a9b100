package shrink

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/pattern"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A textShrinker searches for a simpler value of bytes or a string.
type textShrinker struct {
	choice  trace.Choice
	letters []string // of the best value so far
	spent   func() bool
	try     func(string) bool
}

func lowerText(c trace.Choice, spent func() bool, try func(string) bool) {
	if try(simplest(&c).Text) {
		return
	}
	t := &textShrinker{c, c.Letters(), spent, try}
	if c.Kind == trace.Matching {
		t.shortenMatch()
	} else if t.shortenIfOnlyLengthMatters() {
		return
	}
	t.removeStretches()
	t.lowerLetters()
}

// fits reports whether some letters are a value that the choice could have.
func (t *textShrinker) fits(letters []string) bool {
	if t.choice.Kind == trace.Matching {
		return t.choice.Pattern().Matches(strings.Join(letters, ""))
	}
	return len(letters) >= int(t.choice.Lo)
}

func (t *textShrinker) attempt(letters []string) bool {
	ok := t.fits(letters) && t.try(strings.Join(letters, ""))
	if ok {
		t.letters = letters
	}
	return ok
}

func (t *textShrinker) plain(n int) []string {
	return slices.Repeat([]string{t.choice.PlainestLetter()}, n)
}

func (t *textShrinker) isPlain(letters []string) bool {
	plainest := t.choice.PlainestLetter()
	return !slices.ContainsFunc(letters, func(letter string) bool { return letter != plainest })
}

func (t *textShrinker) shortenIfOnlyLengthMatters() bool {
	if !t.isPlain(t.letters) && !t.attempt(t.plain(len(t.letters))) {
		return false
	}
	least := t.choice.Lo
	descend(uint64(len(t.letters))-least, func(d uint64) bool { return t.attempt(t.plain(int(least + d))) })
	return true
}

// removeStretches removes halves, quarters and so on, or else makes them plain.
func (t *textShrinker) removeStretches() {
	for size := len(t.letters) / 2; size > 0; size /= 2 {
		for from := 0; from+size <= len(t.letters) && !t.spent(); {
			// Removing any part of a plain stretch comes to the same, so its end will do.
			if next := from + 2*size; next <= len(t.letters) && t.isPlain(t.letters[from:next]) {
				from += size
				continue
			}
			if t.attempt(slices.Concat(t.letters[:from], t.letters[from+size:])) {
				continue
			}
			t.attempt(slices.Concat(t.letters[:from], t.plain(size), t.letters[from+size:]))
			from += size
		}
	}
}

// shortenMatch is for a text that must match a pattern, where most cuts do not fit and so cost no
// replay. It tries a few short matches that are made anew, and then removing any stretch at all.
func (t *textShrinker) shortenMatch() {
	const made, tried, longest = 64, 8, 64
	rng := rand.New(rand.NewPCG(1, 1))
	var matches []string
	for range made {
		// Half the decisions are the simplest, so that each match differs from the simplest in few ways.
		matches = append(matches, t.choice.Pattern().Generate(func(n int) int { return rng.IntN(n) * rng.IntN(2) }))
	}
	slices.SortFunc(matches, func(a, b string) int {
		return compareChoice(&trace.Choice{Kind: trace.Matching, Text: a}, &trace.Choice{Kind: trace.Matching, Text: b})
	})
	matches = slices.Compact(matches)
	for i := 0; i < len(matches); i += 1 + len(matches)/tried {
		if utf8.RuneCountInString(matches[i]) >= len(t.letters) || t.attempt(strings.Split(matches[i], "")) {
			break
		}
	}
	for from := 0; from < len(t.letters) && len(t.letters) <= longest && !t.spent(); from++ {
		// The longest and the shortest cuts are tried; the others would cost many replays.
		var cuts [][]string
		for to := len(t.letters); to > from; to-- {
			if rest := slices.Concat(t.letters[:from], t.letters[to:]); t.fits(rest) {
				cuts = append(cuts, rest)
			}
		}
		if len(cuts) > 0 && (t.attempt(cuts[0]) || t.attempt(cuts[len(cuts)-1])) {
			from--
		}
	}
}

// lowerLetters lowers each of the first letters: first wherever it occurs, and then in one place.
func (t *textShrinker) lowerLetters() {
	for i := 0; i < min(len(t.letters), 2*short) && !t.spent(); i++ {
		if slices.Contains(t.letters[i+1:], t.letters[i]) {
			t.lowerLetter(i, true)
		}
		t.lowerLetter(i, false)
	}
}

// simplestOfClasses has a lower and an upper case letter, a digit, a space, punctuation, a control
// character, a letter that is not ASCII, and a combining mark.
const simplestOfClasses = "aA0 !\x00\u00aa\u0300"

func (t *textShrinker) lowerLetter(i int, everywhere bool) {
	letters := t.letters
	with := func(letter string) []string {
		changed := slices.Clone(letters)
		for k := range changed {
			if k == i || everywhere && k > i && letters[k] == letters[i] {
				changed[k] = letter
			}
		}
		return changed
	}
	rank, ofRank := t.alphabet(letters[i])
	if t.choice.Kind == trace.Matching { // the search goes over the simpler letters that fit, if there are any
		var fitting []string
		for r := range min(rank, utf8.RuneSelf) {
			if t.fits(with(ofRank(r))) {
				fitting = append(fitting, ofRank(r))
			}
		}
		n := uint64(len(fitting))
		if descend(n, func(d uint64) bool { return t.attempt(with(fitting[d])) }) < n || rank < utf8.RuneSelf {
			return
		}
	}
	// What matters of a rune is often its class, whose members a binary search would miss.
	if t.choice.Kind == trace.Unicode || t.choice.Kind == trace.Matching {
		for _, r := range simplestOfClasses {
			if pattern.Rank(r) < rank && t.attempt(with(string(r))) {
				rank = pattern.Rank(r)
			}
		}
	}
	descend(uint64(rank), func(d uint64) bool { return t.attempt(with(ofRank(int(d)))) })
}

// alphabet returns the place of a letter among all that the choice may have, and the letter at any place.
func (t *textShrinker) alphabet(letter string) (rank int, ofRank func(int) string) {
	switch t.choice.Kind {
	case trace.Bytes:
		return int(letter[0]), func(r int) string { return string([]byte{byte(r)}) }
	case trace.String:
		alphabet := strings.Split(t.choice.Alphabet, "")
		return max(0, slices.Index(alphabet, letter)), func(r int) string { return alphabet[r] }
	}
	r, _ := utf8.DecodeRuneInString(letter)
	return pattern.Rank(r), func(r int) string { return string(pattern.OfRank(r)) }
}
