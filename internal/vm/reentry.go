package vm

import "github.com/lungo-vm/lungo/internal/mem"

// Reentry is the HostFrame of a call from C to Java that machine code has made, and that Go has yet
// to hear of. Context.Reentry is the address of the newest.
type Reentry struct {
	HostFrame
	// Return is where machine.Stubs.CallFromHost goes on after the call.
	Return mem.Addr
	Older  mem.Addr
	// These are as they were in the Local.
	NativeFrame, HandleFloor, HandleTop mem.Addr
}

// oldestReentry returns the link to it.
func (l *Local) oldestReentry() *mem.Addr {
	link := &l.Reentry
	for mem.At[Reentry](*link).Older != 0 {
		link = &mem.At[Reentry](*link).Older
	}
	return link
}

// TakeReentry returns the oldest, whose call will now return to Go.
func (l *Local) TakeReentry() *Reentry {
	link := l.oldestReentry()
	r := mem.At[Reentry](*link)
	*link = 0
	return r
}

// UnheardNative returns the frame and the HandleFloor of the oldest native method that machine code
// has called and that Go has yet to hear of.
func (l *Local) UnheardNative() (frame, handleFloor mem.Addr) {
	if l.Reentry == 0 {
		return l.NativeFrame, l.HandleFloor
	}
	r := mem.At[Reentry](*l.oldestReentry())
	return r.NativeFrame, r.HandleFloor
}
