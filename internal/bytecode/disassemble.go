package bytecode

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// Disassemble returns the instruction at bci as one line of text. The pool may be nil.
func Disassemble(pool *classfile.Pool, code []byte, bci int) string {
	op := Op(code[bci])
	if Length(code, bci) == 0 {
		return op.String() + " (malformed)"
	}
	in := Decode(code, bci)
	if op == Wide {
		op = in.Op
	}
	switch op.Info().Format {
	case SignedByte, SignedShort, Offset, WideOffset:
		return fmt.Sprint(op, " ", in.Value)
	case ArrayType:
		return fmt.Sprint(op, " ", ArrayKind(in.Value))
	case LocalIndex:
		return fmt.Sprint(op, " ", in.Index)
	case LocalDelta:
		return fmt.Sprint(op, " ", in.Index, ", ", in.Value)
	case PoolByte, PoolIndex, PoolCount:
		return fmt.Sprint(op, " ", Constant(pool, in.Index))
	case PoolDimensions:
		return fmt.Sprint(op, " ", Constant(pool, in.Index), ", ", in.Value)
	case SwitchTable, SwitchPairs:
		var cases strings.Builder
		s := SwitchAt(code, bci)
		for i := range s.Len() {
			key, target := s.Case(i)
			fmt.Fprintf(&cases, "%d: %d, ", key, target)
		}
		return fmt.Sprintf("%v {%sdefault: %d}", op, &cases, s.Default())
	default:
		return op.String()
	}
}

// Constant returns entry i of a pool as text, or only its index if the pool is nil.
func Constant(p *classfile.Pool, i uint16) string {
	if p != nil {
		switch p.Tag(i) {
		case classfile.TagInteger:
			return fmt.Sprint(int32(p.Bits32(i)))
		case classfile.TagFloat:
			return fmt.Sprint(math.Float32frombits(p.Bits32(i)), "f")
		case classfile.TagLong:
			return fmt.Sprint(int64(p.Bits64(i)), "L")
		case classfile.TagDouble:
			return fmt.Sprint(math.Float64frombits(p.Bits64(i)), "d")
		case classfile.TagClass:
			return p.ClassName(i)
		case classfile.TagString:
			return strconv.Quote(p.StringValue(i))
		case classfile.TagMethodType:
			return p.MethodType(i)
		case classfile.TagMethodHandle:
			_, ref := p.MethodHandle(i)
			return "handle " + Constant(p, ref)
		case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
			class, name, descriptor := p.MemberRef(i)
			return p.ClassName(class) + "." + name + ":" + descriptor
		case classfile.TagDynamic, classfile.TagInvokeDynamic:
			_, name, descriptor := p.Dynamic(i)
			return name + ":" + descriptor
		default:
		}
	}
	return fmt.Sprint("#", i)
}
