package code

import (
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// halt is an instruction that faults.
const halt = 0xf4

// Abandon leaves a body with no baseline code. Calls that are bound to that code go on through the
// method's Entry, and a frame that returns to it faults. The threads must be stopped.
func Abandon(body *class.Body) {
	var a amd64.Assembler
	a.Mov(amd64.L, amd64.RBX, amd64.Imm(amd64.Low(mem.AddrOf(body.Method))))
	a.Jmp(amd64.At(amd64.RBX, int32(mem.OffsetOf(func(m *class.Method) *atomic.Uintptr { return &m.Entry }))))
	for m := Of(body); m != nil; m = m.older.Get() {
		m.abandoned = true
		copy(m.Bytes(), slices.Repeat([]byte{halt}, len(m.Bytes())))
		a.Place(m.Start())
	}
	if body.Compiled.Store(0); !body.Obsolete {
		body.Method.Entry.Store(uintptr(machine.Stubs.InterpreterEntry))
	}
}

// Abandoned reports whether Abandon has overwritten the code.
func (m *Method) Abandoned() bool { return m.abandoned }
