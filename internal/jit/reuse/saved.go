package reuse

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Saved code is a header, the relocations of the code and of its points, the code and the points. In a
// relocation a symbol takes the place of an address. The stubs, which are the same in each run, keep theirs.
type header struct{ relocations, addresses, codeSize, frameSize uint32 }

// Code is what the back end has made of a graph.
type Code struct {
	*amd64.Assembler
	FrameSize mem.Size
	Points    points.Table
}

// Bounds say where things lie in this run.
type Bounds struct {
	LastStub  mem.Addr
	Metaspace mem.Region // what has ever been in use
}

// Save returns the parts of the stored form of some code for the latest graph, which f has become. It
// returns nil if the code names anything that the graph did not.
func (d *Digester) Save(f *ir.Func, c Code, addresses []points.Address, in Bounds) [][]byte {
	for n := range f.Numbers { // a number that looks like a symbol would be taken for one
		if _, taken := d.symbols[uint32(max(int32(n), -int32(n)))]; taken && int32(n) != 0 {
			return nil
		}
	}
	text, relocations := c.Detach()
	complete := true
	relocations = slices.DeleteFunc(relocations, func(r amd64.Relocation) bool {
		_, named := d.symbols[uint32(r.Target)]
		return r.Kind == amd64.Absolute && !named && !in.Metaspace.Contains(mem.Addr(r.Target)) // just a number
	})
	symbol := func(address uint32) uint32 {
		n, named := d.symbols[address]
		complete = complete && named && address != 0
		return n
	}
	for i, r := range relocations {
		if target := mem.Addr(r.Target); r.Kind == amd64.Absolute {
			relocations[i].Target = int32(symbol(uint32(target)))
		} else if r.Kind == amd64.Relative && target > in.LastStub {
			relocations[i].Target = int32(symbol(methodAt(target)))
		}
	}
	for i, a := range addresses {
		addresses[i].Target = symbol(a.Target)
	}
	if !complete {
		return nil
	}
	h := []header{{uint32(len(relocations)), uint32(len(addresses)), uint32(len(text)), uint32(c.FrameSize)}}
	return [][]byte{mem.BytesOf(h), mem.BytesOf(relocations), mem.BytesOf(addresses), text, c.Points}
}

// methodAt returns the method whose code starts at an address, or 0 if that code has been freed, even just now.
func methodAt(start mem.Addr) uint32 {
	if record := code.MethodAt(start); record != nil {
		if body := record.Body; code.MethodAt(start) == record {
			return uint32(mem.LowOf(body.Get().Method))
		}
	}
	return 0
}

func take[T any](entry *[]byte, n uint32) []T {
	s := mem.Slice[T](mem.StartOf(*entry), int(n))
	*entry = (*entry)[len(mem.BytesOf(s)):]
	return s
}

// Load puts stored code for the latest graph in an assembler. It fails if the code calls a method
// directly that has no machine code yet.
func (d *Digester) Load(entry []byte, a *amd64.Assembler) (_ Code, ok bool) {
	h := take[header](&entry, 1)[0]
	relocations := slices.Clone(take[amd64.Relocation](&entry, h.relocations))
	for i, r := range relocations {
		if r.Kind == amd64.Absolute {
			relocations[i].Target = int32(d.addresses[r.Target])
		} else if r.Kind == amd64.Relative && mem.Addr(r.Target) < mem.CodeStart {
			target := mem.Addr(mem.Low[class.Method](d.addresses[r.Target]).Get().Entry.Load())
			if target < mem.CodeStart || target >= mem.MetaspaceStart {
				return Code{}, false
			}
			relocations[i].Target = int32(target)
		}
	}
	addresses := take[points.Address](&entry, h.addresses)
	a.Attach(take[byte](&entry, h.codeSize), relocations)
	table := points.Table(slices.Clone(entry))
	for _, address := range addresses {
		address.Target = d.addresses[address.Target]
		table.Set(address)
	}
	return Code{a, mem.Size(h.frameSize), table}, true
}
