package hprof

import (
	"bytes"
	"encoding/binary"
	"math"
)

// The tags of records.
const (
	stringRecord  = 0x01
	classRecord   = 0x02
	frameRecord   = 0x04
	traceRecord   = 0x05
	lastOldRecord = 0x0e // those up to here that are not named hold nothing of use
	heapRecord    = 0x0c
	segmentRecord = 0x1c
	endRecord     = 0x2c
)

// Kind is the tag of an item in a heap record.
type Kind byte

// The kinds of objects. Other items are roots.
const (
	ClassObject    Kind = 0x20
	Instance       Kind = 0x21
	ObjectArray    Kind = 0x22
	PrimitiveArray Kind = 0x23
)

// Type is the type of a field or of an array's elements.
type Type byte

// The types.
const (
	Reference Type = 2
	Boolean   Type = iota + 3
	Char
	Float
	Double
	Byte
	Short
	Int
	Long
)

var types = [256]struct {
	name string
	size int
}{
	Boolean: {"boolean", 1}, Char: {"char", 2}, Float: {"float", 4}, Double: {"double", 8},
	Byte: {"byte", 1}, Short: {"short", 2}, Int: {"int", 4}, Long: {"long", 8},
}

// sizeOf returns the size of a value in the file, or 0 if there is no such type.
func (d *Dump) sizeOf(t Type) int {
	if t == Reference {
		return d.idSize
	}
	return types[t].size
}

const (
	progressStep = 8 << 20
	mostObjects  = math.MaxInt32 - 1
)

// cursor reads within a span. Past the end it reads zeros, and the caller checks once afterwards.
type cursor struct {
	data       []byte // ends where the span does
	at, idSize int
}

func (d *Dump) cursor(s span) cursor { return cursor{d.data[:s.end], s.start, d.idSize} }

func (c *cursor) overran() bool { return c.at > len(c.data) }

func (c *cursor) u1() byte {
	if c.at++; c.overran() {
		return 0
	}
	return c.data[c.at-1]
}

func (c *cursor) u2() int { return int(c.u1())<<8 | int(c.u1()) }

func (c *cursor) u4() uint32 {
	if c.at += 4; c.overran() {
		return 0
	}
	return binary.BigEndian.Uint32(c.data[c.at-4:])
}

func (c *cursor) id() uint64 {
	if c.at += c.idSize; c.overran() {
		return 0
	}
	return number(c.data[c.at-c.idSize:], c.idSize)
}

// number reads an unsigned value of 1, 2, 4 or 8 bytes.
func number(b []byte, size int) uint64 {
	switch size {
	case 8:
		return binary.BigEndian.Uint64(b)
	case 4:
		return uint64(binary.BigEndian.Uint32(b))
	case 2:
		return uint64(binary.BigEndian.Uint16(b))
	}
	return uint64(b[0])
}

func (d *Dump) parse() error {
	const headerSize = len(magic) + 2 + 4 + 8
	if !bytes.HasPrefix(d.data, []byte(magic)) {
		return notHPROF()
	}
	if len(d.data) < headerSize {
		return damage(len(d.data), "the file ends within its header")
	}
	if version := string(d.data[len(magic):][:2]); version != "1\x00" && version != "2\x00" {
		return damage(len(magic), "the version is not 1.0.1 or 1.0.2")
	}
	if d.idSize = int(binary.BigEndian.Uint32(d.data[len(magic)+2:])); d.idSize != 4 && d.idSize != 8 {
		return damage(len(magic)+2, "identifiers have %d bytes, not 4 or 8", d.idSize)
	}
	d.strings, d.frames, d.traces = map[uint64]span{}, map[uint64]span{}, map[uint32]span{}
	d.classNames, d.classSerials, d.classes = map[uint64]uint64{}, map[uint32]uint64{}, map[uint64]*Class{}
	d.index = newIndex()
	if err := d.parseRecords(headerSize); err != nil {
		return err
	}
	if err := d.walk("Reading the dump", d.addItem); err != nil {
		return err
	}
	d.index.finish()
	return d.linkClasses()
}

