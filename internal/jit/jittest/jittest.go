// Package jittest runs machine code for tests, with a heap and a thread but no VM.
package jittest

import (
	"sync"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Machine is a thread whose allocation buffer is the whole heap.
type Machine struct {
	*vm.Local
	Arena  *mem.Arena
	Loader *class.Loader
}

// A process has one heap and one Metaspace.
var shared = sync.OnceValues(func() (*Machine, error) {
	const size = 16 * mem.MiB
	objects, err := heap.Reserve(size)
	if err != nil {
		return nil, err
	}
	metaspace, err := mem.Map(mem.MetaspaceStart, size, mem.ReadWrite)
	if err != nil {
		return nil, err
	}
	arena := mem.NewPool(metaspace, size).NewArena()
	m := &Machine{Local: mem.New[vm.Local](arena), Arena: arena, Loader: mem.New[class.Loader](arena)}
	m.Buffer = heap.Buffer{Top: objects.Start, End: objects.End}
	m.StackBase = arena.Allocate(mem.MiB, mem.Word).Plus(mem.MiB)
	m.LockTop = arena.Allocate(mem.KiB, mem.Word).Plus(mem.Word)
	m.LockEnd = m.LockTop.Plus(mem.KiB / 2)
	return m, nil
})

// Get returns the machine of the process. Tests that use it cannot run in parallel.
func Get(t testing.TB) *Machine {
	t.Helper()
	m, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Class makes a class with a superclass, which may be nil, and interfaces.
func (m *Machine) Class(name string, access classfile.Access, super *class.Class, interfaces ...*class.Class) *class.Class {
	c := class.Allocate(m.Arena, 0)
	c.Name, c.Access, c.Super, c.Loader = mem.CloneString(m.Arena, name), access, super, m.Loader
	c.SetSupertypes(m.Arena, super, interfaces)
	return c
}

// Method makes a static method.
func (m *Machine) Method(className, name, descriptor string) *class.Method {
	method := mem.New[class.Method](m.Arena)
	method.Class, method.Access = m.Class(className, 0, nil), classfile.Static
	method.Name, method.Descriptor = mem.CloneString(m.Arena, name), mem.CloneString(m.Arena, descriptor)
	slots, result := classfile.SplitMethod(descriptor)
	method.ArgSlots, method.Result = uint8(slots), classfile.KindOf(result)
	return method
}

// Bytes makes a byte array of class c with a copy of data.
func (m *Machine) Bytes(c *class.Class, data []byte) heap.Ref {
	array := heap.FormatArray(m.Buffer.Take(heap.ArraySize(c, int32(len(data)))), c, int32(len(data)))
	copy(heap.Elements[byte](array), data)
	return array
}

// Call runs the code at entry as a Java call. It returns RAX, and the request that ended the run:
// machine.RequestReturn if the code returned.
func (m *Machine) Call(entry mem.Addr, args ...uint64) (uint64, machine.Request) {
	copy(m.Args[:], args)
	for i, r := range machine.ArgRegisters {
		m.GPR[r] = m.Args[i]
	}
	callee := m.StackBase.Minus(mem.Word) // passes for a class.Method, which starts with its Entry
	*mem.At[mem.Addr](callee) = entry
	m.GPR[machine.MethodRegister], m.GPR[machine.ThreadRegister] = uint64(callee), uint64(mem.AddrOf(m.Local))
	m.Continue(machine.Stubs.CallFromHost, callee.Minus(mem.Word))
	request := m.Resume()
	return m.GPR[machine.ResultRegister], request
}
