// Package handshake has servers that each fail after a handshake of eight stages. In a Server, every stage needs
// a keyword or a 32-bit constant, and anything else starts the handshake again. The models have no variable.
package handshake

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
)

const stages = 8

// A Server counts the stages that it has passed.
type Server struct{ stage int }

// Broken reports whether the handshake has been completed.
func (s *Server) Broken() bool { return s.stage == stages }

func (s *Server) advanceIf(ok bool) {
	if ok {
		s.stage++
	} else {
		s.stage = 0
	}
}

// Word and Number take turns. Each stage has a branch of its own.
func (s *Server) Word(word string) {
	switch s.stage {
	case 0:
		s.advanceIf(word == "hello")
	case 2:
		s.advanceIf(word == "upgrade")
	case 4:
		s.advanceIf(word == "secure")
	case 6:
		s.advanceIf(word == "commit")
	default:
		s.stage = 0
	}
}

// Number is for the stages between those of Word.
func (s *Server) Number(n uint32) {
	switch s.stage {
	case 1:
		s.advanceIf(n == 0x5eed_c0de)
	case 3:
		s.advanceIf(n == 0x1bad_b002)
	case 5:
		s.advanceIf(n == 0xfee1_900d)
	case 7:
		s.advanceIf(n == 0x7a11_f00d)
	default:
		s.stage = 0
	}
}

var script = []string{"EHLO", "STARTTLS", "AUTH", "1984072519", "MAIL", "RCPT", "3735928559", "DATA"}

// Line looks its stages up in a table, so they all run the same code. It ignores case, and parses numbers.
func (s *Server) Line(line string) {
	first, _, _ := strings.Cut(line, " ")
	if want, err := strconv.ParseUint(script[s.stage], 10, 32); err == nil {
		got, _ := strconv.ParseUint(first, 10, 32)
		s.advanceIf(got == want)
		return
	}
	s.advanceIf(strings.ToUpper(first) == script[s.stage])
}

// Frame reads its stages from bytes: a tag, and then a keyword or a number in either byte order.
func (s *Server) Frame(frame []byte) {
	if len(frame) < 5 || frame[0] != byte(0xa0+s.stage) {
		s.stage = 0
		return
	}
	switch body := frame[1:]; s.stage {
	case 0, 4:
		s.advanceIf(bytes.HasPrefix(body, []byte("SYNC")))
	case 1, 5:
		s.advanceIf(binary.BigEndian.Uint32(body) == 0xcafe_d00d)
	case 2, 6:
		s.advanceIf(string(body) == "resume")
	default:
		s.advanceIf(binary.LittleEndian.Uint32(body) == 0x0d15_ea5e)
	}
}
