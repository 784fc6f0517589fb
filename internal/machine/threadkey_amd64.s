#include "textflag.h"

// The function runs in the reserve that Go keeps below every frame.
TEXT ·callLeaf(SB), 0, $0-24
	MOVQ f+0(FP), AX
	MOVQ arg+8(FP), DI
	CALL AX
	MOVQ AX, ret+16(FP)
	RET

// threadEnd(DI = the key's value) is a destructor in the C convention.
TEXT threadEnd<>(SB), NOSPLIT|NOFRAME, $0
	MOVL $1, (DI)
	RET

TEXT ·threadEndHandler(SB), NOSPLIT, $0-8
	LEAQ threadEnd<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
