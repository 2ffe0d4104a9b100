package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// In JSON a trace goes between processes and into checkpoints. Go values that stand
// beside their text are left out, since JSON cannot hold them all.

// storedChoice is a Choice whose text, which need not be UTF-8, is bytes.
type storedChoice struct {
	Name      string  `json:"name"`
	Kind      Kind    `json:"kind,omitzero"`
	Depth     uint16  `json:"depth,omitzero"`
	Num       uint64  `json:"num,omitzero"`
	Lo        uint64  `json:"lo,omitzero"`
	Hi        uint64  `json:"hi,omitzero"`
	Text      []byte  `json:"text,omitempty"`
	Alphabet  string  `json:"alphabet,omitzero"`
	Origin    Origin  `json:"origin,omitzero"`
	Among     []int32 `json:"among,omitempty"`
	Shown     string  `json:"shown,omitzero"`
	Line      int32   `json:"line,omitzero"`
	CallDepth int32   `json:"callDepth,omitzero"`
	Constant  bool    `json:"constant,omitzero"`
	Stable    bool    `json:"stable,omitzero"`
}

// MarshalJSON implements json.Marshaler.
func (c *Choice) MarshalJSON() ([]byte, error) {
	element := cmp.Or(c.Element, &Element{})
	return json.Marshal(storedChoice{
		text.Name(c.Name), c.Kind, c.Depth, c.Num, c.Lo, c.Hi, []byte(c.Text), c.Alphabet, c.Origin, element.Among, element.Shown, c.Line, c.CallDepth,
		element.Constant, element.Stable,
	})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Choice) UnmarshalJSON(data []byte) error {
	var s storedChoice
	err := json.Unmarshal(data, &s)
	*c = Choice{
		Name: s.Name, Kind: s.Kind, Depth: s.Depth, Num: s.Num, Lo: s.Lo, Hi: s.Hi,
		Text: string(s.Text), Alphabet: s.Alphabet, Origin: s.Origin, Line: s.Line, CallDepth: s.CallDepth,
	}
	if s.Among != nil || s.Shown != "" || s.Constant {
		c.Element = &Element{Among: s.Among, Shown: s.Shown, Constant: s.Constant, Stable: s.Stable}
	}
	return err
}

// Check says what is wrong with a trace that came as JSON, if anything. It may be nil.
func (t *Trace) Check() error {
	if t == nil || len(t.Steps) == 0 {
		return errors.New("a trace is missing")
	}
	for i, s := range t.Steps {
		if s == nil || s.By.Number < 0 || s.By.Client < 0 || i == 0 && s.By.Number > 0 {
			return fmt.Errorf("step %d of a trace has no instance to make it", i)
		}
		if slices.ContainsFunc(s.Schedule, func(d schedule.Departure) bool {
			return d.Kind >= schedule.Kinds || min(d.Goroutine.Step, d.To.Step, d.Value) < 0
		}) {
			return fmt.Errorf("step %d of a trace has a schedule that makes no sense", i)
		}
		var deepest uint16
		for _, c := range s.Choices {
			if c.Kind >= kinds || c.Origin.Step < 0 {
				return fmt.Errorf("choice %q in step %d of a trace has an unknown kind or origin", c.Name, i)
			}
			if c.Depth > min(deepest, MaxDepth) || c.Kind == Permutation && c.Hi > uint64(len(c.Text)) {
				return fmt.Errorf("choice %q in step %d of a trace does not fit the value that it is a part of", c.Name, i)
			}
			deepest = c.Depth
			if c.HasParts() {
				deepest++
			}
		}
	}
	return nil
}
