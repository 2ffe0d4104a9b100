package trace

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gombat/gombat/internal/base/text"
)

// In JSON a trace goes between processes and into checkpoints. Go values that stand
// beside their text are left out, since JSON cannot hold them all.

// storedChoice is a Choice whose text, which need not be UTF-8, is bytes.
type storedChoice struct {
	Name     string  `json:"name"`
	Kind     Kind    `json:"kind,omitzero"`
	FromTop  bool    `json:"fromTop,omitzero"`
	Num      uint64  `json:"num,omitzero"`
	Lo       uint64  `json:"lo,omitzero"`
	Hi       uint64  `json:"hi,omitzero"`
	Text     []byte  `json:"text,omitempty"`
	Alphabet string  `json:"alphabet,omitzero"`
	Origin   Origin  `json:"origin,omitzero"`
	Among    []int32 `json:"among,omitempty"`
	Line     int     `json:"line,omitzero"`
}

// MarshalJSON implements json.Marshaler.
func (c *Choice) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedChoice{text.Name(c.Name), c.Kind, c.FromTop, c.Num, c.Lo, c.Hi, []byte(c.Text), c.Alphabet, c.Origin, c.Among, c.Line})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Choice) UnmarshalJSON(data []byte) error {
	var s storedChoice
	err := json.Unmarshal(data, &s)
	*c = Choice{
		Name: s.Name, Kind: s.Kind, FromTop: s.FromTop, Num: s.Num, Lo: s.Lo, Hi: s.Hi,
		Text: string(s.Text), Alphabet: s.Alphabet, Origin: s.Origin, Among: s.Among, Line: s.Line,
	}
	return err
}

// Check says what is wrong with a trace that came as JSON, if anything. It may be nil.
func (t *Trace) Check() error {
	if t == nil || len(t.Steps) == 0 {
		return errors.New("a trace is missing")
	}
	for i, s := range t.Steps {
		if s == nil || s.By.Number < 0 || i == 0 && s.By.Number > 0 {
			return fmt.Errorf("step %d of a trace has no instance to make it", i)
		}
		for _, c := range s.Choices {
			if c.Kind > Pooled || c.Origin.Step < 0 {
				return fmt.Errorf("choice %q in step %d of a trace has an unknown kind or origin", c.Name, i)
			}
		}
	}
	return nil
}
