// Package heapdump writes the heap in the HPROF format (1.0.2), as HotSpot does: names, classes and
// threads' stacks first, and then, in segments, the classes' contents, the objects and the roots.
//
// It finds the objects by tracing from the roots, and writes each as it meets it. So it works the same
// under every collector and at any point of a concurrent cycle, moves nothing, and needs a bit of
// memory for each eight bytes of heap. Garbage is never in a dump, except what References still hold.
//
// An object's identifier is its address, and a class's is that of its mirror.
package heapdump

import (
	"errors"
	"io"
	"math"
	"os"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The tags of top-level records.
const (
	stringRecord  = 0x01
	classRecord   = 0x02
	frameRecord   = 0x04
	traceRecord   = 0x05
	segmentRecord = 0x1c
	endRecord     = 0x2c
)

// The tags within a segment.
const (
	globalRoot     = 0x01
	localRoot      = 0x02
	frameRoot      = 0x03
	classRoot      = 0x05
	monitorRoot    = 0x07
	threadRoot     = 0x08
	unknownRoot    = 0xff
	classItem      = 0x20
	instanceItem   = 0x21
	objectArray    = 0x22
	primitiveArray = 0x23
)

const (
	idSize = 8
	// noTrace is the serial number of the empty stack trace, at which everything is said to be allocated.
	noTrace = 1
)

// typeCodes has the format's numbers for the kinds of value.
var typeCodes = [...]byte{
	classfile.Reference: 2, classfile.Boolean: 4, classfile.Char: 5, classfile.Float: 6, classfile.Double: 7,
	classfile.Byte: 8, classfile.Short: 9, classfile.Int: 10, classfile.Long: 11,
}

func sizeOf(kind classfile.Kind) int {
	if kind == classfile.Reference {
		return idSize
	}
	return kind.Size()
}

// Write stops the world and dumps the heap to a new file, which it compresses if level is from 1 to 9.
// It returns the size of the file. If it fails, it leaves none.
func Write(t *vm.Thread, path string, level int) (size int64, err error) {
	// The file exists only while the threads are stopped, so that none can exit and leave half of it.
	t.StopTheWorld(t, func(all []*vm.Thread) {
		var file *os.File
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return
		}
		size, err = dump(t, all, file, level)
		if closing := file.Close(); err == nil {
			err = closing
		}
		if err != nil {
			err = errors.Join(err, os.Remove(path))
		}
	})
	return size, err
}

// VisitObjects visits what a dump would hold. The world is stopped.
func VisitObjects(v *vm.VM, visit func(heap.Ref)) error {
	return heap.VisitReachableThrough(v.ReferenceLayout().Referent, v.VisitRoots, visit)
}

type dumper struct {
	*output
	t       *vm.Thread
	names   map[string]uint64
	classes []*class.Class
	layouts map[*class.Class]*layout
	// last spares runs of one class the map.
	last *layout
}

func dump(t *vm.Thread, threads []*vm.Thread, to io.Writer, level int) (int64, error) {
	d := &dumper{output: newOutput(to, level), t: t, names: map[string]uint64{}, layouts: map[*class.Class]*layout{}, last: new(layout)}
	d.block = append(d.block, "JAVA PROFILE 1.0.2\x00"...)
	d.u4(idSize)
	d.u8(uint64(time.Now().UnixMilli()))

	for c := range loader.Of(t).Classes() {
		if !c.IsPrimitive() && c.Mirror != 0 && heap.MirrorOf(c) != 0 {
			d.declare(c)
		}
	}
	d.traces(threads)
	for _, c := range d.classes {
		d.class(c)
	}
	err := VisitObjects(t.VM, d.object)
	d.roots(threads)
	d.record(endRecord, 0)
	d.close()
	return d.written, errors.Join(err, d.err)
}

func (d *dumper) id(r heap.Ref) { d.u8(uint64(r.Addr())) }

func (d *dumper) classID(c *class.Class) {
	if c == nil {
		d.id(0)
	} else {
		d.id(heap.MirrorOf(c))
	}
}

// name returns the identifier of a string. A new one is written, so that must be between records.
func (d *dumper) name(s string) uint64 {
	id, known := d.names[s]
	if !known {
		id = uint64(len(d.names) + 1)
		d.names[s] = id
		d.record(stringRecord, idSize+len(s))
		d.u8(id)
		d.block = append(d.block, s...)
	}
	return id
}

func (d *dumper) value(r heap.Ref, offset mem.Size, kind classfile.Kind) {
	switch kind {
	case classfile.Reference:
		d.id(r.GetRef(offset))
	case classfile.Int, classfile.Float:
		d.u4(int(heap.Get[int32](r, offset)))
	case classfile.Long, classfile.Double:
		d.u8(heap.Get[uint64](r, offset))
	case classfile.Char, classfile.Short:
		d.u2(int(heap.Get[uint16](r, offset)))
	default:
		d.u1(heap.Get[byte](r, offset))
	}
}

func (d *dumper) object(r heap.Ref) {
	c := r.Class()
	switch {
	case d.failed.Load():
	case c.IsArray():
		d.array(r, c)
	case c.Shape == class.MirrorObject && d.layouts[r.Described()] != nil: // it has been written as a class
	default:
		if d.last.class != c {
			d.last = d.layouts[c]
		}
		d.item(instanceItem, 1+idSize+4+idSize+4+d.last.size)
		d.id(r)
		d.u4(noTrace)
		d.id(d.last.mirror)
		d.u4(d.last.size)
		for _, f := range d.last.fields {
			d.value(r, mem.Size(f.offset), f.kind)
		}
	}
}

func (d *dumper) array(r heap.Ref, c *class.Class) {
	tag, header, size := byte(primitiveArray), 1+idSize+4+4+1, sizeOf(c.Kind)
	if c.Kind == classfile.Reference {
		tag, header = objectArray, 1+idSize+4+4+idSize
	}
	// A record's length has 32 bits, so a larger array loses its end, as in HotSpot.
	n := min(int(r.Len()), (math.MaxUint32-header)/size)
	d.item(tag, header+n*size)
	d.id(r)
	d.u4(noTrace)
	d.u4(n)
	if tag == objectArray {
		d.classID(c)
		each(d.output, heap.Elements[heap.Ref](r)[:n], size, d.id)
		return
	}
	switch d.u1(typeCodes[c.Kind]); size {
	case 1:
		elements(d.output, heap.Elements[byte](r)[:n], size, func(part []byte) { d.block = append(d.block, part...) })
	case 2:
		each(d.output, heap.Elements[uint16](r)[:n], size, func(x uint16) { d.u2(int(x)) })
	case 4:
		each(d.output, heap.Elements[uint32](r)[:n], size, func(x uint32) { d.u4(int(x)) })
	default:
		each(d.output, heap.Elements[uint64](r)[:n], size, d.u8)
	}
}

func each[T any](o *output, all []T, size int, write func(T)) {
	elements(o, all, size, func(part []T) {
		for _, x := range part {
			write(x)
		}
	})
}
