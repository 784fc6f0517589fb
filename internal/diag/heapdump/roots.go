package heapdump

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A thread's serial number is its index plus one, and that of its stack trace follows from that.
func serials(index int) (thread, trace int) { return index + 1, index + 1 + noTrace }

// traces writes the stacks of the threads. A frame's identifier is its vm.Site.
func (d *dumper) traces(threads []*vm.Thread) {
	d.trace(noTrace, 0, nil)
	written := map[vm.Site]bool{}
	for i, t := range threads {
		if t.Carrier == 0 {
			continue
		}
		var sites []vm.Site
		for f := range t.Frames() {
			site := vm.SiteOf(&f)
			if sites = append(sites, site); !written[site] {
				written[site] = true
				d.frame(site)
			}
		}
		thread, trace := serials(i)
		d.trace(trace, thread, sites)
	}
}

func (d *dumper) trace(serial, thread int, sites []vm.Site) {
	d.record(traceRecord, 3*4+len(sites)*idSize)
	d.u4(serial)
	d.u4(thread)
	d.u4(len(sites))
	for _, site := range sites {
		d.u8(uint64(site))
	}
}

func (d *dumper) frame(site vm.Site) {
	const nativeLine = -3
	m, line := site.Body().Method, lang.LineNumber(site)
	if m.IsNative() {
		line = nativeLine
	}
	file, known := m.Class.Attributes.SourceFile(&m.Class.Pool.Pool)
	if !known {
		file = "Unknown Source"
	}
	ids, serial := [...]uint64{uint64(site), d.name(m.Name), d.name(m.Descriptor), d.name(file)}, d.declare(m.Class).serial
	d.record(frameRecord, len(ids)*idSize+4+4)
	for _, id := range ids {
		d.u8(id)
	}
	d.u4(serial)
	d.u4(line)
}

// roots leaves out those of a loader that can be unloaded, so that a leak of one shows its true cause.
func (d *dumper) roots(threads []*vm.Thread) {
	rooted := map[heap.Ref]bool{}
	root := func(tag byte, r heap.Ref, numbers ...int) {
		rooted[r] = true
		d.item(tag, 1+idSize+4*len(numbers))
		d.id(r)
		for _, n := range numbers {
			d.u4(n)
		}
	}
	for i, t := range threads {
		if t.Carrier == 0 {
			continue
		}
		const noFrame = -1
		thread, trace := serials(i)
		root(threadRoot, t.Carrier, thread, trace)
		depth := 0
		for f := range t.Frames() {
			for _, slot := range t.Contents(&f) {
				if r := slot.Ref(); r != 0 {
					root(frameRoot, r, thread, depth)
				}
			}
			depth++
		}
		handles := t.LocalHandles()
		heap.VisitSlots(mem.Slice[heap.Ref](handles.Start, int(handles.Size()/heap.RefSize)), func(slot *heap.Ref) {
			root(localRoot, *slot, thread, noFrame)
		})
		for _, lock := range t.Locks() {
			root(monitorRoot, lock.Object)
		}
	}
	d.t.Globals.Visit(func(slot *heap.Ref) {
		if !rooted[*slot] {
			root(globalRoot, *slot, 0, int(mem.AddrOf(slot))) // the two halves of the reference's own identifier
		}
	})
	d.t.VisitRootsAndLoaders(func(slot *heap.Ref) {
		if r := *slot; r.Class().Shape == class.MirrorObject && d.layouts[r.Described()] != nil && !rooted[r] {
			root(classRoot, r)
		} else if !rooted[r] {
			root(unknownRoot, r)
		}
	}, func(*class.Loader) {})
}
