package trace

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/value"
)

var originSyntax = regexp.MustCompile(`^(?:setup|step +([1-9]\d{0,8}))(?:\.([1-9]\d{0,8}))?$`)

// Literal spells the value so that Parse reads it back.
func (c *Choice) Literal() string {
	switch c.Kind {
	case Literal, Bytes, String:
		return c.Text
	case Pick:
		return strconv.FormatUint(c.Num, 10)
	case Pooled:
		return c.Origin.String()
	}
	return fmt.Sprint(c.Value())
}

// Parse sets the value from its spelling. It does not look at the bounds.
func (c *Choice) Parse(literal string) error {
	var err error
	switch c.Kind {
	case Int, Uint, Pick:
		c.Num, err = parseInteger(literal, c.Kind == Int)
	case Float:
		var f float64
		f, err = strconv.ParseFloat(literal, 64)
		if err != nil {
			err = errors.New("it is not a number")
		}
		c.Num = math.Float64bits(f)
	case Bool:
		var b bool
		b, err = ParseBool(literal)
		if b {
			c.Num = 1
		} else {
			c.Num = 0
		}
	case Pooled:
		m := originSyntax.FindStringSubmatch(literal)
		if m == nil {
			return errors.New(`it does not name the step that added an element, as "step 2" or "setup" does`)
		}
		step, _ := strconv.Atoi(m[1])
		nth, _ := strconv.Atoi(m[2])
		c.Origin = Origin{int32(step), int32(max(0, nth-1))}
	default:
		c.Text = literal
	}
	return err
}

// parseInteger reads Go's spellings of an integer, except the octal one that
// begins with a bare zero: who writes 010 may mean eight or ten.
func parseInteger(s string, signed bool) (n uint64, err error) {
	if digits := strings.TrimLeft(s, "+-"); len(digits) > 1 && digits[0] == '0' && (digits[1] <= '9' || digits[1] == '_') && digits[1] != '.' {
		return 0, errors.New("its leading zero could mean octal")
	}
	if signed {
		var i int64
		i, err = strconv.ParseInt(s, 0, 64)
		n = uint64(i)
	} else {
		n, err = strconv.ParseUint(strings.TrimPrefix(s, "+"), 0, 64)
	}
	if errors.Is(err, strconv.ErrRange) || err != nil && !signed && strings.HasPrefix(s, "-") {
		return 0, errors.New("it is out of range")
	} else if err != nil {
		return 0, errors.New("it is not an integer")
	}
	return n, nil
}

// ParseBool reads the ways in which YAML files spell true and false.
func ParseBool(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, errors.New("it is neither true nor false")
}

// Bounds says in words which values fit.
func (c *Choice) Bounds() string {
	switch c.Kind {
	case Int:
		return fmt.Sprintf("an integer from %d to %d", int64(c.Lo), int64(c.Hi))
	case Float:
		_, lo, hi := c.Float()
		return fmt.Sprintf("a number from %v to %v", lo, hi)
	case Bool:
		if c.Lo == c.Hi {
			return strconv.FormatBool(c.Lo != 0)
		}
		return "true or false"
	case Bytes:
		return fmt.Sprintf("%d to %d bytes", c.Lo, c.Hi)
	case String:
		return fmt.Sprintf("%d to %d characters of %s", c.Lo, c.Hi, value.Render(c.Alphabet))
	case Pick:
		return fmt.Sprintf("a position from 0 to %d", c.Hi)
	case Pooled:
		return "the step that added an element which is still in the pool"
	}
	return fmt.Sprintf("an integer from %d to %d", c.Lo, c.Hi)
}
