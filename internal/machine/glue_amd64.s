#include "go_asm.h"
#include "textflag.h"

// BYTE hides pushes and pops from the assembler, which wants them balanced in each function.
#define PUSH_CALLEE_SAVED BYTE $0x55; BYTE $0x53; BYTE $0x41; BYTE $0x54; BYTE $0x41; BYTE $0x55; BYTE $0x41; BYTE $0x56; BYTE $0x41; BYTE $0x57
#define POP_CALLEE_SAVED  BYTE $0x41; BYTE $0x5f; BYTE $0x41; BYTE $0x5e; BYTE $0x41; BYTE $0x5d; BYTE $0x41; BYTE $0x5c; BYTE $0x5b; BYTE $0x5d
#define POP_R10           BYTE $0x41; BYTE $0x5a
#define UNPOP             BYTE $0x48; BYTE $0x83; BYTE $0xec; BYTE $0x08
#define CALL_AT_BX        BYTE $0xff; BYTE $0x13

#define GPR(n) (Registers_GPR+8*n)(R11)
#define XMM(n) (Registers_XMM+8*n)(R11)
#define MORE(n) (Registers_MoreXMM+8*n)(R11)
#define EACH_REGISTER(move) \
	move(AX, GPR(0)); move(CX, GPR(1)); move(DX, GPR(2)); move(BX, GPR(3)); \
	move(SP, GPR(4)); move(BP, GPR(5)); move(SI, GPR(6)); move(DI, GPR(7)); \
	move(R8, GPR(8)); move(R9, GPR(9)); move(R12, GPR(12)); move(R13, GPR(13)); \
	move(R14, GPR(14)); move(R15, GPR(15)); \
	move(X0, XMM(0)); move(X1, XMM(1)); move(X2, XMM(2)); move(X3, XMM(3)); \
	move(X4, XMM(4)); move(X5, XMM(5)); move(X6, XMM(6)); move(X7, XMM(7))
#define SAVE(register, slot) MOVQ register, slot
#define LOAD(register, slot) MOVQ slot, register

// resume(DI = Context), in the C convention, returns when the code yields.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	PUSH_CALLEE_SAVED
	MOVQ DI, R11
	MOVQ SP, Context_hostSP(R11)
	EACH_REGISTER(LOAD)
	MOVQ Registers_PC(R11), R10
	JMP  R10

TEXT yield<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ R10, Context_Request(R11)
	POP_R10
	MOVQ R10, Registers_PC(R11)
	EACH_REGISTER(SAVE)
	MOVQ Context_hostSP(R11), SP
	POP_CALLEE_SAVED
	RET

TEXT yieldFromJava<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ R15, R11
	JMP  yield<>(SB)

TEXT yieldWithVectors<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ R15, R11
	SAVE(X8, MORE(0)); SAVE(X9, MORE(1)); SAVE(X10, MORE(2)); SAVE(X11, MORE(3))
	SAVE(X12, MORE(4)); SAVE(X13, MORE(5)); SAVE(X14, MORE(6)); SAVE(X15, MORE(7))
	JMP  yield<>(SB)

TEXT interpreterEntry<>(SB), NOSPLIT|NOFRAME, $0
	MOVL $const_RequestInvoke, R10
	JMP  yieldFromJava<>(SB)

// Making a real call keeps the processor's return predictor in step. The return address,
// still there under the stack pointer, becomes the Context's PC.
#define YIELD_RETURN UNPOP; MOVL $const_RequestReturn, R10; JMP yieldFromJava<>(SB)

TEXT callFromInterpreter<>(SB), NOSPLIT|NOFRAME, $0
	CALL_AT_BX
	YIELD_RETURN

TEXT callFromHost<>(SB), NOSPLIT|NOFRAME, $0
	CALL_AT_BX
	CMPQ SP, Context_Reentry(R15)
	JEQ  reentered
	YIELD_RETURN

reentered:
	MOVQ 16(SP), R10
	JMP  R10

// stackBounds(DI = mem.Region) runs on the system stack, whose g starts with the stack's low end.
TEXT stackBounds<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ TLS, CX
	MOVQ 0(CX)(TLS*1), AX
	MOVQ 0(AX), AX
	MOVQ AX, 0(DI)
	MOVQ SP, 8(DI)
	RET

// Offsets in the kernel's siginfo_t and ucontext_t.
#define SI_CODE 8
#define SI_ADDR 16
#define UC_R10  56
#define UC_R15  96
#define UC_RSP  160
#define UC_RIP  168

// faultHandler(DI = signal, SI = siginfo, DX = ucontext) runs ahead of Go's handler. It makes a
// fault in the code cache look like a call of yieldWithVectors, and passes on any other.
TEXT faultHandler<>(SB), NOSPLIT|NOFRAME, $0
	CMPL SI_CODE(SI), $0
	JLE  other // sent by a process
	MOVQ UC_RIP(DX), AX
	CMPQ AX, $const_codeStart
	JCS  other
	CMPQ AX, $const_codeEnd
	JCC  other
	MOVQ UC_RSP(DX), CX
	SUBQ $8, CX
	MOVQ AX, (CX)
	MOVQ CX, UC_RSP(DX)
	MOVQ UC_R15(DX), CX
	MOVQ SI_ADDR(SI), AX
	MOVQ AX, Context_FaultAddress(CX)
	MOVQ $const_RequestFault, UC_R10(DX)
	LEAQ yieldWithVectors<>(SB), AX
	MOVQ AX, UC_RIP(DX)
	RET

other:
	MOVQ ·goFaultHandler(SB), AX
	JMP  AX

#define STUB(target, field) LEAQ target(SB), AX; MOVQ AX, field(DI)

TEXT ·loadStubs(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), DI
	STUB(yield<>, StubTable_Yield)
	STUB(yieldFromJava<>, StubTable_YieldFromJava)
	STUB(yieldWithVectors<>, StubTable_YieldWithVectors)
	STUB(interpreterEntry<>, StubTable_InterpreterEntry)
	STUB(callFromInterpreter<>, StubTable_CallFromInterpreter)
	STUB(callFromHost<>, StubTable_CallFromHost)
	STUB(resume<>, StubTable_resume)
	STUB(faultHandler<>, StubTable_faultHandler)
	STUB(stackBounds<>, StubTable_stackBounds)
	RET
