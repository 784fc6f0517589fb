package backend

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

func (c *Compiler) selectVector(v *ir.Value) {
	if !c.Features.AVX2 {
		c.fail("this processor has no instruction for %v", v.Op)
	}
	n := c.n
	switch n.size = Size(ir.AuxOf[ir.Lanes](v).Size()); v.Op {
	case ir.VectorLoad:
		n.x = c.memoryOf(v)
	case ir.VectorStore:
		n.x, n.y = c.memoryOf(v), c.inRegister(v.Args[2])
	case ir.LaneNumbers, ir.EndVectors:
	default:
		if n.x = c.inRegister(v.Args[0]); len(v.Args) > 1 {
			n.y = c.anywhere(v.Args[1])
		}
	}
}

func (c *Compiler) emitVector(n *node, dst Reg) {
	v, s, x, y := n.v, n.size, c.operand(n.x), c.operand(n.y)
	lanes := ir.AuxOf[ir.Lanes](v)
	lane := masm.SizeOf(lanes.Kind)
	switch v.Op {
	case ir.VectorLoad:
		if masm.SizeOf(v.Kind) == lane {
			c.MovV(s, dst, x)
		} else {
			c.PackedV([...]Packed{classfile.Byte: PMOVSXBD, classfile.Char: PMOVZXWD, classfile.Short: PMOVSXWD}[v.Kind], s, dst, X0, x)
		}
	case ir.VectorStore:
		c.MovV(s, x, y)
	case ir.Broadcast:
		if !x.IsVector() {
			c.MovV(max(lane, L), dst, x)
			x = dst
		}
		c.PackedV([...]Packed{B: VPBROADCASTB, W: VPBROADCASTW, L: VPBROADCASTD, Q: VPBROADCASTQ}[lane], s, dst, X0, x)
	case ir.LaneNumbers:
		c.MovImm(R10, 0x07_06_05_04_03_02_01_00)
		c.MovV(Q, dst, R10)
		c.PackedV(PMOVZXBD, s, dst, X0, dst)
	case ir.Lanewise:
		c.emitLanewise(v, lanes, dst, x, y)
	case ir.UpperLanes:
		if v.Imm == int64(XMM) {
			c.HighHalf(YMM, dst, x)
		} else {
			c.PackedV(PSHUFD, XMM, dst, X0, x)
			c.Data(B, 0b11_10_01_00>>(v.Imm/2))
		}
	case ir.FirstLane:
		c.MovV(lane, dst, x)
	default:
		c.Op(VZEROUPPER)
	}
}

func (c *Compiler) emitLanewise(v *ir.Value, lanes ir.Lanes, dst, x Reg, y Operand) {
	s, lane := Size(lanes.Size()), masm.SizeOf(lanes.Kind)
	var op Packed
	switch {
	case lanes.Op == ir.Convert && v.Kind == classfile.Int:
		op = [...]Packed{classfile.Long: PMOVSXDQ, classfile.Float: CVTDQ2PS, classfile.Double: CVTDQ2PD}[lanes.Kind]
	case lanes.Op == ir.Convert && v.Kind == classfile.Float:
		op = CVTPS2PD
	case lanes.Op == ir.Convert:
		op, s = CVTPD2PS, YMM
	case lanes.Op == ir.Compare && v.Cond() == ir.Equal:
		op = PCMPEQD
	case lanes.Op == ir.Compare:
		op = PCMPGTD
	case lanes.Op >= ir.And && lanes.Op <= ir.Xor:
		op = [...]Packed{ir.And: PAND, ir.Or: POR, ir.Xor: PXOR}[lanes.Op]
	case lanes.Op >= ir.Shl && lanes.Op <= ir.Ushr:
		shift := [...][2]LaneShift{ir.Shl: {VPSLLD, VPSLLQ}, ir.Shr: {VPSRAD}, ir.Ushr: {VPSRLD, VPSRLQ}}[lanes.Op][lane/Q]
		c.ShiftLanes(shift, s, dst, x, Imm(y.Value()&int32(8*lane-1)))
		return
	case ir.TypeOf(lanes.Kind).IsFloat():
		if op = [...]Packed{ir.Add: ADDPS, ir.Sub: SUBPS, ir.Mul: MULPS, ir.Div: DIVPS, ir.Sqrt: SQRTPS}[lanes.Op]; lane == Q {
			op = op.OnDoubles()
		}
	default:
		op = integerLanes[lanes.Op][lane]
	}
	if len(v.Args) == 1 {
		x, y = X0, x
	}
	c.PackedV(op, s, dst, x, y)
}

var integerLanes = [...][Q + 1]Packed{
	ir.Add: {B: VPADDB, W: PADDW, L: PADDD, Q: PADDQ}, ir.Sub: {B: VPSUBB, W: PSUBW, L: PSUBD, Q: PSUBQ},
	ir.Mul: {W: VPMULLW, L: PMULLD}, ir.Min: {L: PMINSD}, ir.Max: {L: PMAXSD}, ir.Abs: {L: PABSD},
}
