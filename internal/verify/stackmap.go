package verify

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// The frame types of JVMS §4.7.4 at which a new form begins.
const (
	sameLocalsOneItem         = 64
	reservedFrame             = 128
	sameLocalsOneItemExtended = 247
	sameFrameExtended         = 251 // those between chop, and those after append
	fullFrame                 = 255
)

// The tags of verification types that have an operand.
const (
	itemObject        = 7
	itemUninitialized = 8
)

var simpleItems = [itemObject]vtype{top, integer, float, double, long, null, uninitializedThis}

// stackMapReader reads a StackMapTable attribute.
type stackMapReader struct {
	*verifier
	rest []byte
}

func (v *verifier) readStackMap() {
	body, _ := v.code.Attributes.Find(v.pool, "StackMapTable")
	if len(body) == 0 {
		return
	}
	r := stackMapReader{v, body}
	previous, bci := frame{locals: v.keep(v.frame.locals), thisUninitialized: v.frame.thisUninitialized}, -1
	for range r.u16() {
		f, delta := r.next(previous)
		if bci += delta + 1; !v.isInstruction(bci) {
			v.fail("StackMapTable error: bad offset")
		}
		v.save(bci, f)
		previous = f
	}
	if len(r.rest) != 0 {
		r.formatError("wrong attribute size")
	}
}

func (r *stackMapReader) formatError(what string) {
	panic(&classfile.Error{Exception: classfile.ClassFormatError, Message: "StackMapTable format error: " + what})
}

func (r *stackMapReader) u8() int {
	if len(r.rest) == 0 {
		r.formatError("access beyond the end of attribute")
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return int(b)
}

func (r *stackMapReader) u16() int {
	high := r.u8()
	return high<<8 | r.u8()
}

// next reads a frame, and its distance from the one before. Frames share locals where they can.
func (r *stackMapReader) next(previous frame) (f frame, delta int) {
	f = frame{locals: previous.locals, thisUninitialized: previous.thisUninitialized}
	kind := r.u8()
	if kind < sameLocalsOneItem {
		return f, kind
	}
	if delta = kind - sameLocalsOneItem; kind >= reservedFrame {
		delta = r.u16()
	}
	switch {
	case kind < reservedFrame || kind == sameLocalsOneItemExtended:
		f.stack = r.items(nil, 1, r.code.MaxStack)
	case kind < sameLocalsOneItemExtended:
		r.formatError("reserved frame type")
	case kind < sameFrameExtended:
		f.locals = r.chop(f.locals, sameFrameExtended-kind)
		f.thisUninitialized = slices.Contains(f.locals, uninitializedThis)
		r.spend(len(f.locals))
	case kind == sameFrameExtended:
	case kind < fullFrame:
		f.locals = r.items(f.locals, kind-sameFrameExtended, r.code.MaxLocals)
		f.thisUninitialized = f.thisUninitialized || slices.Contains(f.locals, uninitializedThis)
	default:
		f.locals = r.items(nil, r.u16(), r.code.MaxLocals)
		f.stack = r.items(nil, r.u16(), r.code.MaxStack)
		f.thisUninitialized = slices.Contains(f.locals, uninitializedThis)
	}
	f.thisUninitialized = f.thisUninitialized || slices.Contains(f.stack, uninitializedThis)
	return f, delta
}

const badArraySize = "StackMapTable format error: bad type array size"

func (r *stackMapReader) chop(locals []vtype, count int) []vtype {
	n := len(locals)
	for range count {
		if n--; n < 0 {
			r.malformed(badArraySize)
		}
		if locals[n].isSecondHalf() {
			n--
		}
	}
	return locals[:n]
}

// items reads count values, and returns their slots after a copy of prefix.
func (r *stackMapReader) items(prefix []vtype, count int, limit uint16) []vtype {
	start := len(r.slots)
	r.keep(prefix)
	for range count {
		r.slots = appendValue(r.slots, r.item())
	}
	if len(r.slots)-start > int(limit) {
		r.malformed(badArraySize)
	}
	return r.slots[start:]
}

func (r *stackMapReader) item() vtype {
	switch tag := r.u8(); {
	case tag < itemObject:
		return simpleItems[tag]
	case tag == itemObject:
		i := uint16(r.u16())
		if r.pool.Tag(i) != classfile.TagClass {
			r.formatError("bad class index")
		}
		return r.classAt(i)
	case tag == itemUninitialized:
		bci := r.u16()
		if !r.isInstruction(bci) || bytecode.Op(r.code.Bytes[bci]) != bytecode.New {
			r.malformed("StackMapTable format error: bad offset for Uninitialized")
		}
		return uninitialized | vtype(bci)
	}
	r.formatError("bad verification type")
	return top
}
