package trace

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/value"
)

var originSyntax = regexp.MustCompile(`^(?:setup|step +([1-9]\d{0,8}))(?:\.([1-9]\d{0,8}))?$`)

// Literal spells the value so that Parse reads it back.
func (c *Choice) Literal() string {
	switch c.Kind {
	case Literal, Bytes, String, Unicode, Matching, Time, Permutation, Optional:
		return c.Text
	case Float32:
		return strconv.FormatFloat(math.Float64frombits(c.Num), 'g', -1, 32)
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
	case Pick:
		literal, c.Text = cutElement(literal)
		c.Num, err = parseInteger(literal, false)
	case Int, Uint:
		c.Num, err = parseInteger(literal, c.Kind == Int)
	case Float, Float32:
		var f float64
		// YAML spells infinity and NaN with a dot.
		f, err = strconv.ParseFloat(yamlFloats.Replace(strings.ToLower(literal)), 64)
		if err != nil {
			err = errors.New("it is not a number")
		}
		c.SetFloat(f)
	case Duration:
		var d time.Duration
		d, err = time.ParseDuration(strings.ReplaceAll(literal, " ", ""))
		if err != nil {
			err = errors.New("it is not a length of time, such as 1.5s")
		}
		c.Num = uint64(d)
	case Time:
		err = c.parseTime(literal)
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

var yamlFloats = strings.NewReplacer(".inf", "inf", ".nan", "nan")

// parseTime reads RFC 3339, and what YAML tools write in its place. Without a zone it is UTC.
func (c *Choice) parseTime(literal string) error {
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, literal, time.UTC); err == nil {
			c.SetTime(t)
			return nil
		}
	}
	return errors.New("it is not a time")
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
	case Duration:
		return fmt.Sprintf("a length of time from %v to %v", time.Duration(c.Lo), time.Duration(c.Hi))
	case Unicode:
		return fmt.Sprintf("%d to %d characters", c.Lo, c.Hi)
	case Matching:
		return "a text that matches " + value.Render(c.Alphabet)
	case Time:
		return "a time such as 2006-01-02T15:04:05Z"
	case Permutation:
		return fmt.Sprintf("a list that has each position below %d once", c.Hi)
	case Group:
		return "its parts, as in {name: value}"
	case List:
		return fmt.Sprintf("a list of %d to %d elements", c.Lo, c.Hi)
	case Map:
		return fmt.Sprintf("%d to %d entries with different keys", c.Lo, c.Hi)
	case Optional:
		return "null, or a value"
	case Float, Float32:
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
