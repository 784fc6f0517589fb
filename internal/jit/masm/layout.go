package masm

import (
	"sync/atomic"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// OffsetOf returns where a field lies within its struct, as a displacement.
func OffsetOf[S, F any](field func(*S) *F) int32 { return int32(mem.OffsetOf(field)) }

func thread[F any](field func(*vm.Local) *F) Operand { return At(R15, OffsetOf(field)) }

// The fields of the current thread.
var (
	ThreadObject           = thread(func(l *vm.Local) *heap.Ref { return &l.Object })
	ThreadCarrier          = thread(func(l *vm.Local) *heap.Ref { return &l.Carrier })
	ThreadScopedValueCache = thread(func(l *vm.Local) *heap.Ref { return &l.ScopedValueCache })
	ThreadInFlight         = thread(func(l *vm.Local) *heap.Ref { return &l.InFlight })
	ThreadHashState        = thread(func(l *vm.Local) *uint32 { return &l.HashState })
	ThreadLockTop          = thread(func(l *vm.Local) *mem.Addr { return &l.LockTop })
	ThreadArgs             = thread(func(l *vm.Local) *uint64 { return &l.Args[0] })

	threadLimit     = thread(func(l *vm.Local) *atomic.Uintptr { return &l.Limit })
	threadStackBase = thread(func(l *vm.Local) *mem.Addr { return &l.StackBase })
	threadBufferTop = thread(func(l *vm.Local) *mem.Addr { return &l.Buffer.Top })
	threadBufferEnd = thread(func(l *vm.Local) *mem.Addr { return &l.Buffer.End })
	threadLockEnd   = thread(func(l *vm.Local) *mem.Addr { return &l.LockEnd })
)

// The offsets of the fields of a class.
var (
	ClassShape        = OffsetOf(func(c *class.Class) *class.Shape { return &c.Shape })
	ClassElementShift = OffsetOf(func(c *class.Class) *uint8 { return &c.ElementShift })
	ClassInstanceSize = OffsetOf(func(c *class.Class) *uint32 { return &c.InstanceSize })
	ClassQuickSize    = OffsetOf(func(c *class.Class) *atomic.Uint32 { return &c.QuickSize })
	ClassMirror       = OffsetOf(func(c *class.Class) *class.Root { return &c.Mirror })
	ClassComponent    = OffsetOf(func(c *class.Class) **class.Class { return &c.Component })
	ClassAccess       = OffsetOf(func(c *class.Class) *classfile.Access { return &c.Access })
	ClassFlags        = OffsetOf(func(c *class.Class) *class.Flags { return &c.Flags })
	ClassArrayClass   = OffsetOf(func(c *class.Class) *atomic.Pointer[class.Class] { return &c.ArrayClass })
	ClassModifiers    = OffsetOf(func(c *class.Class) *atomic.Int32 { return &c.Modifiers })
	ClassSuper        = OffsetOf(func(c *class.Class) **class.Class { return &c.Super })

	classDepth       = OffsetOf(func(c *class.Class) *uint8 { return &c.Depth })
	classDispatch    = OffsetOf(func(c *class.Class) *atomic.Uint64 { return &c.Dispatch })
	classDisplay     = OffsetOf(func(c *class.Class) *mem.Low[class.Class] { return &c.Display[0] })
	classSecondary   = OffsetOf(func(c *class.Class) *[]mem.Low[class.Class] { return &c.Secondary })
	classBloom       = OffsetOf(func(c *class.Class) *uint64 { return &c.Bloom })
	classBloomBit    = OffsetOf(func(c *class.Class) *uint64 { return &c.BloomBit })
	classState       = OffsetOf(func(c *class.Class) *atomic.Uint32 { return &c.State })
	classInitializer = OffsetOf(func(c *class.Class) *atomic.Uintptr { return &c.Initializer })
)

var (
	selectorMethod   = OffsetOf(func(s *class.Selector) **class.Method { return &s.Method })
	methodOverridden = OffsetOf(func(m *class.Method) *bool { return &m.Overridden })
)

// Callee is the Entry of the method in RBX.
var Callee = At(RBX, OffsetOf(func(m *class.Method) *atomic.Uintptr { return &m.Entry }))

// The offsets of the fields of a vm.LockEntry.
const (
	lockObject = 0
	lockFrame  = 4
	lockSize   = 8
)

// Slot returns a slot of the current frame.
func Slot(i int) Operand { return At(RSP, int32(vm.SlotsOffset)+8*int32(i)) }
