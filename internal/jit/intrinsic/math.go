package intrinsic

import (
	"math"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
)

// mathFunction calls the same C function as the method's Go native does; see class.Substituted.
func (g *generator) mathFunction() {
	g.Mov(Q, X0, masm.Arg(0))
	if g.method.Name == "pow" {
		exponent := masm.Arg(2)
		g.MovImm(RAX, int64(math.Float64bits(2)))
		g.Cmp(Q, exponent, RAX)
		other := g.Skip(NotEqual)
		g.Scalar(FMUL, Q, X0, X0)
		g.returnValue(Q, X0)
		g.Bind(other)
		g.MovImm(RAX, int64(math.Float64bits(0.5)))
		g.Cmp(Q, exponent, RAX)
		other = g.Skip(NotEqual)
		g.Test(Q, masm.Arg(0), masm.Arg(0))
		signed := g.Skip(Less) // -0 and -Infinity have other roots
		g.Scalar(FSQRT, Q, X0, X0)
		g.returnValue(Q, X0)
		g.Bind(signed)
		g.Bind(other)
		g.Mov(Q, X1, exponent)
		g.Mov(Q, X2, X1)
		g.Scalar(FSUB, Q, X2, X2)
		g.Ucomis(Q, X2, X2)
		g.Jump(Parity, g.decline) // where it is not finite, Java and C differ
	}
	g.Mov(Q, R14, masm.Arg(0))
	g.Mov(Q, RBP, RSP)
	g.And(Q, RSP, Imm(-16))
	g.MovImm(RAX, int64(machine.MathFunction(g.method.Name)))
	g.Call(RAX)
	g.Mov(Q, RSP, RBP)
	if library.StrictTrigonometry[g.method.Name] != nil {
		g.declineIfCancelled()
	}
	g.returnValue(Q, X0)
}

// declineIfCancelled is library.LosesPrecision, for an argument in R14 and a result in X0.
func (g *generator) declineIfCancelled() {
	const bias = 1023
	exponent := func(from Operand) {
		g.Mov(Q, RAX, from)
		g.Add(Q, RAX, RAX)
		g.Shift(SHR, Q, RAX, Imm(53))
	}
	exponent(R14)
	g.Cmp(L, RAX, Imm(bias+library.TrigonometryBits))
	small := g.Skip(Below)
	exponent(X0)
	g.Mov(Q, masm.Arg(0), R14)
	g.Sub(L, RAX, Imm(bias-library.TrigonometryBits))
	g.Cmp(L, RAX, Imm(2*library.TrigonometryBits))
	g.Jump(AboveEqual, g.decline)
	g.Bind(small)
}
