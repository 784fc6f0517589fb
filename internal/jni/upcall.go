package jni

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// upcall is a C function that invokes a method handle.
type upcall struct {
	target             class.Root
	parameters         []classfile.Kind
	arguments, results []storage
}

func makeUpcall(t *vm.Thread, target, _, places heap.Ref, _ bool, _ int64) (int64, error) {
	u := &upcall{
		arguments: storagesOf(t, t.GetRef(places, library.UpcallArguments)),
		results:   storagesOf(t, t.GetRef(places, library.UpcallResults)),
	}
	u.parameters, _ = kindsOf(t, t.GetRef(target, library.MethodHandleType))
	i := current.Load()
	s := &i.callbacks
	s.mu.Lock()
	defer s.mu.Unlock()
	var b *callback
	if last := len(s.spare) - 1; last >= 0 {
		b, s.spare = s.spare[last], s.spare[:last]
	} else if b = i.newCallback(attachCaller); b == nil {
		return 0, nil // the library throws OutOfMemoryError
	}
	u.target = t.Globals.Add(target)
	b.run, b.target, s.upcalls[b.address] = u.run, u.target, b
	return int64(b.address), nil
}

func freeUpcall(t *vm.Thread, address int64) (bool, error) {
	s := &current.Load().callbacks
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.upcalls[mem.Addr(address)]
	if b == nil {
		return false, nil
	}
	delete(s.upcalls, b.address)
	t.Globals.Remove(b.target)
	b.run = func(c *call, _ *activation) { c.Fatal("C has called an upcall stub whose arena is closed") }
	s.spare = append(s.spare, b)
	return true, nil
}

func (u *upcall) run(c *call, a *activation) {
	target := *heap.Root(u.target)
	slots := append(c.Args[:0], uint64(target))
	for n, s := range u.arguments {
		kind, bits := u.parameters[n], uint64(mem.AddrOf(&a.buffer))
		if s.in != stubStorage {
			bits = toSlot(kind, *a.at(s))
		}
		if slots = append(slots, bits); kind.Slots() == 2 {
			slots = append(slots, 0)
		}
	}
	member := c.GetRef(c.GetRef(target, library.MethodHandleForm), library.LambdaFormEntry)
	result, err := c.Invoker.Invoke(c.Thread, class.Entry(c.GetLong(member, library.MemberNameEntry)).Method(), slots)
	if err != nil { // the library itself ends the process for what the program's code throws
		c.Fatal("an upcall has thrown " + err.Error())
	}
	if len(u.results) == 1 {
		*a.at(u.results[0]) = result
		return
	}
	at := int32(0)
	for _, s := range u.results {
		*a.at(s) = a.buffer[at/int32(mem.Word)]
		at += s.bufferSize()
	}
}
