#include "go_asm.h"
#include "textflag.h"

#define SYS_FUTEX 202

// relay(DI = signal) is a signal handler in the C convention.
TEXT relay<>(SB), NOSPLIT|NOFRAME, $0
	MOVL DI, AX
	LEAQ ·relayed(SB), DI
	LOCK
	INCL (DI)(AX*4)
	LOCK
	INCL (DI)
	MOVL $const_futexWake, SI
	MOVL $1, DX
	MOVL $SYS_FUTEX, AX
	SYSCALL
	RET

TEXT ·relayHandler(SB), NOSPLIT, $0-8
	LEAQ relay<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
