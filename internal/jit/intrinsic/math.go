package intrinsic

import (
	"math"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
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
		g.Mov(Q, X1, exponent)
		g.Mov(Q, X2, X1)
		g.Scalar(FSUB, Q, X2, X2)
		g.Ucomis(Q, X2, X2)
		g.Jump(Parity, g.decline) // where it is not finite, Java and C differ
	}
	g.Mov(Q, RBX, RSP)
	g.And(Q, RSP, Imm(-16))
	g.MovImm(RAX, int64(machine.MathFunction(g.method.Name)))
	g.Call(RAX)
	g.Mov(Q, RSP, RBX)
	g.returnValue(Q, X0)
}
