package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConditionsAreFoundByLineAndName(t *testing.T) {
	c := Conditions{}
	c.addFile("m_test.go", []byte(`package m
func model() {
	m.Transition("a").When("full", func(s *S) bool { return s.n == 3 }).When("ready", (*S).Ready).
		When(name, func(s *S) bool {
			s.load()
			return s.ok
		})
	t.Require("small", n < 9)
	m.When(one, f).When(other, g)
}`))
	assert.Equal(t, "s.n == 3", c.Text("/any/folder/m_test.go:3", "full"))
	assert.Equal(t, "(*S).Ready", c.Text("m_test.go:3", "ready"))
	assert.Equal(t, "func(s *S) bool {\n\ts.load()\n\treturn s.ok\n}", c.Text("m_test.go:4", "computed"))
	assert.Equal(t, "n < 9", c.Text("m_test.go:8", "small"))
	assert.Empty(t, c.Text("m_test.go:9", "one"), "it could be either")
	assert.Empty(t, c.Text("m_test.go:3", "other"))
}
