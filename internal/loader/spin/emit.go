package spin

import (
	"encoding/binary"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classwriter"
	"github.com/lungo-vm/lungo/internal/library"
)

// emitter writes the class for a site, one method at a time.
type emitter struct {
	site   *Site
	file   *classwriter.Writer
	out    Class
	code   []byte // of the current method
	failed bool   // the site is left to the library after all
}

func newEmitter(s *Site, ending string) *emitter {
	e := &emitter{site: s, file: classwriter.New(s.Caller.Name + ending), code: make([]byte, 0, 64)}
	e.file.Access = classfile.Final | classfile.Super | classfile.Synthetic
	e.out = Class{Name: e.file.Name, Classes: map[uint16]*class.Class{}}
	e.require(len(s.Caller.Name) <= maxText && s.Type.slots() <= maxSlots)
	return e
}

func (e *emitter) require(condition bool) { e.failed = e.failed || !condition }

func (e *emitter) finish() *Class {
	if e.failed {
		return nil
	}
	e.out.Data = e.file.Bytes()
	return &e.out
}

// method adds a method with the code written so far.
func (e *emitter) method(access classfile.Access, name, descriptor string, stack, locals int, more ...classwriter.Attribute) {
	code := e.file.NewCode(uint16(stack), uint16(locals), e.code, nil)
	e.file.Method(access, name, descriptor, append(more, code)...)
	e.code = e.code[:0]
}

// target adds the last method, which has the site's type, and finishes the class.
func (e *emitter) target(name string, stack, locals int) *Class {
	e.method(classfile.Static, name, e.site.Type.Descriptor, stack, locals)
	return e.finish()
}

// known returns the index of a constant that is resolved to c from the start.
func (e *emitter) known(c *class.Class) uint16 {
	if e.require(c != nil); c == nil {
		return 0
	}
	index := e.file.Class(c.Name)
	e.require(c.Name != e.file.Name && (e.out.Classes[index] == nil || e.out.Classes[index] == c))
	e.out.Classes[index] = c
	return index
}

func (e *emitter) boot(row *library.Class) uint16 { return e.known(e.site.Boot(row)) }

func (e *emitter) op(ops ...bytecode.Op) {
	for _, op := range ops {
		e.code = append(e.code, byte(op))
	}
}

// with writes an instruction that has a 16-bit operand.
func (e *emitter) with(op bytecode.Op, operand uint16) {
	e.code = binary.BigEndian.AppendUint16(append(e.code, byte(op)), operand)
}

func (e *emitter) integer(n int) { e.with(bytecode.Sipush, uint16(n)) }

// text loads a string that is not interned.
func (e *emitter) text(s string) {
	if e.require(len(s) <= maxText); e.out.Strings == nil {
		e.out.Strings = map[uint16]string{}
	}
	index := e.file.String(s)
	e.out.Strings[index] = s
	e.with(bytecode.LdcW, index)
}

// typed gives the distance from an instruction for int to the same for another kind.
var typed = [classfile.Reference + 1]bytecode.Op{classfile.Long: 1, classfile.Float: 2, classfile.Double: 3, classfile.Reference: 4}

func (e *emitter) local(op bytecode.Op, slot int) {
	if slot > 0xff {
		e.op(bytecode.Wide)
		e.with(op, uint16(slot))
	} else {
		e.code = append(e.code, byte(op), byte(slot))
	}
}

func (e *emitter) load(kind classfile.Kind, slot int)  { e.local(bytecode.Iload+typed[kind], slot) }
func (e *emitter) store(kind classfile.Kind, slot int) { e.local(bytecode.Istore+typed[kind], slot) }

func (e *emitter) exit(kind classfile.Kind) {
	if kind == classfile.Void {
		e.op(bytecode.Return)
	} else {
		e.op(bytecode.Ireturn + typed[kind])
	}
}

// invoke calls a method of a class that is not an interface.
func (e *emitter) invoke(op bytecode.Op, owner uint16, name, descriptor string) {
	e.with(op, e.file.Member(classfile.TagMethodref, owner, name, descriptor))
}

// call calls a method of the library.
func (e *emitter) call(op bytecode.Op, row *library.Method) {
	name, descriptor := row.SignatureIn(e.site.Release)
	e.invoke(op, e.boot(row.Class), name, descriptor)
}

// branch writes a jump forward, and returns its place for land.
func (e *emitter) branch(op bytecode.Op) int {
	e.with(op, 0)
	return len(e.code) - 3
}

// land makes branches go to the next instruction.
func (e *emitter) land(branches ...int) {
	for _, at := range branches {
		binary.BigEndian.PutUint16(e.code[at+1:], uint16(len(e.code)-at))
	}
}
