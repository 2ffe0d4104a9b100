package trace

// A Kind says what a choice draws, and so what its fields mean.
type Kind uint8

// The kinds of choice. Checkpoints hold them by number, so a new one goes last.
const (
	Literal Kind = iota // read from a file: Text is spelled out, and its type is not known yet
	Int                 // Num, Lo and Hi are two's complement
	Uint
	Float  // Num, Lo and Hi are IEEE bits; between infinite bounds, NaN fits too
	Bool   // Num is 0 or 1
	Bytes  // Text is the value; Lo and Hi bound its length
	String // as Bytes, with the length in runes of Alphabet
	Pick   // Num is a position; Text shows the element
	Pooled // as Pick, but Origin is what identifies the element

	Duration    // as Int, in nanoseconds
	Float32     // as Float, for a value that a float32 can hold
	Unicode     // as String, with every valid rune
	Matching    // Text matches the regular expression in Alphabet
	Time        // Text is the time in RFC 3339
	Permutation // Text lists the positions from 0 to Hi-1 in their new order, with commas

	// The remaining kinds have parts, which follow them; see Value.

	Group    // its parts have names
	List     // its parts are Num elements; Lo and Hi bound that number
	Map      // its parts are about Num groups, each an entry; Lo and Hi bound the number of distinct keys
	Optional // it has Num parts: none for nil, or one

	kinds // the number of kinds
)

// HasParts reports whether the choice stands for a value that is made of further choices.
func (c *Choice) HasParts() bool { return c.Kind >= Group }

// IsText reports whether the value is bytes or a string.
func (c *Choice) IsText() bool {
	return c.Kind == Bytes || c.Kind == String || c.Kind == Unicode || c.Kind == Matching
}

// InText reports whether the value is held in Text, and not in Num.
func (c *Choice) InText() bool { return c.IsText() || c.Kind == Time || c.Kind == Permutation }

// IsInteger reports whether the value is a whole number.
func (c *Choice) IsInteger() bool { return c.IsSigned() || c.Kind == Uint }

// IsSigned reports whether Num, Lo and Hi are two's complement.
func (c *Choice) IsSigned() bool { return c.Kind == Int || c.Kind == Duration }

// IsNegative reports whether the value is a whole number below zero.
func (c *Choice) IsNegative() bool { return c.IsSigned() && int64(c.Num) < 0 }

// IsFloat reports whether Num, Lo and Hi are IEEE bits.
func (c *Choice) IsFloat() bool { return c.Kind == Float || c.Kind == Float32 }

// IsPick reports whether the value is the position of an element.
func (c *Choice) IsPick() bool { return c.Kind == Pick || c.Kind == Pooled }

// IsArgument reports whether the choice is by itself a value that a step works with. That is not so
// for a part of a value, or for a choice from which a value is yet to be looked up or built.
func (c *Choice) IsArgument() bool {
	return c.Depth == 0 && !c.HasParts() && !c.IsPick() && c.Kind != Permutation
}
