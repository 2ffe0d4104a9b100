//go:build demo

package handshake_test

import (
	"math"
	"testing"

	"github.com/gombat/gombat/benchmarks/instrumented/handshake"
	"github.com/gombat/gombat/mbt"
)

type server = handshake.Server

func newModel() *mbt.Model[*server] { return modelOf(func() *server { return &server{} }) }

func modelOf[S interface{ Broken() bool }](newServer func() S) *mbt.Model[S] {
	m := mbt.New[S]("handshake")
	m.Setup(func(*mbt.T) S { return newServer() })
	m.Invariant("works", func(s S, t *mbt.T) {
		if s.Broken() {
			t.Fatal("the handshake is complete")
		}
	})
	return m
}

func words() mbt.Runnable {
	m := newModel()
	m.Transition("word").Do(func(s *server, t *mbt.T) { s.Word(t.Text("word", 0, 12)) })
	m.Transition("number").Do(func(s *server, t *mbt.T) { s.Number(uint32(t.Uint64("n", 0, math.MaxUint32))) })
	return m
}

func lines() mbt.Runnable {
	m := newModel()
	m.Transition("line").Do(func(s *server, t *mbt.T) { s.Line(t.String("line", "abcdefghijklmnopqrstuvwxyz 0123456789", 0, 20)) })
	return m
}

func frames() mbt.Runnable {
	m := newModel()
	m.Transition("frame").Do(func(s *server, t *mbt.T) { s.Frame(t.Bytes("frame", 0, 16)) })
	return m
}

func classes() mbt.Runnable {
	m := modelOf(func() *handshake.Classifier { return &handshake.Classifier{} })
	m.Transition("char").Do(func(c *handshake.Classifier, t *mbt.T) { c.Char(rune(t.Int("r", ' ', '_'))) })
	return m
}

func TestClasses(t *testing.T) { mbt.Run(t, classes()) }
func TestWords(t *testing.T)   { mbt.Run(t, words()) }
func TestLines(t *testing.T)   { mbt.Run(t, lines()) }
func TestFrames(t *testing.T)  { mbt.Run(t, frames()) }

func FuzzClasses(f *testing.F) { mbt.Fuzz(f, classes()) }
func FuzzWords(f *testing.F)   { mbt.Fuzz(f, words()) }
func FuzzLines(f *testing.F)   { mbt.Fuzz(f, lines()) }
func FuzzFrames(f *testing.F)  { mbt.Fuzz(f, frames()) }
