package pattern

import (
	"slices"
	"unicode/utf8"
)

// Awkward lists runes that text-handling code often gets wrong, in ascending order.
var Awkward = []rune{
	0, '\t', '\n', '\r', 0x1b, ' ', '"', '%', '&', '\'', ',', '.', '/', ':', '<', '\\', 0x7f, // separators and escapes
	0x80, 0x85, 0xa0, 0xad, // the first rune of two bytes; a line end, a space and a hyphen that are not ASCII
	0xb5, 0xdf, 0xe9, 0xff, 0x130, 0x131, 0x17f, 0x1c5, 0x23a, // these change their length, or more, with their case
	0x301, 0x308, // combining marks
	0x3a3, 0x3c2, // sigma has two lower cases
	0x5d0, 0x663, // a letter and a digit that are written from right to left
	0x7ff, 0x800, // the last rune of two bytes, and the first of three
	0x1e9e, 0x200b, 0x200d, 0x2028, 0x2029, 0x202e, // capital sharp s; invisible runes and separators
	0x212a, 0x2c65, // Kelvin folds to k, and this grows in lower case
	0x3000, 0x4e16, 0xd7ff, 0xe000, // a wide space and a wide letter; the runes around the surrogates
	0xfb01, 0xfe0f, 0xfeff, 0xfffd, 0xfffe, 0xffff, // a ligature, a selector, the byte-order mark, and the replacement
	0x10000, 0x10400, 0x1f1e6, 0x1f600, 0x10fffe, 0x10ffff, // these take four bytes, or two units of UTF-16
}

// ascii has every ASCII rune, from the simplest on.
var ascii = func() []rune {
	runes := []rune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
	for i := range rune(utf8.RuneSelf) {
		if r := (' ' + i) % utf8.RuneSelf; !slices.Contains(runes, r) { // the control characters come last
			runes = append(runes, r)
		}
	}
	return runes
}()

const firstSurrogate, surrogates = 0xd800, 0x800

// Runes is the number of valid runes.
const Runes = utf8.MaxRune + 1 - surrogates

// Rank orders the valid runes from the simplest, which is 'a', and numbers them from 0.
func Rank(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return slices.Index(ascii, r)
	case r >= firstSurrogate:
		return int(r) - surrogates
	}
	return int(r)
}

// OfRank returns the rune with a rank.
func OfRank(rank int) rune {
	switch {
	case rank < utf8.RuneSelf:
		return ascii[rank]
	case rank >= firstSurrogate:
		return rune(rank) + surrogates
	}
	return rune(rank)
}
