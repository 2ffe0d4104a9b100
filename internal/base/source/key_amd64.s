//go:build gc

#include "textflag.h"

// The assembler lets TLS stand for the running goroutine on every system.
TEXT ·GoroutineKey(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