func (d *Dump) parseRecords(at int) error {
	complete := false
	for at < len(d.data) {
		d.pages.touch(at)
		header := d.cursor(span{at, len(d.data)})
		tag, _, size := header.u1(), header.u4(), int(header.u4())
		body := span{header.at, header.at + size}
		switch {
		case tag == 0 || tag > lastOldRecord && tag != segmentRecord && tag != endRecord:
			return damage(at, "there is no kind of record with the tag %#02x", tag)
		case body.end > len(d.data):
			return damage(at, "the file is cut short: this record needs %d more bytes", body.end-len(d.data))
		}
		c := d.cursor(body)
		switch tag {
		case stringRecord:
			id := c.id()
			d.strings[id] = span{c.at, body.end}
		case classRecord:
			serial, id, _, name := c.u4(), c.id(), c.u4(), c.id()
			d.classNames[id], d.classSerials[serial] = name, name
		case frameRecord:
			id := c.id()
			d.frames[id] = span{c.at, body.end}
		case traceRecord:
			_, thread, _ := c.u4(), c.u4(), c.u4()
			d.traces[thread] = span{c.at, body.end}
		case heapRecord, segmentRecord:
			d.segments, complete = append(d.segments, body), tag == heapRecord
		case endRecord:
			complete = len(d.segments) > 0
		}
		if c.overran() {
			return damage(at, "%d bytes are too few for a record with the tag %#02x", size, tag)
		}
		at = body.end
	}
	if !complete {
		return damage(at, "the file is cut short: it ends before the end of the heap")
	}
	return nil
}

// walk has read consume one item after another.
func (d *Dump) walk(step string, read func(c *cursor) error) error {
	report := 0
	for _, segment := range d.segments {
		c := d.cursor(segment) // as the loop's own variable, it would be allocated for each item
		for c.at < segment.end {
			start := c.at
			if start >= report {
				report = start + progressStep
				if d.progress(step, float64(start)/float64(len(d.data))); d.ctx.Err() != nil {
					return d.ctx.Err()
				}
			}
			d.pages.touch(start)
			if err := read(&c); c.overran() {
				return damage(start, "an item with the tag %#02x runs past the end of its record, at %d", d.data[start], segment.end)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// addItem notes what the later passes need to know about an item.
func (d *Dump) addItem(c *cursor) error {
	var o Object
	switch kind := Kind(c.data[c.at]); kind {
	case ClassObject:
		class, err := d.parseClass(c)
		if err != nil {
			return err
		}
		o.ID, o.Offset = class.ID, class.item.start
		d.MostReferences += len(class.Statics) + len(class.links)
	case Instance, ObjectArray, PrimitiveArray:
		if _, err := d.parseObject(c, &o); err != nil {
			return err
		}
		if kind != PrimitiveArray {
			d.MostReferences += len(o.data)/d.idSize + 1
		}
	default:
		root, err := parseRoot(c)
		d.Roots = append(d.Roots, root)
		return err
	}
	switch {
	case o.ID == 0:
		return damage(o.Offset, "an object has the ID of null")
	case !d.index.add(o.ID):
		return damage(o.Offset, "a second object has the ID %#x", o.ID)
	case d.Len() > mostObjects || d.MostReferences >= math.MaxUint32:
		return damage(o.Offset, "there are more objects or references than 32 bits can count")
	}
	return nil
}

// parseObject reads an instance or an array, and returns the ID of its class without looking for it.
func (d *Dump) parseObject(c *cursor, o *Object) (class uint64, err error) {
	o.Offset = c.at
	o.Kind, o.ID, o.Length = Kind(c.u1()), c.id(), 0
	c.at += 4 // where it was allocated
	var size int
	switch o.Kind {
	case Instance:
		class, size = c.id(), int(c.u4())
	case ObjectArray:
		o.Length, o.element, class = int(c.u4()), Reference, c.id()
		size = o.Length * d.idSize
	default:
		o.Length, o.element = int(c.u4()), Type(c.u1())
		if size = o.Length * types[o.element].size; types[o.element].size == 0 {
			return 0, damage(c.at-1, "there is no primitive type with the code %d", o.element)
		}
	}
	if c.at += size; c.overran() {
		return 0, damage(o.Offset, "an object is cut short")
	}
	o.start, o.data = c.at-size, c.data[c.at-size:c.at]
	return class, nil
}
